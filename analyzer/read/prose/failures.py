"""Reads what a skill says to do when something fails or is absent."""

from collections.abc import Iterator

from ..facts import Fact
from .clauses import Clause, Statement
from .control import ends_run
from .facts import Handles, Outcome
from .passage import Passage, shorten
from .tokens import content_words

_TROUBLE = ("failure", "absence", "lack", "unclear", "emptiness")


def read_failures(passage: Passage) -> Iterator[Fact]:
    for statement in passage.having(*_TROUBLE, "default", "quietly", "guess"):
        if handled := _handling(statement, passage):
            yield handled


def _handling(statement: Statement, passage: Passage) -> Handles | None:
    block = statement.sentence.block
    clauses = statement.clauses
    troubled = [c for c in clauses if c.when(*_TROUBLE)]
    cases = [case for clause in troubled for case in clause.conditions]
    if not troubled and block.children:  # the case is stated, and its handling listed below
        cases = [c for c in clauses if c.marker == "IF" and c.has(*_TROUBLE)]
        troubled = [c for s in passage.introduced_by(statement) for c in s.clauses] if cases else []
    outcome = _outcome(troubled, cases) or _unconditional_outcome(statement)
    if outcome is None:
        return None
    nearby = [statement, *passage.neighbours(statement, 0, 2), *passage.introduced_by(statement)]
    hushed = any(other.has("quietly") and not _forbids_silence(other) for other in nearby[:2])
    reported = outcome == "report" or any(map(_reports, nearby))
    case_tags = frozenset[str]().union(*(case.tags for case in cases)) if cases else statement.tags
    return Handles(
        at=statement.sentence.at,
        block=block,
        condition=next((c.condition for c in troubled if c.condition), None),
        outcome=outcome,
        subject=shorten(statement.sentence.text),
        words=content_words(statement.sentence.text),
        failure="failure" in case_tags,
        about_input=_is_about_input(statement, case_tags, passage),
        reported=reported or (outcome == "stop" and not hushed),
        hushed=hushed
        and not (
            reported
            and statement.has("quote", "code")
            and statement.uses("report")
            and statement.orders("report") is not None
        ),
        doubtful=outcome in ("skip", "substitute") and "failure" not in case_tags,
    )


def _outcome(clauses: list[Clause], cases: list[Clause]) -> Outcome | None:
    orders = [c for c in clauses if c.ordered and not c.negated]
    if any(c.does("ask") or c.has("ask-tool") for c in orders):
        return "ask"
    if any(map(ends_run, orders)):
        return "stop"
    if any(case.has("emptiness", "failure") for case in cases) and any(
        map(_calls_it_success, orders)
    ):
        return "pass"
    if any(c.does("guess") for c in orders):
        return "guess"
    if any(c.does("skip", "proceed") for c in orders):
        return "skip"
    if any(c.does("substitute") for c in orders):
        return "substitute"
    if any(c.does("report", "write") for c in orders) or any(
        c.has("code", "quote") and c.has("result") for c in clauses
    ):
        return "report"
    return None


def _calls_it_success(clause: Clause) -> bool:
    if not clause.has("success") or clause.has("lack"):
        return False
    return (
        clause.says("treat", "consider", "count", "assume", "approve", "report", "mark")
        and len(clause.tokens) <= 9
    )


def _unconditional_outcome(statement: Statement) -> Outcome | None:
    """Handling with no "if": a default, "ignore any errors", "a missing file ends the run"."""
    clauses = statement.clauses
    if (
        statement.has("emptiness")
        and statement.has("empty-subject")
        and any(
            c.has("success")
            and c.action
            and c.action.form == "ed"
            and c.auxiliary
            and not c.negated
            for c in clauses
        )
        and not any(c.negated for c in clauses)
    ):
        return "pass"
    for clause in clauses:
        if (
            clause.orders("skip")
            and clause.says("ignore", "swallow", "suppress")
            and clause.has("failure")
            and len(clause.object) <= 4
        ):
            return "skip"
        if (
            clause.orders("guess")
            and (clause.has("plausible") or statement.has("absence"))
            and not clause.says("infer")
        ):
            return "guess"
    if statement.has("default"):
        return "substitute"
    if (
        statement.has("failure", "absence")
        and statement.has("code", "quote")
        and statement.has("result-verb")
    ):
        return "report"
    return None


def _forbids_silence(statement: Statement) -> bool:
    return any(c.negated and c.says("silently", "quietly") for c in statement.clauses)


def _reports(statement: Statement) -> bool:
    return any(
        (
            clause.orders("report")
            or (clause.has("marked") and clause.marker != "IF" and not clause.has("failure"))
        )
        and not clause.negated
        and not clause.has("quietly")
        for clause in statement.clauses
    )


def _is_about_input(statement: Statement, case_tags: frozenset[str], passage: Passage) -> bool:
    if (
        "supplied" in case_tags
        or "argument" in statement.tags
        or "$ARGUMENTS" in statement.sentence.text
    ):
        return True
    block = statement.sentence.block
    previous = passage.document.blocks[max(block.index - 2, 0) : block.index + 1]
    return "inputs" in block.topics or any(
        "$ARGUMENTS" in other.text or "${input:" in other.text or "request" in other.text
        for other in previous
    )
