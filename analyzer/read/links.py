"""The pages that steps work from without giving a path: by a link, a table or a field."""

import re
from collections.abc import Iterator

from ..load.skill import Frontmatter
from .document import Document
from .facts import Fact, UsesFile
from .procedure import is_step
from .prose.clauses import parse

_LINK = (
    r"\b(?:with|in|from|against|using|by|per) (?:the )?"
    r"\[[^\[\]]{1,120}\]\((\.\./[\w./-]{1,200}\.md)"
)
_FOLLOWS_A_ROW = r"(?i)(?:read|load|open|follow) the (?:linked|matching|corresponding) "
_PAGE = r"\]\((?:\./)?([\w./-]{1,200}\.md)\)"
# A leading variable stands for the workflow's own folder.
_FIELD_VALUE = r"(?:\{[\w-]+\}/)?(?:\./)?([\w./-]{1,200}\.md)"
_FIELD = r"\{\{?([\w-]{1,60})\}"


class LinksOut(Fact):
    path: str


def read_links(document: Document) -> Iterator[LinksOut]:
    """The links out of the skill, as in "Grade it with [the scale](../a.md)"."""
    for block in document.instructions() if "](../" in document.source.plain else ():
        for link in re.finditer(_LINK, block.text) if block.kind == "paragraph" else ():
            if is_step(block, document):
                yield LinksOut(at=block.at.part(*link.span(1)), block=block, path=link[1])


def read_routes(document: Document) -> Iterator[UsesFile]:
    """The pages in a table's rows, where a step says "Read the linked page"."""
    if not any(b.marker and re.match(_FOLLOWS_A_ROW, b.plain) for b in document.instructions()):
        return
    for row in document.blocks:
        if row.kind == "row" and (link := re.search(_PAGE, row.text)):
            at = row.at.part(*link.span(1))
            yield UsesFile(
                at=at, block=row, condition="if its row applies", path=link[1], runs=False
            )


def read_step_files(document: Document, frontmatter: Frontmatter) -> Iterator[UsesFile]:
    """The pages that a step names by a frontmatter field: "Load `{nextStepFile}`"."""
    values = {key: re.fullmatch(_FIELD_VALUE, frontmatter.text(key)) for key in frontmatter.fields}
    blocks = document.instructions() if any(values.values()) else ()
    for sentence in (sentence for block in blocks for sentence in block.sentences):
        for field in re.finditer(_FIELD, sentence.text):
            if not (page := values.get(field[1])):
                continue
            before = [c for c in parse(sentence).clauses if c.tokens[0].start <= field.start()]
            order = next((c for c in reversed(before) if c.ordered), None)
            if order and order.orders("load"):
                at, condition = sentence.at.part(*field.span()), order.condition
                yield UsesFile(
                    at=at, block=sentence.block, condition=condition, path=page[1], runs=False
                )
