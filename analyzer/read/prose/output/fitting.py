"""Layouts that are fitted to the case at hand, and so differ from one case to the next.

Each reader returns None if it does not apply, else whether the result is surely what is meant.
"""

from ..clauses import Clause, Statement, tags_of
from .scope import acts_on, arranges, direct_object, heading_tags, of_result, under_output

_WHOLE = frozenset({"result", "write-up"})


def orders_a_fit(statement: Statement) -> bool | None:
    """ "Tailor the layout to the data", or "use this template, and adapt it"."""
    clauses = _asserted(statement)
    order = next(
        (c for c in clauses if c.ordered and c.action and "fitting" in c.action.tags), None
    )
    if order is None or (order.says("match") and not _matches_layout(order)):
        return None
    if acts_on(order, "page-shape") or (acts_on(order, "shape") and order.says("vary")):
        return True
    if acts_on(order, "shape", "extent"):
        return of_result(statement) or (
            acts_on(order, "extent") and order.says("to") and statement.has("size")
        )
    if order.says("to", "for") or order.has("by-case"):
        is_implied = not direct_object(order) and bool(heading_tags(statement) & {*_WHOLE, "shape"})
        if is_implied or _acts_on_whole(order):
            return True
    earlier = clauses[: clauses.index(order)][-3:]
    return any(c.orders("substitute") and acts_on(c, "template") for c in earlier) or None


def _matches_layout(order: Clause) -> bool:
    """ "Match the length to the reader", but not "match the template" or "match their format"."""
    has_basis = order.says("to") or "page-shape" in tags_of(order.tail[:1])
    return has_basis and not order.has("template")


def chooses_by_case(statement: Statement) -> bool | None:
    """ "Choose a format based on the files", or "structure it depending on the domain"."""
    if not statement.has("by-case") or statement.has("code"):
        return None
    for order in _asserted(statement):
        is_listed = not order.object and order is statement.clauses[-1]
        if order.orders("deliver", "offer") and (
            is_listed or "one-of" in tags_of(order.object[:1])
        ):
            return not order.does("offer")  # of a menu, the caller picks
        if order.orders("choose") and order.says("between", "from", "among"):
            return sum("form" in token.tags for token in statement.tokens) > 1 or None
        if order.orders("choose") and "one" in order.words and order.has("page-shape"):
            return True
        if order.orders("choose", "deliver", "substitute") and acts_on(order, "shape"):
            if not order.has("by-case") or order.has("template", "page-part"):
                return None
            return of_result(statement) or (order.does("choose") and order.says("format"))
        is_whole = _acts_on_whole(order) or "anaphor" in tags_of(order.object[:1])
        if arranges(order) and is_whole and order.has("hinges"):
            return True
    return None


def states_a_fit(statement: Statement) -> bool | None:
    """ "The report's length depends on the topic", or "a summary sized to the change"."""
    for clause in _asserted(statement):
        if clause.has("differing") and not clause.ordered:
            return of_result(statement)
        if clause.says("where"):  # "cases where the format varies" is a topic
            continue
        is_finite = bool(clause.auxiliary) or clause.says("depend", "depends")
        if clause.has("fitted"):
            subject = clause.tokens[: clause.find("fitted")]
        elif clause.has("hinges") and is_finite and not clause.ordered:
            subject = clause.tokens[: clause.find("hinges")]
        else:
            continue
        nouns = [token for token in subject if token.kind not in ("MODAL", "ADVERB")]
        if not nouns:
            return (under_output(statement) and clause.says("varies")) or None
        head = tags_of(nouns[:2] if any(t.text == "of" for t in nouns[1:3]) else nouns[-2:])
        if head & {"shape", "extent"} and nouns[-1].text != "sections":
            is_pair = statement.has("shape") and statement.has("extent")
            return of_result(statement) or "page-shape" in head or is_pair
        if nouns[-1].tags & _WHOLE and clause.has("fitted") and not clause.says("tailored", "vary"):
            return True
    return None


def mirrors_something(statement: Statement) -> bool | None:
    """ "Mirror the source's structure in your summary": each input gives another layout."""
    for clause in _asserted(statement):
        names_layout = clause.has("shape", "extent") or clause.says("style")
        if names_layout and clause.has("mirroring") and clause.has("model-at-hand"):
            return of_result(statement)
    return None


def _asserted(statement: Statement) -> list[Clause]:
    """The clauses that are neither denied, nor supposed, nor an aside."""
    return [c for c in statement.clauses if not (c.negated or c.marker or c.link == "OPEN")]


def _acts_on_whole(order: Clause) -> bool:
    return bool(tags_of(direct_object(order)[-1:]) & _WHOLE)
