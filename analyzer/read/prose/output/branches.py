"""Results whose form or destination hangs on a circumstance that the caller does not choose.

Each reader returns None if it does not apply, else whether the result is surely what is meant.
"""

from ..clauses import Clause, Statement, tags_of
from ..passage import Passage
from .latitude import of_result


def by_size(order: Clause, statement: Statement) -> bool | None:
    """ "If it is long, save it to a file", or "Short topics: reply in chat"."""
    opening = statement.clauses[0]
    is_lead_in = opening.has("size") and len(opening.tokens) <= 4 and not opening.ordered
    if not (order.when("size") or (is_lead_in and opening is not order)):
        return None
    if order.does("deliver", "write") and order.has("destination", "in-reply"):
        return True
    if order.does("write") and any(
        c.orders("reply") and c.has("in-reply") for c in statement.clauses
    ):
        return True
    names_form = bool(tags_of(order.object) & {"form", "shape"}) or order.says("structure")
    if order.does("deliver", "write", "substitute") and names_form:
        return of_result(statement) or order.says("structure")
    return None


def by_case(order: Clause, statement: Statement, passage: Passage) -> bool | None:
    """ "If there is a wiki, create a page; otherwise write a file"."""
    if not (order.conditions and _way(order)):
        return None
    around = [statement, *passage.neighbours(statement, 0, 1)]
    if any(other.has("selected", "flag", "ask-tool", "unattended", "failure") for other in around):
        return None
    clauses = [clause for other in around for clause in other.clauses]
    ways = [_way(clause) for clause in clauses if _is_other_case(clause, order)]
    own = _way(order)
    if not any(way and way.isdisjoint(own) for way in ways):
        return None
    return not order.when("the-user")


def in_its_place(order: Clause, statement: Statement) -> bool:
    """ "If it is a web page, return the link instead"."""
    if not (
        order.conditions and (order.does("deliver", "write") or order.says("switch"))
    ) or order.when("failure", "code", "unattended"):
        return False
    if order.says("switch") and "machine-form" in tags_of(order.object[:2]):
        return of_result(statement)
    is_instead = order.says("instead") or any(c.says("instead of") for c in statement.clauses)
    names_way = "medium" in tags_of(order.object[:6]) or _path_in(order)
    return is_instead and names_way and not order.does("disclose") and not statement.uses("stop")


def either_path(order: Clause, statement: Statement) -> bool:
    """ "Save it as `docs/a.md` or `notes/a.md`", with nothing to say which."""
    if not order.does("write", "deliver", "include") or order.says("access") or order.conditions:
        return False
    after = statement.clauses[statement.clauses.index(order) + 1 :][:3]
    other = next((c for c in after if c.link == "OR" and not c.action), None)
    is_open = not any(c.marker or c.says("for") or c.link == "OPEN" for c in after)
    return other is not None and is_open and _path_in(order) and _path_in(other)


def _file_in(clause: Clause) -> bool:
    return clause.says("to") and any("code" in t.tags and "." in t.text for t in clause.object[:4])


def _path_in(clause: Clause) -> bool:
    return any("code" in t.tags and "/" in t.text[1:] and " " not in t.text for t in clause.tokens)


def _is_other_case(clause: Clause, order: Clause) -> bool:
    is_later = clause.at.start > order.at.start
    return is_later and bool(clause.conditions) and clause.conditions[0] not in order.conditions


def _way(clause: Clause) -> frozenset[str]:
    """The forms and places in which an order delivers something."""
    if clause.orders("write") and _file_in(clause):
        return frozenset({"file"})
    if clause.orders("reply", "show") and clause.says("print", "inline", "chat"):
        return frozenset({"reply"})
    if not clause.orders("deliver", "write", "build", "substitute"):
        return frozenset()
    kinds = {"layout-kind"} if clause.does("substitute") else {"layout-kind", "medium", "in-reply"}
    return frozenset(t.text.removesuffix("s") for t in clause.object[:8] if t.tags & kinds)
