"""The pages outside a skill that its steps work from: "Grade it with [the scale](../a.md)"."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from .document import Document, Role
from .facts import Fact
from .procedure import is_step

_LINK = (
    r"\b(?:with|in|from|against|using|by|per) (?:the )?"
    r"\[[^\[\]]{1,120}\]\((\.\./[\w./-]{1,200}\.md)"
)


@dataclass(eq=False, kw_only=True, repr=False)
class LinksOut(Fact):
    path: str


def read_links(document: Document) -> Iterator[LinksOut]:
    for block in document.blocks if "](../" in document.source.plain else ():
        for link in re.finditer(_LINK, block.text) if block.kind == "paragraph" else ():
            if block.role is Role.INSTRUCTION and is_step(block, document):
                yield LinksOut(at=block.at.part(*link.span(1)), block=block, path=link[1])
