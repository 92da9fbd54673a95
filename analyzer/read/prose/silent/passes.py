"""Having checked nothing counts as a pass."""

import re

from ..clauses import Clause, Statement, tags_of
from .troubles import Provision

_BARE_PASS = re.compile(r"\W*(?:\w+\W+)?(?:pass(?:ed)?|ok|approved?|lgtm|success|clean)\W*")


def passes_on_nothing(provision: Provision) -> bool:
    """ "If the diff is empty, treat it as approved"."""
    return any(map(_checked_nothing, provision.cases)) and any(
        map(_calls_it_success, provision.responses)
    )


def states_empty_pass(statement: Statement) -> bool:
    """ "An empty diff counts as a pass", or "auto-pass if there is no manifest"."""
    opening = tags_of(statement.tokens[:1])
    clauses = statement.clauses
    if "auto-pass" in opening:
        return any(c.marker == "IF" and c.has("lack") and not c.has("faults") for c in clauses)
    if "empty-subject" not in opening or any(clause.negated for clause in clauses):
        return False
    verdicts = (c for c in clauses if c.says("is", "are", "counts", "means", "passes"))
    return any(clause.has("success") and not clause.marker for clause in verdicts)


def _checked_nothing(case: Clause) -> bool:
    """No diff or no tests means that nothing was checked. No mistakes means that all is well."""
    if case.has("faults"):
        return False
    return case.has("could-not", "nothing-checked", "mishap") or case.says("absent", "missing")


def _calls_it_success(clause: Clause) -> bool:
    if clause.negated or clause.marker or clause.has("lack", "failure") or len(clause.tokens) > 9:
        return False
    first, last = clause.tokens[0], clause.tokens[-1]
    if last.tags & {"code", "quote"}:
        is_reply = first is last or clause.has("judging")
        return is_reply and _BARE_PASS.fullmatch(last.text) is not None
    is_judged = clause.says("verdict", "counts") or last.text == "passes"
    is_verdict = "judging" in first.tags or (
        is_judged and bool(clause.actor) and not clause.ordered
    )
    return is_verdict and "success" in tags_of([first, *clause.tokens[-2:]])
