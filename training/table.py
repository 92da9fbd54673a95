"""Many documents' sentences as arrays, just as the product hands them to the network."""

import pickle
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from asymmetry.read.document import Document
from asymmetry.read.tagger import features

from .registry import documents

Array = NDArray[Any]


@dataclass
class Page(features.SentenceArrays):
    places: Array
    """For each sentence, the first line, the last line, and the first column."""


def page_of(document: Document, ids: Mapping[str, int]) -> Page:
    page = features.arrays_of([document], ids)
    starts = document.source.line_starts
    spans = [sentence.at for sentence in features.sentences_of(document)]
    places = [(at.line, at.end_line, at.start - starts[at.line - 1] + 1) for at in spans]
    return Page(
        page.ids.astype(np.int16),
        page.sizes.astype(np.int32),
        page.neighbours.astype(np.int32),
        page.traits,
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
