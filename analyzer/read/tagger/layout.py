"""What the network is told of a sentence besides its words: its neighbours and its layout."""

from collections.abc import Iterator
from dataclasses import dataclass

from ..document import Block, Document, Role, Section, Sentence
from ..markdown.roles import NUMBERING
from .words import words_of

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


@dataclass(slots=True)
class Placed:
    sentence: Sentence
    words: list[str]
    neighbours: tuple[int, ...]
    """For each of `NEIGHBOURS`, its index among the document's sentences, or -1."""
    traits: list[int]


def place_sentences(document: Document) -> list[Placed]:
    """Only what stands near a sentence counts, so an edit elsewhere cannot change its reading."""
    placed: list[Placed] = []
    ends: dict[Block | None, int] = {}
    headings: dict[Section | None, int] = {}
    for number, section in enumerate(document.sections):
        shared = [*_section_traits(section), *(["opening"] if number < _OPENING_SECTIONS else [])]
        start = len(placed)
        if section.title and section.blocks and section.blocks[0].at.start <= section.at.end:
            headings[section] = start if section.blocks[0].sentences else -1
        above = (headings.get(section, -1), headings.get(section.parent, -1))
        title = next(iter(headings.values()), -1)
        end = start + sum(len(block.sentences) for block in section.blocks)
        for block in section.blocks:
            traits = [TRAITS[trait] for trait in (*shared, *_block_traits(block))]
            for sentence in block.sentences:
                index = len(placed)
                near = [i if start <= i < end else -1 for i in (index - 1, index - 2, index + 1)]
                neighbours = (index, *near, ends.get(block.parent, -1), *above, title)
                own = traits + [TRAITS[trait] for trait in _sentence_traits(sentence)]
                placed.append(Placed(sentence, words_of(sentence.plain), neighbours, own))
                ends[block] = index
    return placed


def _section_traits(section: Section) -> Iterator[str]:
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
