"""Groups incidents into failures across runs, ranks them, and proposes remedies."""

from collections import Counter
from collections.abc import Sequence

from ..redact import quote, redact
from . import commands
from .breakdowns.incident import Incident
from .events import end_of
from .result import Evidence, Failure, Frequency, Impact, Remedy, RunSummary, SkillTie, Workaround
from .skill_text import short_name
from .tables import content_words, table

_FREQUENCY: dict[Frequency, int] = {"one-off": 1, "recurring": 2, "every-time": 3}
_IMPACT: dict[Impact, int] = {"annoyance": 1, "blocks-task": 2, "wrong-and-trusted": 3}
_WORDED_FREELY = ("correction", "unanswered-question")
_COMPARED = 200


def failures_of(incidents: Sequence[Incident], runs: Sequence[RunSummary]) -> list[Failure]:
    users = Counter(name for run in runs for name in set(map(short_name, run.skills)))
    return sorted((_failure(group, len(runs), users) for group in _groups(incidents)), key=_rank)


def _rank(failure: Failure) -> tuple[bool, int, bool, int]:
    weight = _FREQUENCY[failure.frequency] * _IMPACT[failure.severity]
    trusted = failure.severity == "wrong-and-trusted"
    return not trusted, -weight, not failure.certain, -failure.occurrences


def _groups(incidents: Sequence[Incident]) -> list[list[Incident]]:
    groups: dict[object, list[Incident]] = {}
    worded: list[tuple[str, frozenset[str]]] = []
    by_line: dict[tuple[str, int], object] = {}
    for incident in incidents:
        tie = incident.tie
        key: object = (incident.kind, incident.signature) if incident.signature else incident
        if incident.kind in _WORDED_FREELY and (said := content_words(incident.symptom)):
            # The wording varies, so two that share half of their words are one failure.
            alike = (
                other
                for other in worded[-_COMPARED:]
                if other[0] == incident.kind and 2 * len(said & other[1]) >= len(said | other[1])
            )
            if (key := next(alike, None)) is None:
                worded.append(key := (incident.kind, said))
        if incident.kind == "unanswered-question" and tie and tie.line:
            key = by_line.setdefault((short_name(tie.name), tie.line), key)
        groups.setdefault(key, []).append(incident)
    return list(groups.values())


def _failure(group: list[Incident], all_runs: int, users: Counter[str]) -> Failure:
    lead = max(group, key=lambda i: _IMPACT[i.severity])
    cause, tie = lead.cause, _common_tie(group)
    paths = {incident.path for incident in group}
    # A fault in a skill's line can only show in the runs that use the skill.
    exposed = users[short_name(tie.name)] if tie and tie.line else 0
    frequency: Frequency = "one-off" if len(group) == 1 else "recurring"
    if len(paths) > 1 and len(paths) in (all_runs, exposed):
        frequency = "every-time"
    workarounds = [found for incident in group if (found := _workaround(incident))]
    mended = all(incident.recovery for incident in group)
    repeated = len(group) > 1 and not (cause.routine and mended)
    in_skill = bool(tie and tie.line and (tie.predicted or workarounds) and not cause.routine)
    systemic = repeated or in_skill
    return Failure(
        kind=lead.kind,
        symptom=lead.symptom,
        cause=cause.cause,
        cause_id=cause.id,
        prevention=cause.rule if cause.known else None,
        layer="prompt" if in_skill else cause.layer,
        failure_class=cause.failure_class,
        frequency=frequency,
        severity=lead.severity,
        certain=any(incident.certain for incident in group),
        occurrences=len(group),
        runs=len(paths),
        systemic=systemic,
        remedy=_remedy(lead, tie, workarounds) if systemic else None,
        follow_up=table()["follow_up"][cause.failure_class],
        evidence=[item for incident in group for item in _evidence(incident)],
        context=quote(lead.request),
        skill=tie,
        workarounds=workarounds,
    )


def _common_tie(group: list[Incident]) -> SkillTie | None:
    """The tie that most incidents share, less the lines that some of them rule out."""
    ties = [incident.tie for incident in group if incident.tie]
    lined = [tie for tie in ties if tie.line]
    if not lined:
        return ties[0] if len(ties) == len(group) else None
    votes = Counter((tie.name, line) for tie in lined for line in (tie.line, *tie.other_lines))
    best = max(lined, key=lambda tie: votes[tie.name, tie.line])
    most = votes[best.name, best.line]
    others = [line for line in best.other_lines if votes[best.name, line] >= most]
    return best.model_copy(update={"other_lines": others})


def _evidence(incident: Incident) -> list[Evidence]:
    own = Evidence(
        path=incident.path,
        position=incident.position,
        quote=incident.symptom,
        command=quote(commands.describe(incident.call), 2000) if incident.call else "",
        outcome=incident.outcome,
        recovered_at=end_of(incident.recovery) if incident.recovery else None,
    )
    support = (
        Evidence(path=incident.path, position=position, quote=quote(said), role="support")
        for position, said in incident.support[:3]
    )
    return [own, *support]


def _workaround(incident: Incident) -> Workaround | None:
    failed, worked = incident.call, incident.workaround
    if not (failed and worked):
        return None
    return Workaround(
        path=incident.path,
        failed=redact(failed.subject),
        failed_position=failed.position,
        worked=redact(worked.subject),
        worked_position=worked.position,
    )


def _remedy(lead: Incident, tie: SkillTie | None, workarounds: list[Workaround]) -> Remedy:
    cause = lead.cause
    worked = ""
    if workarounds:
        first = workarounds[0]
        worked = f"{first.path}:{first.worked_position}"
        worked += f", `{quote(first.worked)}`" if len(first.worked) < 120 else ""
    if tie and tie.line and cause.remedy not in ("hook", "deletion"):
        # The finding knows the line, where the table of causes knows only the error.
        fix = tie.findings[0].fix if tie.findings else cause.rule
        text = f"Use the form that worked at {worked}." if worked else fix
        return Remedy(kind="skill-edit", text=f"At line {tie.line} of `{tie.name}`: {text}")
    if worked and not cause.routine:
        return Remedy(kind="memory-note", text=f"Record the form that worked at {worked}.")
    return Remedy(kind=cause.remedy, text=cause.rule)
