"""The ways in which a sentence leaves a result's layout to the agent's taste.

Each reader returns None if it does not apply, else whether the result is surely what is meant.
"""

from itertools import pairwise

from ..clauses import Clause, Statement, tags_of
from ..tokens import Token
from .scope import arranges, of_result, under_output

_FORMS = frozenset({"form", "in-reply", "destination"})
_LAYOUT = frozenset({"shape", "extent", "form", "page-part", "illustration"})


def declared_loose(statement: Statement) -> bool | None:
    """ "There is no set format", or "the outline is only a starting point"."""
    tokens = statement.tokens
    if tokens[0].kind == "IF":
        return None
    for index, token in enumerate(tokens):
        if "unfixed" in token.tags and tags_of(tokens[index + 1 : index + 5]) & {"shape", "extent"}:
            is_aside = index > 0 and tokens[index - 1].kind == "OPEN"
            return not (is_aside or any(clause.marker == "IF" for clause in statement.clauses))
    for clause in statement.clauses:
        if clause.marker:
            continue
        if _is_said_loose(clause) or _need_not_be_followed(clause):
            return (
                of_result(statement)
                or clause.has("page-shape")
                or (clause.says("format") and not clause.negated)
            )
        if clause.has("loose") and clause.orders("substitute") and _is_then_changed(statement):
            return True
    return None


def _is_said_loose(clause: Clause) -> bool:
    is_denied = clause.negated and not clause.says("rigid", "fixed", "mandatory", "matter")
    if is_denied or not clause.has("loose"):
        return False
    subject = clause.tokens[: clause.find("loose")]
    is_linked = any(token.text in ("is", "are", "as", "keep") for token in subject)
    return (is_linked or clause.says("matter")) and "shape" in tags_of(subject[:5])


def _need_not_be_followed(clause: Clause) -> bool:
    """ "Don't follow the outline rigidly"."""
    is_denied = clause.negated or clause.says("needn't")
    return is_denied and clause.has("slavishly") and clause.has("shape")


def _is_then_changed(statement: Statement) -> bool:
    is_draft = statement.has("template") or any(
        t.text in ("this", "these") for t in statement.tokens[1:2]
    )
    return is_draft and any(c.does("adapt") and not c.negated for c in statement.clauses)


def to_taste(statement: Statement) -> bool | None:
    """ "In whichever format fits", or "use your judgment on how to organise it"."""
    for clause in statement.clauses:
        if clause.negated or clause.marker == "TIME" or clause.has("incoming", "others"):
            continue
        if clause.does("accept", "derive", "tell"):
            continue
        if clause.has("free-hand") and (sure := _frees_layout(clause, statement)) is not None:
            return sure
        if clause.has("any-shape") and clause.orders("deliver"):
            return True
        if clause.orders("deliver", "substitute", "adapt") and _names_fitting_shape(clause):
            is_format = clause.says("format") and of_result(statement)
            return is_format or clause.says("best", "most")
    return None


def _frees_layout(clause: Clause, statement: Statement) -> bool | None:
    """Whether the free hand that a clause gives is one over the layout."""
    if clause.says("feel") and clause.says("free"):
        changes = clause.has("fitting", "dropping", "adding")
        return (statement.has("part", "page-shape") or of_result(statement)) if changes else None
    if clause.has("shape") or (clause.has("arranging") and not clause.has("any-shape")):
        is_plain = clause.has("any-shape", "page-shape") or clause.says("format")
        return of_result(statement) or is_plain or arranges(clause)
    if "arranging" in statement.tokens[0].tags:  # "group them by day or by shop, as you see fit"
        return of_result(statement)
    return None


def _names_fitting_shape(clause: Clause) -> bool:
    """ "The right format", or "the layout that suits the data"."""
    words = clause.object[:9]
    shapes = [index for index, token in enumerate(words) if "shape" in token.tags]
    near = words[max(shapes[0] - 3, 0) : shapes[0] + 4] if shapes else []
    return "befitting" in tags_of(near) and not clause.says("template")


def grants_leeway(statement: Statement) -> bool | None:
    """ "A short recap may be added on top": words of leeway among words for a result's layout."""
    if not statement.has("leeway") or statement.has("incoming", "others", "person", "code"):
        return None
    opening = statement.clauses[0]
    if opening.forbids("adapt", "skip", "guess", "include", "change") or statement.has(
        "regardless"
    ):
        return None
    named = [t for t in statement.tokens if t.tags & _LAYOUT]
    layouts = len({token.text for token in named})
    is_named = statement.has("result", "write-up")
    is_shown = statement.orders("deliver", "show") is not None
    evidence = (
        min(layouts, 2)
        + is_shown
        + under_output(statement)
        + statement.has("page-shape", "page-part")
    )
    edits = statement.has("dropping", "fitting", "loosened") or statement.orders("include")
    is_edited = statement.has("page-part") and bool(edits)
    return (layouts > 0 and evidence + 2 * is_named + is_edited >= 3) or None


def offers_forms(statement: Statement) -> bool | None:
    """ "Present it as a table or a list", or "a memo or a slide is fine"."""
    if statement.has("incoming") or any(clause.negated for clause in statement.clauses[:1]):
        return None
    for before, after in pairwise(statement.clauses):
        if after.link != "OR" or after.marker or before.marker:
            continue
        first, second = _forms(before.tokens[-4:]), _forms(after.tokens[:7])
        if first and second and first != second:
            return _is_left_open(statement, before)
    return None


def form_for_each_case(statement: Statement) -> bool | None:
    """ "Use a table for many rows and prose elsewhere"."""
    cased = {
        token.text
        for token, after in pairwise(statement.tokens)
        if "form" in token.tags and (after.kind == "IF" or after.text in ("where", "elsewhere"))
    }
    opening = statement.clauses[0]
    is_order = opening.orders("substitute", "deliver") or opening.has("form")
    return (len(cased) > 1 and is_order and not statement.has("incoming", "code")) or None


def offers_list(statement: Statement) -> bool | None:
    """ "Output either:", and then a list."""
    order = statement.orders("reply")
    return (order is not None and [t.text for t in order.object] == ["either"]) or None


def _forms(tokens: list[Token]) -> set[str]:
    return {t.text for t in tokens if t.tags & _FORMS}


def _is_left_open(statement: Statement, first: Clause) -> bool | None:
    upto = statement.clauses[: statement.clauses.index(first) + 1]
    order = next((c for c in reversed(upto) if c.ordered and c.object and not _is_noun(c)), None)
    if order and (
        order.negated or not (order.does("deliver", "write", "substitute") or order.has("ends-as"))
    ):
        return None
    if statement.has("free-hand", "hinges", "suffices", "befitting"):
        return order is not None or statement.has("suffices", "result", "may-be")
    if order is None:
        return (statement.has("may-be") and of_result(statement)) or None
    return (order.does("deliver") and order.says("as", "either") and not order.has("code")) or None


def _is_noun(clause: Clause) -> bool:
    """In "a table, list or chart", "list" is no order."""
    return clause.action is not None and "form" in clause.action.tags
