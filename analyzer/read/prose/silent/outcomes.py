"""What becomes of a run that meets trouble: it stops, skips, substitutes, guesses or passes."""

from ..clauses import Clause
from ..control import ends_run
from .guesses import guess_in
from .passes import passes_on_nothing
from .skips import skip_in
from .stand_ins import stand_in
from .troubles import Provision, Reading


def outcome_of(provision: Provision) -> Reading | None:
    """The outcome of "if it fails, ..." and its like."""
    responses = provision.responses
    orders = [clause for clause in responses if clause.ordered and not clause.negated]
    if any(order.does("ask") or order.has("ask-tool") for order in orders):
        return "ask", False
    if passes_on_nothing(provision):
        return "pass", False
    if any(ends_run(o) or ends_in_silence(o) for o in orders) or any(map(_no_reply, responses)):
        return "stop", False
    if reading := guess_in(provision) or stand_in(provision) or skip_in(provision):
        return reading
    if any(order.does("substitute") for order in orders):
        return "substitute", True
    if any(order.does("report", "write", "disclose") for order in orders):
        return "report", False
    return ("report", False) if any(map(_names_a_result, responses)) else None


def ends_in_silence(order: Clause) -> bool:
    if order.has("mute"):
        return order.does("stop", "reply", "report") or order.says("stay", "remain")
    leaves = order.does("stop") and not order.says("fail", "error")
    return leaves and order.has("quietly") and len(order.object) <= 3


def _no_reply(clause: Clause) -> bool:
    return clause.forbids("reply") and clause.has("mute") and not clause.object


def _names_a_result(clause: Clause) -> bool:
    """ "The reply is `none`", "set `error`", or a table cell that holds only the reply."""
    is_literal = clause.has("code", "quote")
    return is_literal and (
        clause.has("result", "marked", "failure") or clause.says("set") or len(clause.tokens) == 1
    )
