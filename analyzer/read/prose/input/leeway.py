"""Reads whether the sentence that names an input also lets the job do without it."""

from ..clauses import Clause, Statement
from ..phrases import MOST_CLAUSES

_FINDS_ANOTHER = ("derive", "guess", "build", "ask", "substitute")


def can_do_without(statement: Statement) -> bool:
    """ "The chart, if any", "the chart (default `north.png`)", "the chart, or else find one"."""
    if statement.has("default", "dispensable", "earlier-step"):
        return True
    return any(map(_is_other_source, statement.clauses[:MOST_CLAUSES]))


def _is_other_source(clause: Clause) -> bool:
    if clause.link != "OR":
        return False
    is_order = clause.action is clause.tokens[0] and bool(clause.object)
    return (
        clause.has("in-checkout")
        or clause.says("current")
        or (is_order and clause.does(*_FINDS_ANOTHER))
    )
