"""Contracts that show in a skill's layout: templates, and outlines under a heading."""

import re
from collections.abc import Iterator

from ...document import Block, Role, Section
from ..clauses import Statement
from ..facts import Shapes
from ..passage import Passage, shorten

_SLOT = re.compile(r"\[[A-Za-z][^\]\n]{0,120}\](?!\()|<[a-zA-Z][\w -]{1,40}>|\{\{?[\w -]{1,40}\}")
_LAYOUT = re.compile(
    r"^[ \t]*(?:#{1,4} \S|[-*] \*\*|\*\*[^*\n]{1,40}\*\*|\||(?:- )?[A-Z][\w ]{1,30}:(?: |$)"
    r"|[A-Z][A-Z /&-]{3,40}$|\d\. [A-Z])",
    re.M,
)
_HEADING = re.compile(r"^[ \t]*#{1,4} \S", re.M)
_TEMPLATE_FILE = re.compile(
    r"template[\w-]{0,80}\.(?:md|html)\b|\.md\.template|templates/[\w-]{1,60}\.(?:md|html)\b", re.I
)
_TEXT = ("", "markdown", "md", "text", "txt", "plaintext")
_DATA = ("json", "yaml", "yml", "xml", "csv", "jsonc", "html")
_NUMBERED_PART = re.compile(r"\W*section \d", re.I)


def laid_out(passage: Passage) -> Iterator[Shapes]:
    yield from filter(None, (_in_block(block, passage) for block in passage.document.blocks))


def outlines(passage: Passage) -> Iterator[Shapes]:
    yield from filter(None, map(_outline, passage.document.sections))


def headed_parts(passage: Passage) -> Iterator[Shapes]:
    """Headings that are the result's own: "Section 1", "Section 2", or those under "Output"."""
    parts: dict[Section, list[Section]] = {}
    for section in passage.document.sections:
        parent = section.parent
        if parent and section.blocks and section.role is Role.INSTRUCTION:
            is_under_format = {"output", "layout"} <= parent.topics
            if is_under_format or _NUMBERED_PART.match(section.title):
                parts.setdefault(parent, []).append(section)
    for parent, (first, *others) in parts.items():
        if len(others) > 1:
            subject = f'the headings under "{shorten(parent.title, 50)}"'
            yield Shapes(at=first.at, block=first.blocks[0], form="sections", subject=subject)


def _in_block(block: Block, passage: Passage) -> Shapes | None:
    if block.kind == "code":
        return _template(block, passage)
    return _template_file(block) if "emplate" in block.text else None


def _template(block: Block, passage: Passage) -> Shapes | None:
    if block.language not in _TEXT + _DATA or block.role in (Role.ANTI_PATTERN, Role.TRIGGER):
        return None
    lead_in = _lead_in(block, passage)
    announced = "output" in block.topics or (lead_in is not None and _announces_result(lead_in))
    if block.language in _DATA:
        subject = f"a {block.language.upper()} template"
        is_result = announced and "template" not in block.section.title.lower()
        if "output" not in block.topics and lead_in and not lead_in.has("result", "strict"):
            is_result = is_result and lead_in.orders("deliver") is not None
        return Shapes(at=block.at, block=block, form="json", subject=subject) if is_result else None
    if (
        block.section.title.lower().endswith("options")
        or _briefs_an_agent(block, lead_in)
        or not _is_form(block, announced)
    ):
        return None
    title = shorten(block.text.lstrip("# \n").partition("\n")[0], 50)
    return Shapes(at=block.at, block=block, form="template", subject=f'the template "{title}"')


def _lead_in(block: Block, passage: Passage) -> Statement | None:
    parent = block.parent
    return passage.statement(parent.sentences[-1]) if parent and parent.sentences else None


def _briefs_an_agent(block: Block, lead_in: Statement | None) -> bool:
    if "output" in block.topics:
        return False
    is_brief = lead_in is not None and lead_in.has("brief-for-agent") and not lead_in.has("result")
    return is_brief or block.text.lstrip().startswith("You are ")


def _is_form(block: Block, announced: bool) -> bool:
    """Headings and labels, with slots to fill. The less announces it, the more it must show."""
    layout, slots = len(_LAYOUT.findall(block.text)), len(_SLOT.findall(block.text))
    if announced:
        return layout + slots > 1
    is_document = block.language in ("markdown", "md") and len(_HEADING.findall(block.text)) > 1
    if "layout" in block.topics and layout >= 8:
        return True
    if "layout" in block.topics and (
        is_document or (layout >= 3 and slots >= 2) or (layout >= 5 and block.text[:3] == "1. ")
    ):
        return True
    if block.role is not Role.INSTRUCTION:
        return False
    if "procedure" in block.topics:
        return (layout >= 4 and slots >= 3) or (is_document and slots > 0)
    return is_document and layout >= 6 and slots >= 6


def _announces_result(lead_in: Statement) -> bool:
    if lead_in.has("following") and (
        lead_in.orders("deliver", "write", "load") or lead_in.has("result", "template")
    ):
        return True
    order = lead_in.orders("deliver")
    is_bare = order is not None and order.does("reply") and len(order.object) < 2
    return order is not None and (is_bare or lead_in.has("result", "strict", "form"))


def _template_file(block: Block) -> Shapes | None:
    """A bundled template that the result is made from."""
    named = _TEMPLATE_FILE.search(block.text) if block.role is Role.INSTRUCTION else None
    if not named or block.kind != "paragraph" or block.text.startswith(("`", "[")):
        return None
    sentence = next((s for s in block.sentences if named[0] in s.text), None)
    if sentence is None or "see [" in sentence.text.lower():  # a link for look-up
        return None
    return Shapes(at=sentence.at, block=block, form="sections", subject=shorten(sentence.text))


def _outline(section: Section) -> Shapes | None:
    """A list or a table under a heading such as "Output format"."""
    if "output" not in section.topics or section.role is not Role.INSTRUCTION:
        return None
    title = section.title.lower()
    if title.endswith(("outputs", "deliverables", "outputs)", "formats")):
        return None  # the things that are made, not the parts of one
    if title.endswith(("options", "rules")):
        return None  # a menu, or advice on style
    if title.count(",") > 1 or title.count("→") > 1:
        return None  # one of several stages that a title strings together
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
