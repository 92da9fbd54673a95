"""Reads what a skill says to do when something fails or is absent."""

import re
from collections.abc import Iterator

from ...document import Role
from ...facts import Fact
from ..clauses import Clause, Statement, tags_of
from ..facts import Handles, Outcome
from ..lexicon import content_words
from ..passage import Passage, shorten
from .disclosure import hushes, orders_report, reports, reports_shortfalls
from .lapses import unconditional
from .outcomes import response_to

_TROUBLE = ("failure", "absence", "lack", "unclear", "emptiness")
_RESPONSES = "!stop|!guess|!skip|!proceed|!substitute|!report"
_CUES = (
    f"IF|UNLESS|WITHOUT failure|absence|unclear|emptiness|lack {_RESPONSES}|!write",
    "failure|absence IF colon|code|suffices",
    f"failure|absence|emptiness colon {_RESPONSES}",
    "!skip|!guess|!stop|shrugged-off failure|absence",
    "failure|absence code result-verb",
    "skip failure MODAL",
    "!disclose NOT failure marked",
    "supplied|argument lack !stop|!report|!guess",
    "quietly|mute !skip|!stop|!report",
    "empty-subject|nothing-checked success",
    "nothing-checked code colon",
    "if-present !load|!run|!derive|!check|!include",
    "plausible !guess|!fill",
    "guess absence MODAL",
    "made-up IF lack",
    "excerpt oversized",
    "best-guess !fill|!substitute",
    "imputed !substitute absence|lack",
    "auto-pass IF lack",
    "IF failure WITHOUT anaphor",
)
_ERROR_HINTS = ("rror", "ail", "ERR", "FAIL", "fatal", "reason", "stderr", "why", "cause")
_ERROR_SLOT = re.compile(
    r'"(?:errors?|failure|failed|fatal|cause)"|`error`|`[^`\n]{0,30}\b(?:ERR(?:OR)?|FAILED)\b'
    r"|(?:fail(?:ed)?|error)[:= ]{0,2}[`<(]|[<(](?:error|reason|stderr|why|cause)\b"
)


def read_failures(passage: Passage) -> Iterator[Fact]:
    found = [fact for s in passage.having(*_CUES) if (fact := _handling(s, passage))]
    quiet = [fact for fact in found if _goes_unreported(fact)]
    if quiet and reports_shortfalls(passage):
        for fact in quiet:
            fact.doubtful = True
    yield from found
    if not any(fact.reported for fact in found):
        yield from _error_slot(passage)


def _goes_unreported(fact: Handles) -> bool:
    return fact.outcome in ("skip", "substitute", "guess") and not (fact.reported or fact.doubtful)


def _handling(statement: Statement, passage: Passage) -> Handles | None:
    cases, responses = _cases_and_responses(statement, passage)
    reading = (response_to(cases, responses) if cases else None) or unconditional(statement)
    if reading is None:
        return None
    outcome, doubtful = reading
    trouble = tags_of([t for case in cases for t in case.tokens]) if cases else statement.tags
    nearby = [statement, *passage.neighbours(statement, 0, 2), *passage.introduced_by(statement)]
    return Handles(
        at=statement.sentence.at,
        block=statement.sentence.block,
        condition=next((clause.condition for clause in responses if clause.condition), None),
        outcome=outcome,
        subject=shorten(statement.sentence.text),
        words=content_words(statement.sentence.text),
        failure="failure" in trouble,
        reported=outcome in ("report", "stop") or any(map(reports, nearby)),
        hushed=_is_hushed(outcome, trouble, nearby),
        doubtful=doubtful or (outcome != "guess" and _is_optional(statement, passage)),
    )


def _is_optional(statement: Statement, passage: Passage) -> bool:
    """Nothing is lost with a step that the skill calls optional."""
    return any(
        other.has("opt-in", "options") or other.uses("offer")
        for other in (statement, *passage.neighbours(statement, 1, 0))
    )


def _is_hushed(outcome: Outcome, trouble: frozenset[str], nearby: list[Statement]) -> bool:
    """A default, or a check that found no faults, needs no mention in the first place."""
    if nearby[0].has("options") or nearby[0].uses("offer"):  # a shorter menu loses no work
        return False
    is_routine = outcome == "substitute" or "faults" in trouble or trouble.isdisjoint(_TROUBLE)
    if is_routine and outcome != "stop" and "failure" not in trouble:
        return False
    return any(map(hushes, nearby[:2])) and not any(map(orders_report, nearby))


def _cases_and_responses(
    statement: Statement, passage: Passage
) -> tuple[list[Clause], list[Clause]]:
    responses = [clause for clause in statement.clauses if clause.when(*_TROUBLE)]
    if responses:
        return [case for clause in responses for case in clause.conditions], responses
    # The case may be stated alone, with its handling listed below.
    cases = [c for c in statement.clauses if c.marker == "IF" and c.has(*_TROUBLE)]
    if not cases or statement.sentence.block.kind == "row":
        return cases, []
    return cases, [clause for below in passage.introduced_by(statement) for clause in below.clauses]


def _error_slot(passage: Passage) -> Iterator[Handles]:
    """A result with a place for an error says how the skill fails."""
    for block in passage.document.blocks:
        may_hold = "`" in block.text or block.kind == "code"
        may_hold = may_hold and any(hint in block.text for hint in _ERROR_HINTS)
        is_own = block.role in (Role.INSTRUCTION, Role.TEMPLATE) and block.language in ("", "json")
        if may_hold and is_own and (slot := _ERROR_SLOT.search(block.text)):
            at = block.at.part(*slot.span())
            yield Handles(
                at=at, block=block, outcome="report", subject=slot[0], failure=True, reported=True
            )
            return
