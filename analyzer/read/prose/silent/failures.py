"""Reads what a skill says to do when something fails or is absent."""

import re
from collections.abc import Iterator

from ...document import Role
from ...facts import Fact
from ..clauses import Statement, tags_of
from ..facts import Handles, Outcome
from ..lexicon import content_words
from ..passage import Passage, shorten
from .disclosure import hushes, orders_report, reports, reports_shortfalls
from .lapses import lapse_in, never_blocks
from .listings import read_listings
from .outcomes import outcome_of
from .troubles import TROUBLE, Provision, Reading, Trouble, continued, provision_in

_BROKEN = "failure|mishap"
_WANTING = "absence|gap"
_RESPONSES = "!stop|!guess|!skip|!proceed|!substitute|!report|deducing|moving-on|carrying-on"
_MAKESHIFTS = "stand-in|made-up|plausible|imputed|best-guess|survivors"
_CUES = (
    f"IF|UNLESS|WITHOUT {'|'.join(TROUBLE)} {_RESPONSES}|!write|{_MAKESHIFTS}",
    f"{_BROKEN}|absence IF colon|code|suffices",
    f"{_BROKEN}|{_WANTING}|emptiness colon {_RESPONSES}",
    f"lack findable colon {_RESPONSES}",
    f"{_BROKEN}|{_WANTING} !skip|!guess|!stop|deducing|shrugged-off|despite|{_MAKESHIFTS}",
    "failure|absence code result-verb",
    f"passed-over {_BROKEN} MODAL",
    f"troubling the-user {_BROKEN}",
    "adding-code code muffling",
    f"NOT holding-up {_BROKEN}|absence",
    "non-fatal !proceed|!skip",
    f"!disclose|!include NOT {_BROKEN}|shortfall marked|quietly|the-user",
    "supplied|argument lack !stop|!report|!guess",
    "quietly|mute !skip|!stop|!report",
    "empty-subject|nothing-checked success",
    "nothing-checked code colon",
    "if-present !load|!run|!derive|!check|!include",
    "IF on-tap consulting",
    "plausible !guess|!fill",
    f"{_BROKEN}|{_WANTING} MODAL plausible|deducing",
    f"guess {_WANTING} MODAL",
    "excerpt|cutting oversized",
    "best-guess !fill|!substitute",
    "imputed !substitute lack",
    "auto-pass IF lack",
    "giving-up survivors",
    f"IF {_BROKEN}|{_WANTING} WITHOUT|lesser",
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
    yield from read_listings(passage)
    if not any(fact.reported for fact in found):
        yield from _error_slot(passage)


def _goes_unreported(fact: Handles) -> bool:
    return fact.outcome in ("skip", "substitute", "guess") and not (fact.reported or fact.doubtful)


def _handling(statement: Statement, passage: Passage) -> Handles | None:
    provision = provision_in(statement, passage)
    reading = _reading(provision, statement, passage)
    if reading is None:
        return None
    outcome, doubtful = reading
    cases, responses = (provision.cases, provision.responses) if provision else ([], [])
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
        hushed=_is_hushed(nearby) and not _needs_no_mention(outcome, trouble, provision),
        doubtful=doubtful
        or statement.rambles
        or (outcome != "guess" and _is_optional(statement, passage)),
    )


def _reading(provision: Provision | None, statement: Statement, passage: Passage) -> Reading | None:
    """What the stated case leads to. Failing that, what the sentence lets slip in passing."""
    stated = outcome_of(provision) if provision else None
    if stated == ("skip", True) and never_blocks(statement):
        return "skip", False
    if reading := stated or lapse_in(statement, passage):
        return reading
    sequel = continued(provision, statement, passage) if provision else None
    return outcome_of(sequel) if sequel else None


def _is_optional(statement: Statement, passage: Passage) -> bool:
    """Nothing is lost with a step that the skill calls optional."""
    return any(
        other.has("opt-in", "options") or other.uses("offer")
        for other in (statement, *passage.neighbours(statement, 1, 0))
    )


def _needs_no_mention(
    outcome: Outcome, trouble: frozenset[str], provision: Provision | None
) -> bool:
    """A default, or a check that found no faults, is no news."""
    if outcome == "stop" or "failure" in trouble:
        return False
    if outcome != "substitute":
        return "faults" in trouble or trouble.isdisjoint(TROUBLE)
    if provision is None or provision.trouble is Trouble.BRANCH or "setting" in trouble:
        return True
    return any(clause.says("default") for clause in provision.responses)


def _is_hushed(nearby: list[Statement]) -> bool:
    if nearby[0].has("options") or nearby[0].uses("offer"):  # a shorter menu loses no work
        return False
    return any(map(hushes, nearby[:2])) and not any(map(orders_report, nearby))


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
