"""Orders that cover less than the result will seem to: a sample, or a source that may be absent."""

from ..clauses import Clause, Statement, tags_of
from ..passage import Passage


def reads_a_part(order: Clause, statement: Statement) -> bool:
    """ "If it is long, read the first 50 pages": the result then speaks for the whole."""
    verb = order.action if order.ordered else order.tokens[0]
    if not verb or verb.tags.isdisjoint(("examining", "cutting")) or statement.uses("ask", "retry"):
        return False
    if "cutting" not in verb.tags and "excerpt" not in tags_of(order.object[:3]):
        return False
    opening = statement.clauses[0]
    is_case = order.when("oversized") or (
        opening is not order and not opening.ordered and opening.has("oversized")
    )
    return is_case and not any(c.says("then", "next", "until") for c in statement.clauses)


def source_condition(order: Clause) -> Clause | None:
    """The "if available" of "check the logs if available"."""
    if not order.conditions or not order.does("load", "run", "derive", "check", "include", "act"):
        return None
    case = order.conditions[0]
    is_denied = case.negated or case.has("lack", "denial", "failure")
    return case if case.has("if-present", "on-tap") and not is_denied else None


def loses_evidence(order: Clause, case: Clause, statement: Statement, passage: Passage) -> bool:
    """Evidence or a check is left out when it cannot be had. An optional file is another matter."""
    if not case.has("on-tap") or case.has("code", "helper") or statement.has("setting", "quote"):
        return False
    is_check = "verification" in tags_of(order.object) or order.says("test", "inspect", "validate")
    is_afterthought = case.tokens[0].start > order.tokens[0].start and case.says("if")
    is_opt_in = not is_check and (case.says("configured") or not is_afterthought)
    if is_opt_in or order.auxiliary or not _adjoins(order, case, statement):
        return False
    consults = "consulting" in tags_of(order.tokens[:2]) or (
        order.says("use")
        and case is statement.clauses[0]
        and "consulting" in tags_of(order.object[1:])
    )
    return consults and not _has_other_way(statement, passage)


def _adjoins(order: Clause, case: Clause, statement: Statement) -> bool:
    """In "run the tests (ask Sam if available)", the case is about something else."""
    clauses = statement.clauses
    if case.tokens[0].start < order.tokens[0].start:
        return case is clauses[0]
    between = clauses[clauses.index(order) + 1 : clauses.index(case)]
    is_plain = not any(clause.ordered or clause.auxiliary for clause in between)
    return is_plain and len(case.tokens) <= 4


def _has_other_way(statement: Statement, passage: Passage) -> bool:
    near = (statement, *passage.neighbours(statement, 0, 1))
    if any(other.has("failing-that") for other in near):
        return True
    return any(clause.link == "OR" and clause.ordered for clause in statement.clauses)
