"""Results whose form or destination hangs on a circumstance that the caller does not choose.

Each reader returns None if it does not apply, else whether the result is surely what is meant.
"""

from itertools import pairwise

from ..clauses import Clause, Statement, tags_of
from .arms import WAYS, Arm, arms
from .scope import is_path, of_result, under_output

_LONGEST_OUTCOME = 22  # words; a longer run names forms in passing


def differs_by_case(statement: Statement, following: Statement | None) -> bool | None:
    """ "If there is a wiki, create a page; otherwise reply with a table"."""
    if any(order.orders("stop") and not order.object for order in statement.clauses):
        return None  # a loud exit, not another result
    found = [*arms(statement), next(arms(following))] if following else [*arms(statement)]
    for first, second in pairwise(found):
        if _are_rivals(first, second) and _hand_over(first, second, under_output(statement)):
            return "the-user" not in tags_of(first.case + second.case)
    return None


def _are_rivals(first: Arm, second: Arm) -> bool:
    """Two cases, each with a way that the other lacks."""
    if any(
        len(arm.outcome) > _LONGEST_OUTCOME or "answer-given" in tags_of(arm.case[:2])
        for arm in (first, second)
    ):
        return False
    is_cased = bool(second.case) and (bool(first.case) or second.is_other_case)
    return is_cased and bool(first.ways - second.ways) and bool(second.ways - first.ways)


def _hand_over(first: Arm, second: Arm, in_output: bool) -> bool:
    """Whether two arms speak of a result. Verbs, forms and a case of size each add evidence."""
    verbs, forms = first.delivers + second.delivers, first.names_form + second.names_form
    is_sized = "size" in tags_of(first.case + second.case)
    both_sized = all("size" in tags_of(arm.case) for arm in (first, second))
    return verbs + forms + is_sized + (in_output or both_sized) >= 3 or (
        verbs + forms == 2 and verbs > 0 and second.is_other_case
    )


def differs_by_size(statement: Statement) -> bool | None:
    """ "If it is long, save it to a file", or "short topics: reply in chat"."""
    for arm in arms(statement):
        if (
            "size" not in tags_of(arm.case)
            or not (arm.delivers or _is_enough(arm))
            or len(arm.outcome) > _LONGEST_OUTCOME
        ):
            continue
        tags = arm.tags
        if tags & {"in-reply", "fullness", "destination"}:
            return "machine-form" not in tags or of_result(statement)
        if tags & {"form", "shape"} and "template" not in tags:
            return of_result(statement) or any(t.text == "structure" for t in arm.outcome)
    return None


def _is_enough(arm: Arm) -> bool:
    """ "For a small change, one line is enough"."""
    is_stated = arm.case[0].kind == "IF" or arm.case[0].text == "for"
    return is_stated and bool(arm.tags & {"suffices", "is-enough"})


def replaces_result(statement: Statement) -> bool | None:
    """ "If it is a web page, return the link instead"."""
    for order in statement.clauses:
        if not order.conditions or order.when("failure", "code") or statement.uses("stop"):
            continue
        if statement.has("instead") and (_names_way(order) or _sheds_template(order, statement)):
            return True
        if order.ordered and order.says("switch") and "form" in tags_of(order.object[:3]):
            return of_result(statement) or order.when("size")
    return None


def _sheds_template(order: Clause, statement: Statement) -> bool:
    """ "…say so in one line instead of using the template"."""
    shed = any(c.marker == "INSTEAD" and c.has("page-shape", "fullness") for c in statement.clauses)
    return shed and order.ordered and order.has("handing")


def _names_way(order: Clause) -> bool:
    is_way = bool(tags_of(order.object[:6]) & WAYS) or _names_folder(order)
    return order.orders("deliver", "write") and not order.does("disclose") and is_way


def borrows_template(statement: Statement) -> bool | None:
    """ "If the repository has a template, follow it": the layout is then somebody else's."""
    for order in statement.clauses:
        if not order.orders("load", "substitute", "fill") or order.when("lack", "failure", "code"):
            continue
        is_found = order.when("template") and order.when("turns-up")
        if is_found and order.object and order.object[0].text in ("it", "its", "that"):
            return True
        if order.when("turns-up") and order.has("page-shape") and statement.has("instead"):
            return of_result(statement)
    return None


def either_path(statement: Statement) -> bool | None:
    """ "Save it as `docs/a.md` or `notes/a.md`", with nothing to say which."""
    order = statement.orders("write", "deliver")
    if order is None or order.conditions or order.says("access") or not _names_folder(order):
        return None
    after = statement.clauses[statement.clauses.index(order) + 1 :][:3]
    is_open = not any(c.marker or c.says("for") or c.link == "OPEN" for c in after)
    has_other = any(c.link == "OR" and not c.action and _names_folder(c) for c in after)
    return (is_open and has_other) or None


def either_place(statement: Statement) -> bool | None:
    """ "Print it in the chat, or write it to `out.md`", and "the whole plan (or a summary if…)"."""
    for first, second in pairwise(statement.clauses):
        if second.link != "OR" or first.negated or not first.does("deliver", "write", "show"):
            continue
        is_stored = second.has("destination") or any(map(is_path, second.object[:4]))
        is_shown = first.has("in-reply", "form") or first.says("print", "display")
        if second.does("write") and is_stored and is_shown and not first.conditions:
            return True
        if "fullness" in tags_of(second.tokens[:2]) and first.has("fullness"):
            return True
    return None


def _names_folder(clause: Clause) -> bool:
    return any(is_path(token) and "/" in token.text for token in clause.tokens)
