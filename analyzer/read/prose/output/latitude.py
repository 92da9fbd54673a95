"""The ways in which a sentence leaves a result's layout to the agent's taste.

Each reader returns None if it does not apply, else whether the result is surely what is meant.
"""

from itertools import pairwise

from ..clauses import Clause, Statement, tags_of

_OF_A_DOCUMENT = ("template", "layout", "sections", "headings", "outline", "presentation")
_ARRANGING = ("organize", "organise", "structure", "format", "present", "lay", "render")


def of_result(statement: Statement) -> bool:
    return "output" in statement.sentence.block.topics or statement.has("result")


def declared_loose(statement: Statement) -> bool | None:
    """ "There is no set format", or "the outline is only a starting point"."""
    if not statement.has("shape", "extent", "any-shape"):
        return None
    tokens = statement.tokens
    for index, token in enumerate(tokens):
        if "unfixed" in token.tags and tags_of(tokens[index + 2 : index + 4]) & {"shape", "extent"}:
            is_aside = index > 0 and tokens[index - 1].kind == "OPEN"
            return not (is_aside or any(clause.marker == "IF" for clause in statement.clauses))
    for clause in statement.clauses:
        if clause.says("feel") and clause.says("free") and clause.does("adapt", "skip", "include"):
            return statement.has("part") or of_result(statement)
        if clause.has("any-shape") and clause.has("taste") and not clause.has("supplied", "person"):
            is_input = clause.does("accept", "load") or clause.says("from")
            is_layout = clause.has("shape") or clause.does("deliver")
            return is_layout and not (clause.negated or is_input)
        is_subject = "shape" in tags_of(clause.tokens[:3]) and clause.says("is", "are")
        if is_subject and clause.has("loose") and not clause.marker:
            return of_result(statement) or clause.says("format", "columns", *_OF_A_DOCUMENT)
        if clause.has("varying") and "shape" in tags_of(clause.tokens[:2]) and not clause.marker:
            return of_result(statement)
        if clause.says("judgment", "judgement", "discretion") and _judges_layout(clause):
            return True
    return None


def all_acceptable(statement: Statement) -> bool:
    """ "A table or a list is fine"."""
    forms = {token.text for token in statement.tokens if "layout-kind" in token.tags}
    return statement.has("suffices") and len(forms) > 1 and not statement.has("supplied")


def _judges_layout(clause: Clause) -> bool:
    return clause.orders("substitute") and "shape" in tags_of(clause.object[2:5])


def adapts(order: Clause, statement: Statement) -> bool | None:
    """ "Tailor the layout to the data", or "use this template, and adapt it"."""
    if order.says("choose", "pick", "match"):
        return None
    if order.does("adapt"):
        near = order.object[:4]
        if order.link == "OPEN" or (near and near[0].text in ("to", "from", "for")):
            return None
        if "shape" in tags_of(near):
            return of_result(statement) or any(token.text in _OF_A_DOCUMENT for token in near)
        if order.says("scale") and order.says("each") and "part" in tags_of(near):
            return True
        if "extent" in tags_of(near):
            return of_result(statement)
    is_draft = order.has("loose") and order.says("this", "these")
    if order.orders("substitute") and (order.has("template") or is_draft):
        later = statement.clauses[statement.clauses.index(order) + 1 :]
        return True if any(c.does("adapt") and not c.negated for c in later[:3]) else None
    return None


def to_taste(order: Clause, statement: Statement) -> bool | None:
    """ "In whichever format fits", or "organise it however reads best"."""
    if not order.has("taste") or (order.says("suitable") and order.says("for")):
        return None
    if order.action and order.action.text in _ARRANGING and order.says("however", "fit", "way"):
        return True
    if not (order.does("deliver", "substitute", "adapt") and order.has("shape")):
        return None
    is_free = order.says("whatever", "whichever", "any") or order.says("best")
    if order.says("appropriate", "suitable") and not is_free:
        return of_result(statement)  # mostly picks among templates that are spelled out
    return of_result(statement) or is_free or order.says("format")


def picks_by_case(order: Clause, statement: Statement) -> bool | None:
    """ "Depending on the need, produce one of these", or "a memo or a deck, whichever suits"."""
    if statement.has("code"):
        return None
    if statement.has("whichever-fits") and any(c.link == "OR" for c in statement.clauses):
        if order.does("deliver"):
            return True
        return (
            True if order.says("use") and (of_result(statement) or statement.has("form")) else None
        )
    if order.does("reply") and [token.text for token in order.object] == ["either"]:
        return True
    if not statement.has("by-case"):
        return None
    if order.does("deliver") and "one-of" in tags_of(order.object[:1]):
        return True
    opening = [token.text for token in order.object[:3] if token.text not in ("the", "a", "an")]
    if order.says("choose", "pick") and order.has("by-case"):
        return True if opening[:1] == ["format"] or opening[:2] == ["output", "format"] else None
    arranges = order.action is not None and order.action.text in ("structure", "format")
    is_whole = opening[:1] == ["it"] or "result" in tags_of(order.object[:2])
    return True if arranges and is_whole and order.says("based on", "depending on") else None


def offers_forms(order: Clause, statement: Statement) -> bool | None:
    """ "Present it as a table or a list"."""
    if not order.does("deliver", "substitute") or not order.has("form", "in-reply"):
        return None
    kinds = {token.text for token in statement.tokens if "layout-kind" in token.tags}
    if len(kinds) > 1 and statement.has("taste") and any(c.link == "OR" for c in statement.clauses):
        return True
    if not order.does("deliver"):
        return None
    for first, second in pairwise(statement.clauses):
        if first is order and second.link == "OR" and not second.conditions:
            if not second.has("form", "narrated"):
                return None
            return order.says("as") or statement.has("taste")
    return None
