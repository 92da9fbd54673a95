"""Contracts that show in a skill's layout: templates, and outlines under a heading."""

import re
from collections.abc import Iterator

from ..document import Block, Document, Role, Section
from ..shorten import shorten
from .facts import Shapes
from .nearby import lead_in

_SLOT = re.compile(r"\[[A-Za-z][^\]\n]{0,120}\](?!\()|<[a-zA-Z][\w -]{1,40}>|\{\{?[\w -]{1,40}\}")
_LAYOUT = re.compile(
    r"^[ \t]*(?:#{1,4} \S|[-*] \*\*|\*\*[^*\n]{1,40}\*\*|\||(?:- )?[A-Z][\w ]{1,30}:(?: |$)"
    r"|[A-Z][A-Z /&-]{3,40}$|\d\. [A-Z])",
    re.M,
)
_TEXT = ("", "markdown", "md", "text", "txt", "plaintext")
_DATA = ("json", "yaml", "yml", "xml", "csv", "jsonc", "html")


def read_templates(document: Document) -> Iterator[Shapes]:
    yield from filter(None, (_template(b) for b in document.blocks if b.kind == "code"))
    yield from filter(None, map(_outline, document.sections))


def _template(block: Block) -> Shapes | None:
    if block.language not in _TEXT + _DATA or block.role in (Role.ANTI_PATTERN, Role.TRIGGER):
        return None
    lead = lead_in(block)
    is_announced = "output" in block.topics or (lead is not None and lead.may("format"))
    if block.language in _DATA:
        subject = f"a {block.language.upper()} template"
        shape = Shapes(at=block.at, block=block, form="json", subject=subject)
        return shape if is_announced else None
    if not _is_form(block, is_announced):
        return None
    title = shorten(block.text.lstrip("# \n").partition("\n")[0], 50)
    return Shapes(at=block.at, block=block, form="template", subject=f'the template "{title}"')


def _is_form(block: Block, is_announced: bool) -> bool:
    """Whether it has enough headings, labels and slots. One that is announced needs fewer."""
    layout, slots = len(_LAYOUT.findall(block.text)), len(_SLOT.findall(block.text))
    if is_announced:
        return layout + slots > 1
    return layout + slots >= 4 if "layout" in block.topics else layout >= 3 and slots >= 2


def _outline(section: Section) -> Shapes | None:
    """The shape that a list or table gives under a heading such as "Output format"."""
    if "output" not in section.topics or section.role is not Role.INSTRUCTION:
        return None
    if not any(sentence.may("format") for block in section.blocks for sentence in block.sentences):
        return None  # the things that are made, or advice on style
    parts = [block for block in section.blocks if block.marker or block.kind == "row"]
    is_subsection = section.parent is not None and "output" in section.parent.topics
    if len(parts) < (1 if is_subsection else 3):
        return None
    return Shapes(
        at=section.at,
        block=section.blocks[0],
        form="table" if parts[0].kind == "row" else "sections",
        subject=f'the parts listed under "{shorten(section.title, 50)}"',
    )
