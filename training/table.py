"""Many documents' sentences as arrays, just as the product hands them to the network."""

import pickle
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from itertools import chain
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from asymmetry.read.document import Document
from asymmetry.read.tagger.layout import NEIGHBOURS, TRAITS, place_sentences
from asymmetry.read.tagger.network import END, START

from .registry import documents

Array = NDArray[Any]


@dataclass
class Page:
    """One document. Every array but `ids` has a row for each sentence."""

    ids: Array
    sizes: Array
    neighbours: Array
    traits: Array
    places: Array
    """The first line, the last line, and the first column."""


def page_of(document: Document, ids: Mapping[str, int]) -> Page:
    placed = place_sentences(document)
    words = [[START, *(ids.get(word, 0) for word in each.words), END] for each in placed]
    traits = np.zeros((len(placed), len(TRAITS)), bool)
    for row, each in zip(traits, placed, strict=True):
        row[each.traits] = True
    starts = document.source.line_starts
    spans = [each.sentence.at for each in placed]
    places = [(at.line, at.end_line, at.start - starts[at.line - 1] + 1) for at in spans]
    return Page(
        np.fromiter(chain.from_iterable(words), np.int16),
        np.array([len(each) for each in words], np.int32),
        np.array([each.neighbours for each in placed], np.int32).reshape(-1, len(NEIGHBOURS)),
        traits,
        np.array(places, np.int32).reshape(-1, 3),
    )


def skill_pages(
    clone: Path, work: Path, names: set[str], ids: Mapping[str, int]
) -> dict[str, Page]:
    """Pages are kept in the work folder, since reading them takes minutes."""
    saved = work / "pages.pickle"
    pages: dict[str, Page] = pickle.loads(saved.read_bytes()) if saved.exists() else {}
    if new := sorted(names - pages.keys()):
        pages |= {name: page_of(document, ids) for name, document in documents(clone, new)}
        saved.write_bytes(pickle.dumps(pages))
    return {name: page for name, page in pages.items() if name in names}


class Table:
    """Pages end to end. A sentence is known by its row."""

    def __init__(self, pages: Iterable[tuple[str, Page]]) -> None:
        names, each = zip(*pages, strict=True)
        firsts = np.cumsum([0, *(len(page.sizes) for page in each)])
        self.rows = {name: np.arange(firsts[i], firsts[i + 1]) for i, name in enumerate(names)}
        self.ids = np.concatenate([page.ids for page in each])
        self.sizes = np.concatenate([page.sizes for page in each])
        self.starts = self.sizes.cumsum() - self.sizes
        self.traits = np.concatenate([page.traits for page in each])
        self.places = np.concatenate([page.places for page in each])
        self.written = np.zeros(len(self.sizes), bool)
        self.neighbours = np.concatenate(
            [
                np.where(page.neighbours < 0, -1, page.neighbours + first)
                for page, first in zip(each, firsts, strict=False)
            ]
        )

    def on_lines(self, name: str, first: int, last: int) -> Array:
        rows = self.rows[name]
        return rows[(self.places[rows, 0] <= last) & (self.places[rows, 1] >= first)]

    def at(self, name: str, line: int, column: int) -> Array:
        """The sentence that starts nearest to a place, if any is on that line."""
        rows = self.on_lines(name, line, line)
        distances = abs(self.places[rows, 2] - column) + 1000 * (line - self.places[rows, 0])
        return rows[distances.argsort()[:1]]


def ranges(starts: Array, sizes: Array) -> Array:
    """The indexes of several runs, end to end."""
    shifts: Array = (starts - (sizes.cumsum() - sizes)).repeat(sizes)
    return np.arange(len(shifts)) + shifts
