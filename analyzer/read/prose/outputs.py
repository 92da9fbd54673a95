"""Reads what fixes the shape of a skill's result, and who reads it."""

import re
from collections.abc import Iterator

from ..document import Block, Role
from ..facts import Fact
from .clauses import Statement
from .facts import Consumer, Labels, Shapes
from .passage import Passage, shorten

_SLOT = re.compile(r"\[[A-Za-z][^\]\n]{0,80}\](?!\()|<[a-zA-Z][\w -]{1,40}>|\{\{?[\w -]{1,40}\}")
_HEADING = re.compile(r"^\s*(?:#{1,4} \S|\*\*[^*\n]{1,40}\*\*|\|.*\|\s*$|[A-Z][\w ]{1,30}: )", re.M)
_TEXT = ("", "markdown", "md", "text", "txt", "plaintext")
_DATA = ("json", "yaml", "yml", "xml", "csv", "jsonc")
_LABEL_RUN = re.compile(
    r"\b(?:as|of|either)\s+((?:[`*\"]*[A-Za-z][\w-]{0,20}[`*\"]*(?:, or |, | or |\s?/\s?)){2,6}[`*\"]*[A-Za-z][\w-]{0,20})"
)
_DEFINED_LABEL = re.compile(
    r"[|\s]*(?:`([\w -]{1,20})`|\*\*([\w -]{1,20}):?\*\*|([A-Za-z][\w-]{1,20})\s*[:|—])"
)


def read_outputs(passage: Passage) -> Iterator[Fact]:
    for block in passage.document.blocks:
        if block.kind == "code" and (shape := _template(block, passage)):
            yield shape
    for statement in passage.having("deliver", "machine-form", "following"):
        if shape := _stated_shape(statement):
            yield shape
    yield from _listed_sections(passage)
    yield from filter(None, map(consumer, passage.having("consumes", "scheduled")))
    yield from _labels(passage)


def _template(block: Block, passage: Passage) -> Shapes | None:
    if block.language not in _TEXT + _DATA or block.role in (Role.ANTI_PATTERN, Role.TRIGGER):
        return None
    lead_in = (
        passage.statement(block.parent.sentences[-1])
        if block.parent and block.parent.sentences
        else None
    )
    announced = "output" in block.topics or bool(
        lead_in
        and (
            lead_in.has("following")
            or (lead_in.orders("deliver") and lead_in.has("result", "shape", "strict", "form"))
        )
    )
    if block.language in _DATA:
        is_result = announced and (block.role is not Role.EXAMPLE or "output" in block.topics)
        return (
            Shapes(
                at=block.at,
                block=block,
                form="json",
                subject=f"a {block.language.upper()} template",
            )
            if is_result
            else None
        )
    layout, slots = len(_HEADING.findall(block.text)), len(_SLOT.findall(block.text))
    if (announced and (layout or slots)) or (
        layout >= 3
        and slots >= 3
        and block.role is Role.INSTRUCTION
        and "procedure" in block.topics
    ):
        return Shapes(
            at=block.at,
            block=block,
            form="template",
            subject=f'the template "{shorten(block.text.lstrip("# ").partition(chr(10))[0], 50)}"',
        )
    return None


def _stated_shape(statement: Statement) -> Shapes | None:
    sentence, block = statement.sentence, statement.sentence.block
    clause = statement.orders("deliver", "write", "substitute", "load")
    in_output = "output" in block.topics
    if clause is None and not (in_output and statement.has("code")) and not statement.has("result"):
        return None
    replies = bool(
        clause
        and clause.says("reply", "respond", "return", "output", "print", "emit", "answer", "finish")
    )
    if clause and clause.when("failure", "lack"):
        return None
    strict, subject = statement.has("strict"), shorten(sentence.text)
    has_object = '{"' in sentence.text
    if (statement.has("machine-form") and (replies or in_output) and (strict or has_object)) or (
        has_object and (replies or in_output)
    ):
        return Shapes(at=sentence.at, block=block, form="json", subject=subject, strict=strict)
    if statement.has("code") and (
        (
            replies
            and clause
            and (clause.has("code") or strict)
            and clause.says("reply", "respond", "answer", "finish", "print")
        )
        or (strict and statement.has("one-line") and (in_output or replies))
    ):
        return Shapes(at=sentence.at, block=block, form="line", subject=subject, strict=strict)
    if (
        clause
        and statement.has("following")
        and (statement.has("result") or clause.does("deliver", "write") or in_output)
    ):
        return Shapes(at=sentence.at, block=block, form="sections", subject=subject, strict=strict)
    return None


def _listed_sections(passage: Passage) -> Iterator[Shapes]:
    """A list or a table under a heading such as "Output format"."""
    for section in passage.document.sections:
        if "output" in section.topics and section.role is Role.INSTRUCTION and section.blocks:
            parts = [b for b in section.blocks if b.marker or b.kind == "row"]
            is_outline = section.parent is not None and "output" in section.parent.topics
            if len(parts) >= 3 or (is_outline and parts):
                yield Shapes(
                    at=section.at,
                    block=section.blocks[0],
                    form="table" if parts[0].kind == "row" else "sections",
                    subject=f'the parts listed under "{shorten(section.title, 50)}"',
                )


def consumer(statement: Statement) -> Consumer | None:
    sentence = statement.sentence
    reads = statement.has("consumes") and statement.has("program") and statement.has("own-result")
    if not reads and not statement.has("scheduled"):
        return None
    if not reads and sentence.block.role is Role.INSTRUCTION and not statement.has("this-skill"):
        return None
    return Consumer(
        at=sentence.at, block=sentence.block, subject=shorten(sentence.text), reads=reads
    )


def _labels(passage: Passage) -> Iterator[Labels]:
    for statement in passage.having("grade"):
        run = _LABEL_RUN.search(statement.sentence.text)
        if run and statement.orders("grade"):
            labels = tuple(word for word in re.findall(r"[\w-]+", run[1].lower()) if word != "or")
            yield Labels(
                at=statement.sentence.at,
                block=statement.sentence.block,
                labels=labels,
                prescribed=True,
            )
    for section in passage.document.sections:
        if "grades" in section.topics:
            entries = [
                b
                for b in section.blocks
                if b.marker or (b.kind == "row" and b.parent and b.parent.kind == "row")
            ]
            named = [
                m[m.lastindex or 0].lower() for b in entries if (m := _DEFINED_LABEL.match(b.text))
            ]
            if 2 < len(named) == len(entries) <= 6:
                yield Labels(
                    at=section.at, block=section.blocks[0], labels=tuple(named), prescribed=False
                )
