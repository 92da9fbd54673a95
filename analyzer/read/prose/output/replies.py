"""Replies whose very words, or whose JSON, a skill spells out."""

import re
from collections.abc import Iterator

from ...document import Role
from ..clauses import Clause, Statement
from ..facts import ShapeForm, Shapes
from ..passage import Passage

_LITERAL = re.compile(
    r"""`(?:\{" | [\w-]{2,20}(?::\ [^`]|=[\w<]) | [A-Z]{3,20}\ \w | \w[\w ,:]{1,30}[\ =]<\w
      | [a-z]{3,12}\ (?:[a-z]{2,12}ed|ok|OK|good|done|written)[`,])""",
    re.X,
)
_FAILED = re.compile(
    r"`(\w{2,20})[:= ][\w :=]{0,40}"
    r"<[\w ']{0,30}(?:error|reason|stderr|why|cause|message)[\w ]{0,20}>`"
)
_SPAN = re.compile(r"`(\w{2,20})[:= ][^`]{1,60}`")
_OBJECT = re.compile(r'\{"')


def with_literals(passage: Passage) -> list[Statement]:
    """The sentences with a piece of code that looks more like a reply than a command."""
    spoken = passage.having("code utterance|strict", pattern=_LITERAL)
    return spoken + passage.having("code", pattern=_OBJECT)


def literal_reply(statement: Statement) -> ShapeForm | None:
    """ "Say `saved: <n>`": the very words of the reply, on a path that is not an error's."""
    if not statement.has("code") or statement.has("brief-for-agent", "flag"):
        return None
    if statement.has("one-line", "strict") and _LITERAL.search(statement.sentence.text):
        is_sent = statement.has("one-line") or "output" in statement.sentence.block.topics
        if is_sent and '`{"' not in statement.sentence.text and not _is_trouble(statement):
            return "line"
    for clause in statement.clauses:
        if clause.marker == "IF" and not clause.ordered and clause.has("failure", "lack"):
            return None
        says = clause.ordered or clause.has("own-result", "your-result", "one-line")
        if not (says and clause.has("utterance")) or clause.negated:
            continue
        start = clause.tokens[clause.find("utterance")].start
        spoken = [token for token in statement.tokens if token.start >= start][:7]
        literal = next((token for token in spoken if "code" in token.tags), None)
        if literal and _LITERAL.match(statement.sentence.text, literal.start):
            return "json" if literal.text[0] == "{" else "line"
    return None


def _is_trouble(statement: Statement) -> bool:
    return statement.has("failure") or "failure" in statement.sentence.block.topics


def paired_replies(passage: Passage) -> Iterator[Shapes]:
    """`backup done` beside `backup failed: <reason>` are the forms of one reply."""
    blocks = [b for b in passage.document.blocks if b.sentences and b.role is Role.INSTRUCTION]
    failed = next((m for b in blocks if ">`" in b.text and (m := _FAILED.search(b.text))), None)
    for block in blocks if failed else ():
        for span in _SPAN.finditer(block.text):
            if failed and span[1] == failed[1] and span[0] != failed[0]:
                at = block.at.part(*span.span())
                yield Shapes(at=at, block=block, form="line", subject=span[0])
                return


def fixed_reply(statement: Statement, order: Clause | None) -> ShapeForm | None:
    block = statement.sentence.block
    replies = order is not None and order.does("reply")
    is_reply = replies or "output" in block.topics or statement.has("own-result")
    is_literal = statement.has("code") or bool(block.children)
    if (is_reply or statement.has("strict")) and '{"' in statement.sentence.text:
        return "json"
    if statement.has("machine-form") and not statement.has("brief-for-agent"):
        is_whole = statement.has("strict") or says_single(statement)
        is_banned = any(c.negated and c.has("machine-form") for c in statement.clauses)
        if is_reply and is_whole and not is_banned and not statement.has("flag"):
            return "json"
    if statement.has("one-line") and is_literal and (is_reply or _is_defined(statement)):
        return "line"
    if order and order.says("reply", "respond", "answer", "finish"):
        return "line" if order.has("code") or (order.says("word") and is_literal) else None
    return None


def says_single(statement: Statement) -> bool:
    return any(clause.says("single") and clause.has("machine-form") for clause in statement.clauses)


def _is_defined(statement: Statement) -> bool:
    """ "The digest is the line `total: N`", or "CSV, with a row per parcel"."""
    return statement.has("machine-form") or any(
        clause.says("is") and clause.has("one-line") and clause.has("code") and not clause.marker
        for clause in statement.clauses[:1]
    )
