"""Work is left out after trouble, and the run goes on."""

from itertools import pairwise

from ..clauses import Clause
from .troubles import Provision, Reading, Trouble, is_order


def skip_in(provision: Provision) -> Reading | None:
    """ "If the upload fails, carry on"."""
    trouble, responses = provision.trouble, provision.responses
    if trouble is not Trouble.BRANCH and _goes_without(responses):
        is_a_check = any(clause.has("verification") for clause in responses)
        return "skip", trouble is Trouble.GAP and not is_a_check
    orders = [clause for clause in responses if _moves_on(clause)]
    if not orders:
        return None
    if _has_remedy(orders[0], responses) or any(map(_is_routine, orders)):
        return "skip", True
    if trouble is Trouble.NO_TOOL:
        is_gate = _is_feature_gate(provision.cases[0], orders[0])
        return "skip", is_gate or not any(map(_drops_work, orders))
    if trouble is Trouble.GAP:
        # Most absences that a skill provides for are routine. A check left undone is not.
        is_filter = provision.trails or not provision.cases[0].marker
        return "skip", is_filter or not orders[0].has("verification")
    return "skip", trouble is Trouble.BRANCH


def _moves_on(clause: Clause) -> bool:
    if clause.orders("skip", "proceed") and not (clause.action and clause.action.form):
        return not clause.says("leave") or clause.says("out", "off", "blank", "empty")
    return clause.has("moving-on") and not clause.marker


def _goes_without(responses: list[Clause]) -> bool:
    """ "Build without it", or "proceed without the licence check"."""
    return any(
        is_order(order)
        and rest.marker == "WITHOUT"
        and len(rest.tokens) > 1
        and not rest.has("code")
        and not rest.tokens[1].text.endswith("ing")
        and (rest.has("anaphor", "them", "verification") or order.does("proceed"))
        for order, rest in pairwise(responses)
    )


def _has_remedy(order: Clause, responses: list[Clause]) -> bool:
    """ "Fix it, then continue", or "skip it, and use the other instead". A retry mends nothing."""
    before = responses[: responses.index(order)]
    mends = any(
        is_order(c) and not (c.does("retry", "wait", "build") or c.has("survivors")) for c in before
    )
    explains = any(c.actor and c.action and not c.ordered and c.link == "COMMA" for c in before)
    return (
        mends
        or explains
        or any(clause.says("instead", "message") or clause.has("marked") for clause in responses)
    )


def _is_routine(order: Clause) -> bool:
    """ "Proceed to step 4" picks a route, and "you can skip it" gives leave."""
    jumps = order.says("to") and order.has("step") and not order.says("next", "anyway")
    jumps &= not order.says("skip") or order.says("ahead")
    gives_leave = bool(order.actor) and order.ordered
    is_status = order.text == "SKIP" and order.link == "COMMA"
    return (
        jumps or gives_leave or is_status or order.has("as-usual") or order.tokens[0].text == "only"
    )


def _is_feature_gate(case: Clause, order: Clause) -> bool:
    """A step that exists for the sake of one tool, on the hosts that offer it."""
    if order.has("verification") or case.says("installed", "configured"):
        return False
    is_host_tool = any("code" in token.tags and "_" in token.text for token in case.tokens)
    return is_host_tool or (len(case.tokens) == 2 and order.does("proceed"))


def _drops_work(order: Clause) -> bool:
    """Without a tool, a whole step or a check goes undone."""
    return not order.has("route", "code") or order.does("skip")
