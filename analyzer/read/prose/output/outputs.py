"""Reads what fixes the shape of a skill's result, and who reads it."""

import re
from collections.abc import Iterator

from ...document import Role
from ...facts import Fact
from ..clauses import Clause, Statement
from ..facts import Consumer, Shapes
from ..passage import Passage, shorten
from .replies import fixed_reply, literal_reply, paired_replies, says_single, with_literals
from .templates import headed_parts, laid_out, outlines

_CUES = ("machine-form strict|own-result", "following|one-line", "!reply code")
_LIST_CUES = (
    "!deliver result colon",
    "result covering colon",
    "document-kind holding|!include colon",
    "shape colon",
    "!sum-up colon",
)
_LISTS = re.compile(r":\W*$|:[^,:]{1,80},|^\W*(?:Re|Su)[^,]{1,120},")
_FOUR_ITEMS = re.compile(r",[^,]{1,80},[^,]{1,80}(?:,| and )")
_SUMMARIES = ("summary", "report", "brief", "briefing", "digest")


def read_outputs(passage: Passage) -> Iterator[Fact]:
    shapes = list(laid_out(passage))
    shapes += filter(None, map(_stated_shape, passage.having(*_CUES)))
    shapes += outlines(passage)
    yield from shapes or _shapes_in_passing(passage)
    readers = passage.having("consumes program own-result", "scheduled this-skill")
    yield from filter(None, map(consumer, readers))


def _shapes_in_passing(passage: Passage) -> list[Shapes]:
    """Weaker signs of a contract, which cost more to find and add nothing to a plain one."""
    stated = {*passage.having(*_LIST_CUES, pattern=_LISTS), *with_literals(passage)}
    in_order = sorted(stated, key=lambda statement: statement.sentence.at.start)
    return [*filter(None, map(_stated_shape, in_order))] or [
        *paired_replies(passage),
        *headed_parts(passage),
        *_listed_in_output(passage),
    ]


def _listed_in_output(passage: Passage) -> Iterator[Shapes]:
    """Under an "Output" heading: "Close with the total, the dates, the outliers and the gaps"."""
    for statement in passage.having("!deliver|!sum-up|!include|ends-as AND", pattern=_FOUR_ITEMS):
        opening, sentence = statement.clauses[0], statement.sentence
        gives = opening.orders("deliver", "include") or "ends-as" in opening.tokens[0].tags
        if gives and "output" in sentence.block.topics:
            subject = shorten(sentence.text)
            yield Shapes(at=sentence.at, block=sentence.block, form="sections", subject=subject)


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
    if len(statement.tokens) < 2 or statement.has(
        "brief-for-agent", "failure", "built-thing", "incoming"
    ):
        return False
    if statement.tokens[0].text in ("structure", "sections") and not statement.has("code"):
        return len(statement.clauses[0].tokens) == 1
    is_held = statement.has("holding") or statement.tokens[-2].text == "include"
    return is_held and (statement.has("document-kind") or "output" in block.topics)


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
