"""What the network is told of each sentence: its words, its neighbours and its layout."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import repeat
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..document import Block, Document, Role, Section, Sentence
from ..markdown.roles import NUMBERING
from .words import words_of

Indexes = NDArray[np.signedinteger[Any]]

START, END = 1, 2
"""The ids that enclose a sentence. An unknown word is 0."""
NEIGHBOURS = ("itself", "before", "second before", "after", "lead-in", "heading", "above", "title")
_OPENING_SECTIONS = 3
_TRAITS = (
    *("heading", "paragraph", "row", "code"),
    *(role.value for role in Role),
    *("bullet", "number", "quoted", "nested", "first", "last", "conditional", "opening"),
    *("over list", "over table", "over text", "over data", "over code"),
    *("numbered section", "named step", "procedure", "deep section"),
)
TRAITS = {trait: index for index, trait in enumerate(_TRAITS)}
_FENCES = {
    **dict.fromkeys(("", "markdown", "md", "text", "txt"), "over text"),
    **dict.fromkeys(("json", "yaml", "yml", "xml", "csv"), "over data"),
}


@dataclass
class SentenceArrays:
    """Sentences as arrays. Each but `ids` has a row for each sentence."""

    ids: Indexes
    """The words of all the sentences, end to end."""
    sizes: Indexes
    neighbours: Indexes
    """For each of `NEIGHBOURS`, its row, or -1."""
    traits: NDArray[np.bool_]

    def only(self, rows: Sequence[int]) -> "SentenceArrays":
        """The arrays for some of the sentences, which lose their other neighbours."""
        starts = self.sizes.cumsum() - self.sizes
        ids = [self.ids[starts[row] : starts[row] + self.sizes[row]] for row in rows]
        moved = np.full(len(self.sizes) + 1, -1)
        moved[rows] = range(len(rows))
        near = moved[self.neighbours[rows]]
        return SentenceArrays(np.concatenate(ids), self.sizes[rows], near, self.traits[rows])


def sentences_of(*documents: Document) -> list[Sentence]:
    return [s for document in documents for block in document.blocks for s in block.sentences]


def arrays_of(documents: Sequence[Document], vocabulary: Mapping[str, int]) -> SentenceArrays:
    """The network's input, with a row for each of `sentences_of(*documents)`."""
    ids: list[int] = []
    sizes: list[int] = []
    neighbours: list[int] = []
    traits: list[int] = []
    for document in documents:
        for sentence, near, own in _placed(document, len(sizes)):
            words = words_of(sentence.plain)
            ids += [START, *map(vocabulary.get, words, repeat(0)), END]
            traits.append(own)
            neighbours += near
            sizes.append(len(words) + 2)
    held = (np.array(traits, np.int64)[:, None] >> np.arange(len(TRAITS))) % 2 == 1
    rows = np.array(neighbours, np.intp).reshape(-1, len(NEIGHBOURS))
    return SentenceArrays(np.array(ids, np.intp), np.array(sizes, np.intp), rows, held)


def _placed(document: Document, row: int) -> Iterator[tuple[Sentence, list[int], int]]:
    """Each sentence with its neighbours' rows and its traits as bits. `row` is the first's.

    Only what stands near a sentence counts, so an edit elsewhere cannot change its reading.
    """
    ends: dict[Block | None, int] = {}
    headings: dict[Section | None, int] = {}
    for number, section in enumerate(document.sections):
        shared = _bits(_section_traits(section, number))
        if section.title and section.blocks and section.blocks[0].at.start <= section.at.end:
            headings[section] = row if section.blocks[0].sentences else -1
        above = (headings.get(section, -1), headings.get(section.parent, -1))
        title = next(iter(headings.values()), -1)
        start, end = row, row + sum(len(block.sentences) for block in section.blocks)
        for block in section.blocks:
            traits = shared | _bits(_block_traits(block))
            for sentence in block.sentences:
                near = [i if start <= i < end else -1 for i in (row, row - 1, row - 2, row + 1)]
                near += (ends.get(block.parent, -1), *above, title)
                yield sentence, near, traits | _bits(_sentence_traits(sentence))
                ends[block] = row
                row += 1


def _bits(traits: Iterator[str]) -> int:
    return sum([1 << TRAITS[trait] for trait in traits])


def _section_traits(section: Section, number: int) -> Iterator[str]:
    if number < _OPENING_SECTIONS:
        yield "opening"
    if numbered := NUMBERING.match(section.title):
        yield "named step" if numbered[1] else "numbered section"
    if "procedure" in section.topics:
        yield "procedure"
    if section.level > 2:
        yield "deep section"


def _block_traits(block: Block) -> Iterator[str]:
    if not block.sentences:
        return
    yield block.kind
    yield block.role.value
    if block.marker:
        yield "number" if block.marker[0].isdigit() else "bullet"
    if block.quoted:
        yield "quoted"
    if block.parent and block.parent.marker:
        yield "nested"
    if block.conditional:
        yield "conditional"


def _sentence_traits(sentence: Sentence) -> Iterator[str]:
    block = sentence.block
    if sentence is block.sentences[0]:
        yield "first"
    if sentence is not block.sentences[-1]:
        return
    yield "last"
    for child in block.children[:1]:
        if child.kind == "code":
            yield _FENCES.get(child.language, "over code")
        else:
            yield "over table" if child.kind == "row" else "over list"
