"""What becomes of a run that meets trouble: it stops, skips, substitutes, guesses or passes."""

import re
from itertools import pairwise

from ..clauses import Clause, tags_of
from ..control import ends_run
from ..facts import Outcome

Reading = tuple[Outcome, bool]
"""An outcome, and whether it is doubtful that it harms the result."""

_BARE_PASS = re.compile(r"\W*(?:\w+\W+)?(?:pass(?:ed)?|ok|approved?|lgtm|success|clean)\W*")
_JUDGING = (
    *("treat", "consider", "count", "assume", "approve", "report", "mark", "pass", "call"),
    *("declare", "return", "reply", "deem", "regard", "verdict", "counts", "passes"),
)


def response_to(cases: list[Clause], responses: list[Clause]) -> Reading | None:
    """The outcome of "if it fails, ..." and its like."""
    orders = [clause for clause in responses if clause.ordered and not clause.negated]
    if any(order.does("ask") or order.has("ask-tool") for order in orders):
        return "ask", False
    if any(map(_checked_nothing, cases)) and any(map(_calls_it_success, responses)):
        return "pass", False
    if any(ends_run(o) or ends_in_silence(o) for o in orders) or any(map(_no_reply, responses)):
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


def ends_in_silence(order: Clause) -> bool:
    if order.has("mute"):
        return order.does("stop", "reply", "report") or order.says("stay", "remain")
    leaves = order.does("stop") and not order.says("fail", "error")
    return leaves and order.has("quietly") and len(order.object) <= 3


def _guess(cases: list[Clause], responses: list[Clause]) -> Reading | None:
    for order in responses:
        if order.orders("guess"):
            return "guess", _is_deduction(order, cases)
        if order.orders("substitute") and order.has("imputed") and not order.has("code"):
            return "guess", not cases[0].has("lack", "failure")
        if order.orders("fill") and makes_up(order):
            return "guess", cases[0].has("unclear") or not cases[0].has("lack", "failure")
    return None


def makes_up(order: Clause) -> bool:
    """ "A plausible figure" is made up. "Sensible defaults" and "best practice" are not."""
    stock = order.has("default", "code") or order.says("practice", "practices", "available", "tool")
    return (order.has("plausible") or (order.says("make") and order.says("up"))) and not stock


def _is_deduction(order: Clause, cases: list[Clause]) -> bool:
    """Working out what the caller meant, or a stated default, makes up no fact."""
    if not order.says("infer", "assume"):
        return False
    if order.says("infer") and any(t.text in ("from", "based", "what") for t in order.object[:1]):
        return True
    if order.says("assume") and cases[0].has("failure") and not cases[0].has("the-user", "faults"):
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
    for order, rest in pairwise(responses):
        goes_without = rest.marker == "WITHOUT" and rest.has("anaphor") and len(rest.tokens) == 2
        if failed and goes_without and order.orders("build", "deliver"):
            return "skip", False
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
        return "skip", _is_feature_gate(cases[0], orders[0]) or not any(map(_drops_work, orders))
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


def _is_feature_gate(case: Clause, order: Clause) -> bool:
    """A step that exists for the sake of one tool, on the hosts that offer it."""
    if order.has("verification") or case.says("installed", "configured"):
        return False
    is_host_tool = any("code" in token.tags and "_" in token.text for token in case.tokens)
    return is_host_tool or (len(case.tokens) == 2 and order.does("proceed"))


def _drops_work(order: Clause) -> bool:
    """Without a tool, a whole step or a check goes undone."""
    if order.does("proceed"):
        return not order.object or order.says("on", "anyway", "regardless", "next")
    return order.has("step", "verification", "anaphor") or order.says("the")
