"""Orders to skip, guess or pass that name their trouble in passing, not in an "if" of its own."""

from ..clauses import Clause, Statement, tags_of
from .outcomes import Reading, ends_in_silence, makes_up

_RELATIVES = ("that", "which", "whose")
_CONSULTING = ("read", "fetch", "check", "test", "run", "verify", "validate", "scan")
_READING = ("read", "review", "analyze", "analyse", "check", "process", "scan", "use", "look")


def unconditional(statement: Statement) -> Reading | None:
    """ "Ignore any errors", "read it if it exists", "an empty diff counts as a pass"."""
    if _empty_is_success(statement) or _passes_unchecked(statement):
        return "pass", False
    for clause in statement.clauses:
        if clause.ordered and not clause.negated and (reading := _ordered(clause, statement)):
            return reading
    if _hides_errors(statement) or _failures_are_dropped(statement) or _shrugs_off(statement):
        return "skip", False
    if _gaps_are_guessed(statement):
        return "guess", False
    if statement.has("failure", "absence") and statement.has("code", "quote"):
        return ("report", False) if statement.has("result-verb") else None
    return None


def _passes_unchecked(statement: Statement) -> bool:
    """ "Auto-pass if there is no manifest"."""
    if not statement.has("auto-pass") or "auto-pass" not in statement.tokens[0].tags:
        return False
    cases = [clause for clause in statement.clauses if clause.marker == "IF"]
    return any(case.has("lack") and not case.has("faults") for case in cases)


def _shrugs_off(statement: Statement) -> bool:
    """ "Don't worry if the upload fails". A named message that is harmless is another matter."""
    is_named = statement.has("code", "quote")
    return statement.has("shrugged-off") and statement.has("failure") and not is_named


def _gaps_are_guessed(statement: Statement) -> bool:
    """ "Missing values should be estimated"."""
    return any(
        clause.does("guess")
        and clause.says("should", "can", "may")
        and not (clause.negated or clause.marker)
        and "absence" in tags_of(clause.actor[:2])
        for clause in statement.clauses
    )


def _hides_errors(statement: Statement) -> bool:
    """ "Never mention a failed lookup in the report"."""
    return any(
        clause.forbids("disclose")
        and clause.says("mention", "surface", "report")
        and "failure" in tags_of(clause.object[:3])
        and clause.has("marked")
        for clause in statement.clauses
    )


def _failures_are_dropped(statement: Statement) -> bool:
    """ "Unreadable rows are dropped", or "sources that are down are left out"."""
    if not statement.has("failure") or not statement.uses("skip") or statement.has("code"):
        return False
    opening = statement.clauses[0]
    words = [token.text for token in opening.tokens]
    is_relative = words[1:2] in (["that"], ["which"])
    is_order = opening.ordered or opening.action is opening.tokens[0]
    if opening.marker or (is_order and not is_relative):
        return False
    dropped = next(
        (i for i, t in enumerate(opening.tokens) if "skip" in t.does and t.form == "ed"), 0
    )
    is_passive = not {"is", "are"}.isdisjoint(words[max(dropped - 2, 0) : dropped])
    subject = [t for t in opening.tokens[: min(dropped, 4)] if t.text not in ("errors", "failures")]
    return is_passive and "failure" in tags_of(subject)


def _empty_is_success(statement: Statement) -> bool:
    if not statement.tokens or "empty-subject" not in statement.tokens[0].tags:
        return False
    clauses = statement.clauses
    verdicts = (c for c in clauses if c.says("is", "are", "counts", "means", "passes"))
    denied = any(clause.negated for clause in clauses)
    return not denied and any(clause.has("success") and not clause.marker for clause in verdicts)


def _ordered(order: Clause, statement: Statement) -> Reading | None:
    is_bare = order.action is not None and not order.action.form
    if is_bare and ends_in_silence(order) and order.does("stop"):
        return "stop", False
    if is_bare and order.does("skip") and (order.has("quietly") or _passes_over_failures(order)):
        return "skip", False
    if _fills_gaps(order) or _orders_a_guess(order, statement):
        return "guess", False
    if _reads_a_part(order, statement):
        return "skip", False
    if order.when("if-present") and order.does("load", "run", "derive", "check", "include"):
        return "skip", not _consults_if_there(order, statement)
    return None


def _passes_over_failures(order: Clause) -> bool:
    """ "Ignore any errors", or "skip the files that won't open"."""
    if order.says("ignore", "swallow", "suppress") and "failure" in tags_of(order.object[:3]):
        return not order.says("about", "for", "that") and not order.has("code", "quote")
    words = [token.text for token in order.object[:6]]
    relative = next((i for i, word in enumerate(words) if word in _RELATIVES), None)
    if relative is None:
        return order.says("any") and "failure" in tags_of(order.object[:2])
    what = order.object[relative : relative + 4]
    # What fails a test is filtered out on purpose.
    is_filtered = any(token.text in ("the", "this", "any", "these") for token in what[2:])
    return "failure" in tags_of(what) and not is_filtered


def _orders_a_guess(order: Clause, statement: Statement) -> bool:
    """ "Put in a plausible figure", or "count a missing amount as zero"."""
    if not order.does("fill", "substitute") or statement.uses("ask"):
        return False
    is_lacking = statement.has("absence") or any(c.marker == "WITHOUT" for c in statement.clauses)
    if order.says("treat") and statement.has("imputed") and is_lacking:
        return True
    return "best-guess" in tags_of(order.object[:4]) and not order.says("give", "provide")


def _fills_gaps(order: Clause) -> bool:
    near = tags_of(order.object[:4])
    if order.does("guess") and not order.says("assume"):
        if order.says("estimate"):  # an estimate that was asked for is known to be one
            return "absence" in near
        return bool(near & {"plausible", "absence"}) and not order.has("code")
    has_gaps = order.has("absence") or order.says("gaps", "blanks", "every", "gap")
    return order.says("fill") and has_gaps and makes_up(order)


def _reads_a_part(order: Clause, statement: Statement) -> bool:
    """ "If it is long, read the first 50 pages": the result then speaks for the whole."""
    if not order.action or order.action.text not in _READING:
        return False
    if "excerpt" not in tags_of(order.object[:3]) or statement.uses("ask", "retry"):
        return False
    opening = statement.clauses[0]
    is_case = order.when("oversized") or (opening is not order and opening.has("oversized"))
    return is_case and not any(c.says("then", "next", "until") for c in statement.clauses)


def _consults_if_there(order: Clause, statement: Statement) -> bool:
    """Evidence or a check is left out when it cannot be had. An optional file is another matter."""
    case = order.conditions[0]
    trails = 0 < case.tokens[0].start - order.tokens[-1].end < 4 and case.has("unequipped")
    is_opt_in = case.says("configured", "when", "where") and "verification" not in tags_of(
        order.object
    )
    has_other_way = statement.has("setting", "quote") or any(
        clause.says("otherwise", "else") or clause.link == "OR" for clause in statement.clauses
    )
    consults = order.action is not None and order.action.text in _CONSULTING
    return trails and consults and not (has_other_way or is_opt_in)
