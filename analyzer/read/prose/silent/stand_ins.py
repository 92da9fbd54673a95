"""Something older, smaller or more generic takes the place of what could not be had."""

import re

from ..clauses import Clause, tags_of
from .troubles import Provision, Reading, Trouble, is_order

_FIGURE = re.compile(r"\$?[\d.]+[p%]?")


def stand_in(provision: Provision) -> Reading | None:
    """ "If the feed is down, use yesterday's". Another route to the same result is no loss."""
    trouble = provision.trouble
    is_cut_off = trouble in (Trouble.BREAKDOWN, Trouble.NO_TOOL)
    suffices = any(c.has("suffices") and not c.actor_is("anaphor") for c in provision.responses)
    if is_cut_off and suffices:
        return "substitute", False
    for order in filter(_takes, provision.responses):
        if order.has("made-up") and (order.does("substitute", "build") or is_cut_off):
            return "substitute", False
        if trouble is Trouble.BRANCH or order.has("step"):
            continue
        if _is_makeshift(order) or (is_cut_off and _settles_for_less(order)):
            return "substitute", not is_cut_off
    return None


def _takes(clause: Clause) -> bool:
    if not is_order(clause) or clause.does("retry") or clause.says("add"):
        return False
    if "carrying-on" in clause.tokens[0].tags or clause.tokens[0].text == "try":
        return True
    is_making = clause.does("substitute", "deliver", "build", "proceed", "fill", "load")
    return is_making and not (clause.actor or clause.does("disclose"))


def _is_makeshift(order: Clause) -> bool:
    if order.has("stand-in", "survivors"):
        return not order.says("api", "this")  # "the REST API", "the rest of this page"
    if order.has("same-result"):
        return False
    return _works_from_other_material(order) or _counts_as_empty(order)


def _works_from_other_material(order: Clause) -> bool:
    """ "Write the summary from the title"."""
    from_elsewhere = order.says("from", "against", "based") or order.tokens[0].text == "base"
    makes_result = order.does("deliver") or "carrying-on" in order.tokens[0].tags
    is_new_start = order.says("scratch", "template", "current")
    return makes_result and from_elsewhere and not (is_new_start or order.has("route", "code"))


def _counts_as_empty(order: Clause) -> bool:
    """ "Treat the region as having no servers"."""
    words = [token.text for token in order.tokens]
    if words[0] not in ("treat", "count") or "as" not in words:
        return False
    return "nil" in tags_of(order.tokens[words.index("as") :][:4])


def _settles_for_less(order: Clause) -> bool:
    """A part of the work, or a fixed value: "use 1.0", "default to UTC"."""
    is_short = order.does("substitute", "build") and 0 < len(order.object) <= 7
    if is_short and _FIGURE.fullmatch(order.object[-1].text):
        return True
    if order.has("code", "route", "same-result"):
        return False
    return order.has("lesser") or (is_short and order.has("defaulting"))
