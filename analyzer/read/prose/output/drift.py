"""Reads the sentences that let a result's shape, wording or place differ between runs."""

from collections.abc import Iterator

from ...document import Block, Sentence
from ...facts import Fact
from ..clauses import Clause, Statement
from ..facts import DriftKind, Drifts
from ..passage import Passage, shorten
from .branches import by_case, by_size, either_path, in_its_place
from .latitude import (
    adapts,
    all_acceptable,
    declared_loose,
    of_result,
    offers_forms,
    picks_by_case,
    to_taste,
)
from .optional_parts import (
    adds_extras,
    drops_empty_parts,
    is_optional_item,
    template_remarks,
    varies_sections,
)

_CUES = (
    "own-words|for-instance decision",
    "sign-off curt|points-back",
    "somewhere !write|!skip|suffices",
    "!skip|!include|!show part irrelevant|IF",
    "part skip|!include|!show irrelevant",
    "helpful !include|!show",
    "to-taste",
    "!include IF result",
    "also IF !deliver",
    "instead IF !deliver|!write",
    "!write OR code",
    "!deliver|!write size IF code|in-reply",
    "somewhere !substitute",
    "taste layout-kind OR",
    "!adapt shape|extent",
    "template adapt",
    "shape taste|unfixed|loose",
    "taste !deliver",
    "!deliver|taste form OR",
    "suffices layout-kind",
    "size form|destination|in-reply|shape !deliver|!write|!substitute",
    "!deliver|!write IF medium|layout-kind|in-reply",
    "layout-kind IF !substitute",
    "whichever-fits OR !deliver|!substitute",
    "by-case one-of !deliver",
    "one-of !reply colon",
    "by-case !deliver shape",
    "loose !substitute adapt",
    "!adapt part by-case|size",
    "shape varying",
    "!substitute machine-form IF",
)
_PROSE_CUES = ("narrated result !deliver", "prose-form around-reply")
_Reading = tuple[DriftKind, bool]  # the kind of drift, and whether it is doubtful


def read_drift(passage: Passage) -> Iterator[Fact]:
    last: Block | None = None
    for statement in passage.having(*_CUES):
        block = statement.sentence.block
        if block is not last and (reading := _reading(statement, passage)):
            last = None if reading[1] else block  # one finding speaks for its paragraph
            yield _fact(statement.sentence, reading)
    for statement in passage.having(*_PROSE_CUES) if passage.count("machine-form") else ():
        if _asks_for_prose(statement):
            yield _fact(statement.sentence, ("prose", False))
    for sentence, sure in template_remarks(passage):
        yield _fact(sentence, ("omits", not sure))


def _fact(sentence: Sentence, reading: _Reading) -> Drifts:
    subject = shorten(sentence.text.strip("*_()[] "))
    return Drifts(
        at=sentence.at, block=sentence.block, kind=reading[0], subject=subject, doubtful=reading[1]
    )


def _reading(statement: Statement, passage: Passage) -> _Reading | None:
    if statement.has("selected", "flag") or any(t.text[:2] == "--" for t in statement.tokens):
        return None
    if _free_wording(statement):
        return "wording", False
    if _signs_off_without_result(statement, passage):
        return "scattered", False
    if _any_name_will_do(statement):
        return "place", False
    if drops_empty_parts(statement):
        return "omits", False
    if is_optional_item(statement, passage):
        return "omits", False
    if all_acceptable(statement):
        return "taste", False
    if (sure := declared_loose(statement)) is not None:
        return "taste", not sure
    for order in statement.clauses:
        if order.ordered and not order.negated:
            readings = (read(order, statement) for read in (_place, _omission, _taste))
            if reading := next(filter(None, readings), None) or _branch(order, statement, passage):
                return reading
    return None


def _branch(order: Clause, statement: Statement, passage: Passage) -> _Reading | None:
    if in_its_place(order, statement) or either_path(order, statement):
        return "branches", False
    sure = by_case(order, statement, passage) or by_size(order, statement)
    return None if sure is None else ("branches", not sure)


def _free_wording(statement: Statement) -> bool:
    if not statement.has("decision") or statement.has("the-user", "others"):
        return False
    if any(clause.negated and clause.ordered for clause in statement.clauses):
        return False
    samples = sum("quote" in token.tags for token in statement.tokens)
    return statement.has("own-words") or (statement.has("for-instance") and samples > 1)


def _signs_off_without_result(statement: Statement, passage: Passage) -> bool:
    if not statement.has("sign-off") or any(clause.negated for clause in statement.clauses[:1]):
        return False
    quoted = [token.text for token in statement.tokens if token.tags & {"quote", "code"}]
    if statement.has("points-back") or any(" above" in text for text in quoted):
        return statement.has("curt") or bool(quoted)
    earlier = [statement, *passage.neighbours(statement, 2, 0)]
    return statement.has("curt") and any(other.has("as-you-go") for other in earlier)


def _any_name_will_do(statement: Statement) -> bool:
    return statement.has("suffices") and "somewhere" in statement.tokens[0].tags


def _place(order: Clause, statement: Statement) -> _Reading | None:
    saves = order.says("save", "write", "store", "put", "export") and order.does("write")
    saves = saves or (order.says("drop") and order.says("into"))
    saves = saves or (order.says("pick", "choose") and order.says("file", "filename"))
    names_path = any("code" in token.tags and token.text[:1] != "." for token in order.tokens)
    if not saves or names_path or not statement.has("somewhere"):
        return None
    return "place", order.has("code")  # a file named by its kind is seldom the result


def _omission(order: Clause, statement: Statement) -> _Reading | None:
    sure = adds_extras(order, statement) or varies_sections(order, statement)
    return None if sure is None else ("omits", not sure)


def _taste(order: Clause, statement: Statement) -> _Reading | None:
    if statement.sentence.block.kind == "row":
        return None
    adapts_format = order.says("adapt") and order.says("format")
    if statement.has("audience") and not (of_result(statement) or adapts_format):
        return None
    for read in (adapts, to_taste, offers_forms, picks_by_case):
        if (sure := read(order, statement)) is not None:
            return "taste", not sure
    return None


def _asks_for_prose(statement: Statement) -> bool:
    """An order to put words for a reader into the reply, as opposed to into one of its fields."""
    clauses = statement.clauses
    if statement.has("code", "strict") or any(c.negated or c.conditions for c in clauses):
        return False
    if statement.has("around-reply") and statement.has("prose-form"):
        return not statement.has("destination", "lack", "part")
    order = statement.orders("deliver")
    is_narrated = statement.has("narrated") and not statement.has("machine-form")
    return is_narrated and order is not None and order.has("result")
