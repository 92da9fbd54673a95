"""Reads the sets of labels with which a skill grades things."""

import re
from collections.abc import Iterator

from ..document import Document
from ..facts import Fact
from ..wordlists import WORD
from .clauses import parse
from .facts import Labels
from .lexicon import lexicon

_LABEL = r"""[`*"]*[A-Za-z][\w-]{0,20}[`*"]*"""
_RUN = re.compile(
    rf"(?:\b(?:as|of|either)|:)\s+((?:{_LABEL}(?:, or |, | or |\s?/\s?)){{2,6}}{_LABEL})"
)
_ONE_OF = re.compile(r"\b(?:be|is|with|to) one of\b")
_DEFINED = re.compile(
    r"[|\s]*(?:`([\w -]{1,20})`|\*\*([\w -]{1,20}):?\*\*|([A-Za-z][\w-]{1,20})\s*[:|—])"
)
_CHOICES = re.compile(r"(?<![\w-])[\w-]{2,12}(?: ?\| ?[\w-]{2,12}){2,5}")


def read_grade_labels(document: Document) -> Iterator[Fact]:
    yield from _template_and_prose(document) or _stated_scales(document)


def _template_and_prose(document: Document) -> list[Labels]:
    """A template's `a|b|c` and the one scale in the prose, where neither uses the other's words."""
    slots = [
        Labels(at=block.at.part(*found.span()), block=block, labels=labels, prescribed=True)
        for block in document.blocks
        if block.kind == "code" and block.language in ("", "json", "text", "markdown", "md")
        for found in (_CHOICES.finditer(block.text) if "|" in block.text else ())
        if len(labels := _grade_words(found[0])) > 2
    ]
    if len(slots) != 1:
        return []
    used = [(block, _grade_words(block.text)) for block in document.instructions()]
    scales = [(block, labels) for block, labels in used if len(labels) > 2 and block.kind != "code"]
    if len(scales) != 1 or not set(slots[0].labels).isdisjoint(scales[0][1]):
        return []
    block, labels = scales[0]
    in_prose = Labels(at=block.at, block=block, labels=labels, prescribed=True)
    min(slots[0], in_prose, key=lambda scale: scale.block.index).prescribed = False
    return [slots[0], in_prose]


def _grade_words(text: str) -> tuple[str, ...]:
    known = lexicon().words.single
    words = WORD.findall(text.lower())
    return tuple(dict.fromkeys(word for word in words if "grade-word" in known.get(word, ())))


def _stated_scales(document: Document) -> Iterator[Labels]:
    if not any("grades" in section.topics for section in document.sections):
        return
    for sentence in (s for block in document.instructions() for s in block.sentences):
        if (run := _RUN.search(sentence.text)) and (
            parse(sentence).orders("grade") or _ONE_OF.search(sentence.text)
        ):
            labels = tuple(word for word in re.findall(r"[\w-]+", run[1].lower()) if word != "or")
            yield Labels(at=sentence.at, block=sentence.block, labels=labels, prescribed=True)
    for section in document.sections:
        if "grades" not in section.topics:
            continue
        entries = [b for b in section.blocks if b.marker or (b.parent and b.parent.kind == "row")]
        named = [m[m.lastindex or 0].lower() for b in entries if (m := _DEFINED.match(b.text))]
        if 2 < len(named) == len(entries) <= 6:
            yield Labels(
                at=section.at, block=section.blocks[0], labels=tuple(named), prescribed=False
            )
