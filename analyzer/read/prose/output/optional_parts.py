"""Parts of a result that are there on some runs only.

Each reader returns None if it does not apply, else whether the result is surely what is meant.
"""

from ...wordlists import NO_TAGS
from ..clauses import Clause, Statement, tags_of
from .scope import acts_on, direct_object, of_result, under_output


def drops_parts(statement: Statement) -> bool | None:
    """ "Omit empty sections", or "headings with nothing under them are left out"."""
    for index, clause in enumerate(statement.clauses):
        parts = _dropped(clause)
        if parts and clause.object and clause.object[0].text in ("it", "them"):
            parts = NO_TAGS.union(*(case.tags for case in clause.conditions)) & {
                "part",
                "page-part",
            }
        if index and clause.marker == "WITHOUT" and clause.has("dropping"):
            parts = tags_of(statement.clauses[index - 1].tokens[:3])  # "rows without data are cut"
        if not parts & {"part", "small-part"}:
            continue
        is_empty = statement.has("irrelevant")
        is_cased = bool(clause.conditions) or (clause.says("for") and clause.has("size"))
        if not (is_empty or is_cased) or clause.when("failure") or clause.has("code"):
            continue
        if clause.says("skip", "ignore") and clause.says("this", "step"):
            return None  # a section of the skill itself
        if "page-part" in parts:
            return (
                not clause.says("skip", "ignore")
                or statement.has("has-nothing")
                or under_output(statement)
            )
        if "part" in parts and (is_empty or under_output(statement)):
            return of_result(statement) or (
                statement.has("has-nothing") and not clause.says("skip")
            )
        return of_result(statement) and statement.has("has-nothing")
    return None


def _dropped(clause: Clause) -> frozenset[str]:
    """The tags of what a clause takes out of a result."""
    action = clause.action
    if action is None and "dropping" in clause.tokens[0].tags:  # a verb such as "hide"
        return tags_of(clause.tokens[1:5])
    if action is None or (clause.marker and not clause.ordered):
        return frozenset()
    if clause.forbids("include", "show", "deliver") and clause.has("has-nothing"):
        return tags_of(clause.object[:3])
    if (
        clause.negated
        or "dropping" not in action.tags
        or (action.text == "leave" and not clause.says("off", "out"))
    ):
        return frozenset()
    if clause.ordered and not action.form:
        return tags_of(direct_object(clause) or clause.object[:1])
    return tags_of(clause.actor[:3]) if clause.auxiliary else frozenset()


def keeps_what_applies(statement: Statement) -> bool | None:
    """ "Include only the headings that have items", or "not every section applies"."""
    for clause in statement.clauses:
        if clause.has("not-every") and clause.has("page-part") and not clause.ordered:
            return statement.has("applying")
        keeps = clause.orders("include", "show", "deliver", "fill") or clause.says("keep")
        if (
            keeps
            and clause.says("only")
            and (clause.has("irrelevant") or clause.says("that", "with"))
            and not clause.negated
        ):
            if acts_on(clause, "page-part") or (clause.says("those") and statement.has("part")):
                return True
            if (
                clause.does("deliver")
                and statement.has("applying")
                and clause.says("what", "what's")
            ):
                return True
            if acts_on(clause, "part"):
                return of_result(statement) or clause.does("reply")
    return None


def adds_parts(statement: Statement) -> bool | None:
    """ "If there are refunds, add a section on them", or "include a map when helpful"."""
    for order in statement.clauses:
        if not order.ordered or order.negated or (order.action and order.action.form):
            continue
        if order.has("to-taste") and order.says("include", "add") and acts_on(order, "form"):
            return True
        if not order.conditions or order.link == "OPEN" or order.when("failure", "lack"):
            continue
        adds = order.does("include", "show") or order.says(
            "append", "insert", "prepend", "use", "mention"
        )
        if adds and (sure := _is_extra(order, statement)) is not None:
            return sure
    return None


def adds_second_result(statement: Statement) -> bool | None:
    """ "When there are several shops, also produce a total"."""
    for order in statement.clauses:
        if order.says("also") and order.says("produce", "output", "present", "return"):
            is_own = not (order.has("code") or order.when("the-user", "failure", "lack"))
            return (order.orders("deliver") and bool(order.conditions) and is_own) or None
    return None


def _is_extra(order: Clause, statement: Statement) -> bool | None:
    only = order.says("only") or any(c.says("only if", "only when") for c in order.conditions)
    if acts_on(order, "page-part") and not order.says("labels", "names", "numbers"):
        is_new = order.says("a", "an", "optional") and not order.says("use")
        return only or (is_new and (of_result(statement) or not _names_code(order)))
    if order.says("use"):
        return None
    if only and (
        order.has("result", "write-up")
        or (acts_on(order, "illustration", "form") and order.says("a", "an"))
    ):
        return True
    if acts_on(order, "part", "small-part") and only:
        return of_result(statement) or order.says("this")
    if order.when("to-taste") and order.says("include", "add"):
        return of_result(statement) or acts_on(order, "form", "illustration")
    if (
        acts_on(order, "illustration", "form")
        and order.has("result", "write-up")
        and order.says("a", "an")
    ):
        return True
    if under_output(statement) and order.when("helpful", "to-taste"):
        return acts_on(order, "form", "part", "illustration")
    return None


def _names_code(order: Clause) -> bool:
    """Whether it has code other than a Markdown heading."""
    return any("code" in token.tags and token.text[:1] != "#" for token in order.object[:4])


def is_optional_item(statement: Statement, leading: Statement | None) -> bool:
    """An entry such as "a chart, if it helps" in the list of what the result holds."""
    if not statement.sentence.block.marker or any(c.ordered for c in statement.clauses):
        return False
    announced = leading is not None and leading.orders("deliver", "include") is not None
    if not (announced or under_output(statement)):
        return False
    first, *rest = statement.clauses
    is_hedged = any(c.marker == "IF" or c.words == {"optional"} for c in rest[:1])
    return statement.has("to-taste") or (first.has("page-part") and is_hedged)
