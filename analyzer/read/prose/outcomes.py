"""What becomes of a run that meets trouble: it stops, skips, substitutes, guesses or passes."""

import re

from .clauses import Clause, Statement, tags_of
from .control import ends_run
from .facts import Outcome

Reading = tuple[Outcome, bool]
"""An outcome, and whether it is doubtful that it harms the result."""

_BARE_PASS = re.compile(r"\W*(?:\w+\W+)?(?:pass(?:ed)?|ok|approved?|lgtm|success|clean)\W*")
_JUDGING: tuple[str, ...] = (
    "treat",
    "consider",
    "count",
    "assume",
    "approve",
    "report",
    "mark",
    "pass",
    "call",
)
_JUDGING += ("declare", "return", "reply", "deem", "regard", "verdict", "counts", "passes")
_CONSULTING = ("read", "fetch", "check", "test", "run", "verify", "validate", "scan", "include")
_READING = ("read", "review", "analyze", "analyse", "check", "process", "scan", "use", "look")


def response_to(cases: list[Clause], responses: list[Clause]) -> Reading | None:
    """The outcome of "if it fails, ..." and its like."""
    orders = [clause for clause in responses if clause.ordered and not clause.negated]
    if any(order.does("ask") or order.has("ask-tool") for order in orders):
        return "ask", False
    if any(map(_checked_nothing, cases)) and any(map(_calls_it_success, responses)):
        return "pass", False
    if any(ends_run(o) or _ends_in_silence(o) for o in orders) or any(map(_no_reply, responses)):
        return "stop", False
    for read in (_guess, _stand_in, _skip):
        if reading := read(cases, responses):
            return reading
    if any(order.does("substitute") for order in orders):
        return "substitute", True
    if any(order.does("report", "write", "disclose") for order in orders):
        return "report", False
    return ("report", False) if any(map(_names_a_result, responses)) else None


def _names_a_result(clause: Clause) -> bool:
    """ "The reply is `none`", "set `error`", or a table cell that holds only the reply."""
    is_literal = clause.has("code", "quote")
    return is_literal and (
        clause.has("result", "marked", "failure") or clause.says("set") or len(clause.tokens) == 1
    )


def _checked_nothing(case: Clause) -> bool:
    """No diff or no tests means that nothing was checked. No mistakes means that all is well."""
    if case.has("faults"):
        return False
    return case.has("could-not", "nothing-checked") or case.says("absent", "missing")


def _calls_it_success(clause: Clause) -> bool:
    if clause.negated or clause.marker or clause.has("lack", "failure") or len(clause.tokens) > 9:
        return False
    last = clause.tokens[-1]
    if last.tags & {"code", "quote"}:
        is_reply = len(clause.tokens) == 1 or clause.says(*_JUDGING)
        return is_reply and _BARE_PASS.fullmatch(last.text) is not None
    opens_with_verb = clause.tokens[0].text in _JUDGING
    is_verdict = opens_with_verb or (
        bool(clause.actor) and not clause.ordered and _is_judged(clause)
    )
    return is_verdict and "success" in tags_of(clause.tokens[-2:] + clause.tokens[:1])


def _is_judged(clause: Clause) -> bool:
    """ "The check passes", or "that counts as a pass"."""
    return clause.says("verdict", "counts") or clause.tokens[-1].text == "passes"


def _no_reply(clause: Clause) -> bool:
    return clause.forbids("reply") and clause.has("mute") and not clause.object


def _ends_in_silence(order: Clause) -> bool:
    if order.has("mute"):
        return order.does("stop", "reply", "report") or order.says("stay", "remain")
    leaves = order.does("stop") and not order.says("fail", "error")
    return leaves and order.has("quietly") and len(order.object) <= 3


def _guess(cases: list[Clause], responses: list[Clause]) -> Reading | None:
    for order in responses:
        if order.orders("guess"):
            return "guess", _is_deduction(order, cases)
        if order.orders("fill") and _makes_up(order):
            return "guess", cases[0].has("unclear") or not cases[0].has("lack", "failure")
    return None


def _makes_up(order: Clause) -> bool:
    """ "A plausible figure" is made up. "Sensible defaults" and "best practice" are not."""
    stock = order.has("default", "code") or order.says("practice", "practices", "available", "tool")
    return (order.has("plausible") or (order.says("make") and order.says("up"))) and not stock


def _is_deduction(order: Clause, cases: list[Clause]) -> bool:
    """Working out what the caller meant, or a stated default, makes up no fact."""
    if not order.says("infer", "assume"):
        return False
    if order.has("plausible"):
        return cases[0].has("unclear")
    of_request = any(case.has("unclear", "code", "the-user", "supplied") for case in cases)
    return of_request or order.says("assume") or order.has("source", "conversation")


def _stand_in(cases: list[Clause], responses: list[Clause]) -> Reading | None:
    """Something older, smaller or more generic takes the place of what could not be had."""
    failed = any(case.has("failure") for case in cases)
    for clause in responses:
        is_made_up = clause.has("made-up") and clause.says("use", "generate", "substitute")
        is_lesser = is_made_up or (failed and clause.has("stand-in"))
        if (is_lesser and _takes(clause)) or (failed and clause.has("suffices")):
            return "substitute", False
    return None


def _takes(clause: Clause) -> bool:
    if not clause.ordered or clause.negated or clause.actor or clause.does("disclose", "retry"):
        return False
    return clause.does("substitute", "deliver", "build", "proceed") or clause.says("work", "review")


def _skip(cases: list[Clause], responses: list[Clause]) -> Reading | None:
    orders = [clause for clause in responses if clause.orders("skip", "proceed")]
    if not orders:
        return None
    if _has_remedy(orders[0], responses) or any(map(_is_routine, orders)):
        return "skip", True
    if any(case.has("unequipped") for case in cases):
        return "skip", not any(map(_drops_work, orders))
    if cases[0].says("missing", "absent") and orders[0].has("verification"):
        return "skip", False
    return "skip", not any(map(_broke, cases))


def _broke(case: Clause) -> bool:
    """A file that cannot be read is a breakdown. A point that cannot be proved is an answer."""
    if case.says("cannot", "can't", "couldn't", "could"):
        return case.has("access")
    return case.has("failure") and not case.says("no")


def _has_remedy(order: Clause, responses: list[Clause]) -> bool:
    """ "Fix it, then continue", or "skip it, and use the other instead"."""
    before = responses[: responses.index(order)]
    mends = any(clause.ordered and not clause.negated for clause in before)
    return mends or any(clause.says("instead") for clause in responses)


def _is_routine(order: Clause) -> bool:
    """ "Proceed to step 4" picks a route, and "you can skip it" gives leave."""
    jumps = order.says("to") and order.has("step") and not order.says("next", "skip")
    return jumps or order.says("only") or bool(order.actor)


def _drops_work(order: Clause) -> bool:
    """Without a tool, a whole step or a check goes undone."""
    if order.does("proceed"):
        return not order.object or order.says("on", "anyway", "regardless", "next")
    return order.has("step", "verification", "anaphor") or order.says("the")


def unconditional(statement: Statement) -> Reading | None:
    """ "Ignore any errors", "read it if it exists", "an empty diff counts as a pass"."""
    if _empty_is_success(statement):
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
    if opening.marker or opening.ordered or opening.action is opening.tokens[0]:
        return False
    words = [token.text for token in opening.tokens]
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
    if is_bare and _ends_in_silence(order) and order.does("stop"):
        return "stop", False
    if is_bare and order.does("skip") and (order.has("quietly") or _passes_over_failures(order)):
        return "skip", False
    if _fills_gaps(order):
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
    relative = next((i for i, word in enumerate(words) if word in ("that", "which")), None)
    if relative is None:
        return order.says("any") and "failure" in tags_of(order.object[:2])
    return "failure" in tags_of(order.object[relative : relative + 4])


def _fills_gaps(order: Clause) -> bool:
    near = tags_of(order.object[:4])
    if order.does("guess") and not order.says("assume"):
        if order.says("estimate"):  # an estimate that was asked for is known to be one
            return "absence" in near
        return bool(near & {"plausible", "absence"}) and not order.has("code")
    has_gaps = order.has("absence") or order.says("gaps", "blanks", "every", "gap")
    return order.says("fill") and has_gaps and _makes_up(order)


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
    is_opt_in = case.says("configured") and "verification" not in tags_of(order.object)
    has_other_way = statement.has("setting", "quote") or any(
        clause.says("otherwise", "else") or clause.link == "OR" for clause in statement.clauses
    )
    consults = order.action is not None and order.action.text in _CONSULTING
    return trails and consults and not (has_other_way or is_opt_in)
