"""The linked pages that steps work from: one outside the skill, or the choices of a table."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from .document import Document, Role
from .facts import Fact, UsesFile
from .procedure import is_step

_LINK = (
    r"\b(?:with|in|from|against|using|by|per) (?:the )?"
    r"\[[^\[\]]{1,120}\]\((\.\./[\w./-]{1,200}\.md)"
)
_FOLLOWS_A_ROW = r"(?i)(?:read|load|open|follow) the (?:linked|matching|corresponding) "
_PAGE = r"\]\((?:\./)?([\w./-]{1,200}\.md)\)"


@dataclass(eq=False, kw_only=True, repr=False)
class LinksOut(Fact):
    path: str


def read_links(document: Document) -> Iterator[LinksOut]:
    """As in "Grade it with [the scale](../a.md)"."""
    for block in document.blocks if "](../" in document.source.plain else ():
        for link in re.finditer(_LINK, block.text) if block.kind == "paragraph" else ():
            if block.role is Role.INSTRUCTION and is_step(block, document):
                yield LinksOut(at=block.at.part(*link.span(1)), block=block, path=link[1])


def read_routes(document: Document) -> Iterator[UsesFile]:
    """The pages in a table's rows, where a step says "Read the linked page"."""
    orders = (block for block in document.blocks if block.role is Role.INSTRUCTION)
    if not any(block.marker and re.match(_FOLLOWS_A_ROW, block.plain) for block in orders):
        return
    for row in document.blocks:
        if row.kind == "row" and (link := re.search(_PAGE, row.text)):
            at = row.at.part(*link.span(1))
            yield UsesFile(
                at=at, block=row, condition="if its row applies", path=link[1], runs=False
            )
