"""Reads the sets of labels with which a skill grades things."""

import re
from collections.abc import Iterator

from ..facts import Fact
from .facts import Labels
from .passage import Passage

_LABEL = r"""[`*"]*[A-Za-z][\w-]{0,20}[`*"]*"""
_RUN = re.compile(
    rf"(?:\b(?:as|of|either)|:)\s+((?:{_LABEL}(?:, or |, | or |\s?/\s?)){{2,6}}{_LABEL})"
)
_DEFINED = re.compile(
    r"[|\s]*(?:`([\w -]{1,20})`|\*\*([\w -]{1,20}):?\*\*|([A-Za-z][\w-]{1,20})\s*[:|—])"
)


def read_labels(passage: Passage) -> Iterator[Fact]:
    for statement in passage.having("!grade OR|colon"):
        sentence = statement.sentence
        if (run := _RUN.search(sentence.text)) and statement.orders("grade"):
            labels = tuple(word for word in re.findall(r"[\w-]+", run[1].lower()) if word != "or")
            yield Labels(at=sentence.at, block=sentence.block, labels=labels, prescribed=True)
    for section in passage.document.sections:
        if "grades" not in section.topics:
            continue
        entries = [b for b in section.blocks if b.marker or (b.parent and b.parent.kind == "row")]
        named = [m[m.lastindex or 0].lower() for b in entries if (m := _DEFINED.match(b.text))]
        if 2 < len(named) == len(entries) <= 6:
            yield Labels(
                at=section.at, block=section.blocks[0], labels=tuple(named), prescribed=False
            )
