"""Reads what fixes the shape of a skill's result, and who reads it."""

import re
from collections.abc import Iterator

from ..document import Block, Role, Section
from ..facts import Fact
from .clauses import Clause, Statement
from .facts import Consumer, ShapeForm, Shapes
from .passage import Passage, shorten

_SLOT = re.compile(r"\[[A-Za-z][^\]\n]{0,120}\](?!\()|<[a-zA-Z][\w -]{1,40}>|\{\{?[\w -]{1,40}\}")
_LAYOUT = re.compile(
    r"^[ \t]*(?:#{1,4} \S|[-*] \*\*|\*\*[^*\n]{1,40}\*\*|\||[A-Z][\w ]{1,30}: )", re.M
)
_TEXT = ("", "markdown", "md", "text", "txt", "plaintext")
_DATA = ("json", "yaml", "yml", "xml", "csv", "jsonc", "html")
_CUES = ("machine-form strict|code", "following|one-line", "!reply code", "!deliver result colon")


def read_outputs(passage: Passage) -> Iterator[Fact]:
    for block in passage.document.blocks:
        if block.kind == "code" and (shape := _template(block, passage)):
            yield shape
    stated = passage.having(*_CUES)
    yield from filter(None, map(_stated_shape, stated))
    yield from filter(None, map(_outline, passage.document.sections))
    yield from filter(
        None, map(consumer, passage.having("consumes program own-result", "scheduled this-skill"))
    )


def _template(block: Block, passage: Passage) -> Shapes | None:
    if block.language not in _TEXT + _DATA or block.role in (Role.ANTI_PATTERN, Role.TRIGGER):
        return None
    announced = "output" in block.topics or _announces_result(block.parent, passage)
    if block.language in _DATA:
        subject = f"a {block.language.upper()} template"
        is_result = announced and "template" not in block.section.title.lower()
        return Shapes(at=block.at, block=block, form="json", subject=subject) if is_result else None
    layout, slots = len(_LAYOUT.findall(block.text)), len(_SLOT.findall(block.text))
    is_form = (
        layout >= 4
        and slots >= 3
        and block.role is Role.INSTRUCTION
        and "procedure" in block.topics
    )
    if not (is_form or (announced and layout + slots > 1)):
        return None
    title = shorten(block.text.lstrip("# \n").partition("\n")[0], 50)
    return Shapes(at=block.at, block=block, form="template", subject=f'the template "{title}"')


def _announces_result(lead_in: Block | None, passage: Passage) -> bool:
    if lead_in is None or not lead_in.sentences:
        return False
    statement = passage.statement(lead_in.sentences[-1])
    delivers = statement.orders("deliver") is not None
    if statement.has("following") and (
        statement.orders("deliver", "write") or statement.has("result")
    ):
        return True
    return delivers and statement.has("result", "strict", "form")


def _stated_shape(statement: Statement) -> Shapes | None:
    order = statement.orders("deliver", "write", "substitute", "load")
    if order and order.when("failure", "lack"):
        return None
    form = _form(statement, order)
    if form is None:
        return None
    sentence = statement.sentence
    subject, strict = shorten(sentence.text), statement.has("strict")
    return Shapes(at=sentence.at, block=sentence.block, form=form, subject=subject, strict=strict)


def _form(statement: Statement, order: Clause | None) -> ShapeForm | None:
    block = statement.sentence.block
    replies = order is not None and order.does("reply")
    is_reply = replies or "output" in block.topics or statement.has("own-result")
    has_object = '{"' in statement.sentence.text
    if is_reply and (has_object or (statement.has("machine-form") and statement.has("strict"))):
        return "json"
    if is_reply and statement.has("one-line") and (statement.has("code") or block.children):
        return "line"
    if order and order.says("reply", "respond", "answer", "finish") and order.has("code"):
        return "line"
    if (
        order
        and statement.has("following")
        and (statement.has("result") or "output" in block.topics)
    ):
        return "sections"
    lists_parts = (
        order and order.does("deliver") and order.has("result") and len(block.children) >= 3
    )
    return "sections" if lists_parts and block.children[0].kind != "code" else None


def _outline(section: Section) -> Shapes | None:
    """A list or a table under a heading such as "Output format"."""
    if "output" not in section.topics or section.role is not Role.INSTRUCTION:
        return None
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
