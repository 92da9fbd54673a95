"""The pages that a step names by a frontmatter field: "Load `{nextStepFile}`"."""

import re
from collections.abc import Iterator

from ..load.skill import Frontmatter
from .document import Document, Role
from .facts import UsesFile
from .prose.clauses import parse

# A leading variable stands for the workflow's own folder.
_PAGE = r"(?:\{[\w-]+\}/)?(?:\./)?([\w./-]{1,200}\.md)"
_FIELD = r"\{\{?([\w-]{1,60})\}"


def read_step_files(document: Document, frontmatter: Frontmatter) -> Iterator[UsesFile]:
    pages = {
        key: page[1]
        for key in frontmatter.fields
        if (page := re.fullmatch(_PAGE, frontmatter.text(key)))
    }
    for block in document.blocks if pages else ():
        for sentence in block.sentences if block.role is Role.INSTRUCTION else ():
            for field in re.finditer(_FIELD, sentence.text):
                if field[1] not in pages:
                    continue
                before = [c for c in parse(sentence).clauses if c.tokens[0].start <= field.start()]
                order = next((c for c in reversed(before) if c.ordered), None)
                if order and order.orders("load"):
                    yield UsesFile(
                        at=sentence.at.part(*field.span()),
                        block=block,
                        condition=order.condition,
                        path=pages[field[1]],
                        runs=False,
                    )
