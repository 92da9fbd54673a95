"""Orders to skip, guess or pass that name their trouble in passing, not in an "if" of its own."""

import re

from ..clauses import Clause, Statement, tags_of
from ..passage import Passage
from ..phrases import MOST_CLAUSES
from ..tokens import Token
from .coverage import loses_evidence, reads_a_part, source_condition
from .guesses import orders_a_guess
from .outcomes import ends_in_silence
from .passes import states_empty_pass
from .troubles import Reading, is_order

_MUFFLER = re.compile(
    r"^(?:set \+e|\|\| true|continue-on-error: true|-erroraction silentlycontinue)$"
    r"""|(?:on_bad_lines|errors)=["'](?:skip|ignore)"""
)
_RELATIVES = ("that", "which", "whose", "where", "you", "with")


def lapse_in(statement: Statement, passage: Passage) -> Reading | None:
    """ "Ignore any errors", "read it if it exists", "an empty diff counts as a pass"."""
    if states_empty_pass(statement):
        return "pass", False
    if orders_a_guess(statement):
        return "guess", False
    for order in filter(is_order, statement.clauses[:MOST_CLAUSES]):
        if reading := _ordered(order, statement, passage):
            return reading
    if (
        _shrugs_off(statement)
        or never_blocks(statement)
        or any(map(_lets_failure_go, statement.clauses))
    ):
        return "skip", False
    if statement.has("failure", "absence") and statement.has("code", "quote"):
        return ("report", False) if statement.has("result-verb") else None
    return None


def _ordered(order: Clause, statement: Statement, passage: Passage) -> Reading | None:
    is_bare = order.action is not None and not order.action.form
    if is_bare and ends_in_silence(order) and order.does("stop"):
        return "stop", False
    if is_bare and order.does("skip") and _skips_trouble(order, statement):
        return "skip", False
    if _fails_in_silence(order) or _makes_do(order, statement) or reads_a_part(order, statement):
        return "skip", False
    if case := source_condition(order):
        return "skip", not loses_evidence(order, case, statement, passage)
    return None


def _is_broken(tokens: list[Token]) -> bool:
    return not tags_of(tokens).isdisjoint(("failure", "mishap"))


def _skips_trouble(order: Clause, statement: Statement) -> bool:
    is_graceful = order.says("gracefully") and statement.has("absence", "failure")
    return is_graceful or order.has("quietly") or _passes_over_failures(order)


def _passes_over_failures(order: Clause) -> bool:
    """ "Ignore any errors", or "skip the files that won't open"."""
    if order.says("leave") and not order.says("out"):
        return False
    if order.says("ignore", "swallow", "suppress") and _is_broken(order.object[:3]):
        return not order.says("about", "for", "that") and not order.has("code", "quote")
    words = [token.text for token in order.object[:6]]
    relative = next((i for i, word in enumerate(words) if word in _RELATIVES), None)
    if relative is None:
        is_a_topic = order.says("handling", "paths", "messages", "cases")
        return _is_broken(order.object[:2]) and not (is_a_topic or order.has("faults", "code"))
    what = order.object[relative : relative + 4]
    # What fails a test is filtered out on purpose.
    is_filtered = any(token.text in ("the", "this", "any", "these") for token in what[2:])
    return _is_broken(what) and not is_filtered


def _fails_in_silence(order: Clause) -> bool:
    """ "Fail silently if the feed is down", or "start with `set +e`"."""
    words = [token.text for token in order.tokens]
    if words[:2] == ["fail", "silently"]:
        return order.link == "" and bool(order.conditions)
    return (
        order.ordered
        and not order.does("skip", "disclose", "derive", "check")
        and any("code" in token.tags and _MUFFLER.search(token.text) for token in order.object[:8])
        and order.has("adding-code")
    )


def _makes_do(order: Clause, statement: Statement) -> bool:
    """ "Retry twice, then give up on it and process the rest", or "carry on despite errors"."""
    if order.does("proceed") and order.has("despite") and _is_broken(order.tokens):
        return True
    went_wrong = statement.has("failure", "mishap", "giving-up")
    return (
        went_wrong
        and order.has("survivors")
        and not (order.does("disclose", "stop") or order.has("route"))
    )


def _shrugs_off(statement: Statement) -> bool:
    """ "Don't worry if the upload fails". A named message that is harmless is another matter."""
    is_named = statement.has("code", "quote")
    return statement.has("shrugged-off") and _is_broken(statement.tokens) and not is_named


def never_blocks(statement: Statement) -> bool:
    """ "A failed upload must not block the release", or "this is non-fatal: continue"."""
    if statement.has("non-fatal") and statement.orders("proceed", "skip"):
        return True
    return any(
        (clause.negated or clause.says("not", "never", "shouldn't"))
        and clause.has("holding-up")
        and not clause.marker
        and clause.has("failure", "absence")
        and (clause.ordered or clause.says("must", "should", "shouldn't", "mustn't"))
        for clause in statement.clauses
    )


def _lets_failure_go(clause: Clause) -> bool:
    return _hides_errors(clause) or _failures_are_dropped(clause)


def _hides_errors(clause: Clause) -> bool:
    """ "Never mention a failed lookup in the report"."""
    if clause.negated and clause.has("troubling") and clause.has("the-user"):
        return _is_broken(clause.tokens)
    if not clause.forbids("disclose", "include") or not clause.has("marked", "quietly", "the-user"):
        return False
    near = clause.object[:5]
    return (_is_broken(near) or "shortfall" in tags_of(near)) and not clause.says("as", "raw")


def _failures_are_dropped(clause: Clause) -> bool:
    """ "Unreadable rows are dropped", or "sources that are down are left out"."""
    tokens = clause.tokens
    dropped = next((i for i, t in enumerate(tokens) if "passed-over" in t.tags), 0)
    if not dropped or clause.marker or clause.link not in ("", "OR", "AND") or clause.has("code"):
        return False
    is_relative = tokens[1].text in _RELATIVES
    if clause.action is tokens[0] and not (is_relative or tokens[0].form):
        return False
    before = [token.text for token in tokens[max(dropped - 2, 0) : dropped]]
    is_passive = not {"is", "are", "be", "get"}.isdisjoint(before)
    is_denied = not {"not", "never", "cannot", "can't"}.isdisjoint(
        t.text for t in tokens[dropped - 3 : dropped]
    )
    return is_passive and not is_denied and _is_broken(tokens[: min(dropped, 7)])
