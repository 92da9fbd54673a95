"""Reads the sentences that let a result's shape, wording or place differ between runs."""

import re
from collections.abc import Iterator

from ..document import Block, Role, Sentence
from ..facts import Fact
from .clauses import Clause, Statement, tags_of
from .facts import DriftKind, Drifts
from .passage import Passage, shorten

_CUES = (
    "own-words decision",
    "sign-off curt",
    "somewhere !write",
    "part !skip|!include|!show",
    "helpful !include|!show",
    "!adapt shape|template",
    "shape taste",
    "form !deliver OR",
    "size form|destination|shape !deliver|!write|!substitute",
    "prose-form result !deliver",
)
_TEMPLATE_REMARK = re.compile(
    r"^[^\n]{0,80}?\b(?:omit|only include|include only|only if|skip if)\b[^\n]{0,200}", re.I | re.M
)
_Reading = tuple[DriftKind, bool]  # the kind of drift, and whether it is doubtful


def read_drift(passage: Passage) -> Iterator[Fact]:
    for statement in passage.having(*_CUES):
        if reading := _reading(statement, passage):
            yield _fact(statement.sentence, reading)
    for block in passage.document.blocks:
        if block.kind == "code" and _is_template(block):
            for remark in _TEMPLATE_REMARK.finditer(block.text):
                sentence = Sentence(block.at.part(*remark.span()), remark[0], block)
                yield _fact(sentence, ("omits", not passage.statement(sentence).has("part")))


def _is_template(block: Block) -> bool:
    return block.role in (Role.TEMPLATE, Role.INSTRUCTION) and block.language in (
        "",
        "markdown",
        "md",
    )


def _fact(sentence: Sentence, reading: _Reading) -> Drifts:
    subject = shorten(sentence.text.strip("*_()[] "))
    return Drifts(
        at=sentence.at, block=sentence.block, kind=reading[0], subject=subject, doubtful=reading[1]
    )


def _reading(statement: Statement, passage: Passage) -> _Reading | None:
    orders = [clause for clause in statement.clauses if clause.ordered and not clause.negated]
    if not orders or statement.has("selected"):
        return None
    if (
        statement.has("own-words")
        and statement.has("decision")
        and not statement.has("the-user", "others")
    ):
        return "wording", False
    earlier = [statement, *passage.neighbours(statement, 2, 0)]
    if (
        statement.has("sign-off")
        and statement.has("curt")
        and any(s.has("as-you-go") for s in earlier)
    ):
        return "scattered", False
    readings = (
        read(order, statement)
        for order in orders
        for read in (_place, _parts, _taste, _by_size, _prose)
    )
    return next(filter(None, readings), None)


def _of_result(statement: Statement) -> bool:
    return "output" in statement.sentence.block.topics or statement.has("result")


def _place(order: Clause, statement: Statement) -> _Reading | None:
    saves = order.says("save", "write", "store", "put") and order.does("write")
    return (
        ("place", False) if saves and statement.has("somewhere") and not order.has("code") else None
    )


def _parts(order: Clause, statement: Statement) -> _Reading | None:
    """Sections that are there on some runs only."""
    names_part = "part" in tags_of(order.object[:6])
    in_output = "output" in statement.sentence.block.topics
    if order.does("skip") and names_part and (statement.has("irrelevant") or order.conditions):
        if order.says("omit", "drop", "leave"):
            return "omits", False
        return ("omits", not in_output) if order.says("sections") or in_output else None
    only = any(clause.says("only", "only if", "only when") for clause in statement.clauses)
    if order.does("include", "show") and names_part and (only or order.conditions):
        return "omits", not (
            only
            or in_output
            or (order.says("a") and order.says("section") and not order.has("code"))
        )
    if (
        order.does("include")
        and order.says("only")
        and statement.has("part")
        and statement.has("irrelevant")
    ):
        return "omits", False
    if order.does("include", "show") and in_output and statement.has("helpful"):
        return "omits", False
    return None


def _taste(order: Clause, statement: Statement) -> _Reading | None:
    if statement.has("audience") and not _of_result(statement):
        return None
    names_shape = "shape" in tags_of(order.object[:6])
    if order.does("adapt") and not order.says("choose", "pick", "match"):
        if names_shape:
            return "taste", not (_of_result(statement) or order.says("template"))
        if statement.clauses[0].orders("substitute") and statement.clauses[0].has("template"):
            return "taste", False
    if order.does("deliver", "substitute", "adapt") and order.has("shape") and order.has("taste"):
        return "taste", not (_of_result(statement) or order.does("deliver"))
    forms = [clause for clause in statement.clauses if clause.has("form")]
    offers_two = (
        len(forms) > 1 and forms[0] is order and forms[1].link == "OR" and not forms[1].conditions
    )
    return ("taste", not order.says("as")) if order.does("deliver") and offers_two else None


def _by_size(order: Clause, statement: Statement) -> _Reading | None:
    """ "If it is long, save it to a file", or "Short topics: reply in chat"."""
    opening = statement.clauses[0]
    is_case = order.when("size") or (
        opening is not order and opening.has("size") and len(opening.tokens) <= 4
    )
    if (
        is_case
        and order.does("deliver", "write", "substitute")
        and order.has("form", "destination", "shape")
    ):
        return "branches", not (_of_result(statement) or order.has("destination"))
    return None


def _prose(order: Clause, statement: Statement) -> _Reading | None:
    asks_prose = order.does("deliver") and order.has("result") and statement.has("prose-form")
    is_whole = asks_prose and not statement.has("machine-form", "code") and not order.conditions
    return ("prose", False) if is_whole else None
