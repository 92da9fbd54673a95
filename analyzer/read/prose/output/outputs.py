"""Reads what fixes the shape of a skill's result, and who reads it."""

import re
from collections.abc import Iterator

from ...document import Block, Role, Section
from ...facts import Fact
from ..clauses import Clause, Statement
from ..facts import Consumer, Shapes
from ..passage import Passage, shorten
from .replies import fixed_reply, literal_reply, paired_replies, says_single, with_literals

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
_CUES = ("machine-form strict|own-result", "following|one-line", "!reply code")
_LIST_CUES = (
    "!deliver result colon",
    "result covering colon",
    "document-kind holding colon",
    "shape colon",
    "!sum-up colon",
)
_LISTS = re.compile(r":\W*$|:[^,:]{1,80},|^\W*(?:Re|Su)[^,]{1,120},")
_SUMMARIES = ("summary", "report", "brief", "briefing", "digest")


def read_outputs(passage: Passage) -> Iterator[Fact]:
    shapes = [shape for block in passage.document.blocks if (shape := _laid_out(block, passage))]
    shapes += filter(None, map(_stated_shape, passage.having(*_CUES)))
    shapes += filter(None, map(_outline, passage.document.sections))
    yield from shapes or _shapes_in_passing(passage)
    readers = passage.having("consumes program own-result", "scheduled this-skill")
    yield from filter(None, map(consumer, readers))


def _laid_out(block: Block, passage: Passage) -> Shapes | None:
    if block.kind == "code":
        return _template(block, passage)
    return _template_file(block) if "emplate" in block.text else None


def _shapes_in_passing(passage: Passage) -> list[Shapes]:
    """Weaker signs of a contract, which cost more to find and add nothing to a plain one."""
    stated = {*passage.having(*_LIST_CUES, pattern=_LISTS), *with_literals(passage)}
    in_order = sorted(stated, key=lambda statement: statement.sentence.at.start)
    return [*filter(None, map(_stated_shape, in_order))] or [*paired_replies(passage)]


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
    if not named or block.kind != "paragraph":
        return None
    sentence = next((s for s in block.sentences if named[0] in s.text), None)
    if sentence is None or "see [" in sentence.text.lower():  # a link for look-up
        return None
    return Shapes(at=sentence.at, block=block, form="sections", subject=shorten(sentence.text))


def _stated_shape(statement: Statement) -> Shapes | None:
    if "failure" in statement.sentence.block.topics and statement.sentence.block.kind == "row":
        return None  # a remedy in a table of errors
    order = statement.orders("deliver", "write", "substitute", "load")
    form = literal_reply(statement)
    if form is None and not (order and order.when("failure", "lack")):
        lists_parts = _lists_parts(statement, order)
        form = fixed_reply(statement, order) or ("sections" if lists_parts else None)
    if form is None:
        return None
    sentence = statement.sentence
    subject, strict = shorten(sentence.text), statement.has("strict")
    strict = strict or (form == "json" and says_single(statement))
    return Shapes(at=sentence.at, block=sentence.block, form=form, subject=subject, strict=strict)


def _lists_parts(statement: Statement, order: Clause | None) -> bool:
    block = statement.sentence.block
    if block.kind == "row":
        return False
    if order and statement.has("following"):
        names_sections = order.does("deliver", "write") and order.says(
            "sections", "structure", "headings"
        )
        if names_sections or statement.has("result") or "output" in block.topics:
            return True
    if _enumerates(statement) or _introduces_parts(statement):
        return True
    below = len(block.children) >= 2 and block.children[0].kind != "code"
    if order and order.does("deliver") and order.has("result") and order.object and below:
        return len(block.children) >= 3 or order.says(*_SUMMARIES)
    return _lists_parts_in_line(statement, order)


def _introduces_parts(statement: Statement) -> bool:
    """ "The report should contain:" or "Structure:", and then a list."""
    block = statement.sentence.block
    if (
        statement.sentence is not block.sentences[-1]
        or sum(bool(b.marker) for b in block.children) < 3
    ):
        return False
    if statement.has("brief-for-agent", "failure", "built-thing", "incoming"):
        return False
    if statement.tokens[0].text in ("structure", "sections") and not statement.has("code"):
        return len(statement.clauses[0].tokens) == 1
    return statement.has("document-kind") and statement.has("holding")


def _enumerates(statement: Statement) -> bool:
    """ "Report the total, the dates, the outliers and the gaps", or "Return:" and a list."""
    order = statement.orders("sum-up")
    if order is None or order.action is None or order.action.form or order.when("failure", "lack"):
        return False
    block = statement.sentence.block
    if not order.object:
        return order is statement.clauses[-1] and sum(bool(b.marker) for b in block.children) > 2
    later = statement.clauses[statement.clauses.index(order) + 1 :]
    items = sum(clause.link in ("COMMA", "AND") for clause in later)
    opens = order is statement.clauses[0] and not order.says("to", "it", "them")
    return opens and items >= (2 if "output" in block.topics else 4)


def _lists_parts_in_line(statement: Statement, order: Clause | None) -> bool:
    """ "Give a summary with: the total, the outliers, and what was skipped"."""
    clauses = statement.clauses
    colon = next((i for i, clause in enumerate(clauses) if clause.link == "COLON"), 0)
    if not colon or sum(clause.link in ("COMMA", "AND") for clause in clauses[colon:]) < 2:
        return False
    head = clauses[colon - 1]
    is_result = head is order or "output" in statement.sentence.block.topics
    return is_result and head.says(*_SUMMARIES)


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


def consumer(statement: Statement) -> Consumer | None:
    sentence = statement.sentence
    is_own = sentence.block.role is not Role.INSTRUCTION or statement.has("this-skill")
    reads = statement.has("consumes") and statement.has("program") and statement.has("own-result")
    reads = reads and (is_own or statement.has("your-result"))
    if not reads and not (is_own and statement.has("scheduled")):
        return None
    return Consumer(
        at=sentence.at, block=sentence.block, subject=shorten(sentence.text), reads=reads
    )
