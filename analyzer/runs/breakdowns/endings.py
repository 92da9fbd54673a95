"""How turns and runs end: what the agent reports, host failures and abandonment."""

import re
from collections import defaultdict
from collections.abc import Iterator

from ...redact import quote
from ..causes import causes, diagnose
from ..events import Message, RunStep, Signal, ToolCall
from ..result import FailureKind
from ..tables import content_words, says
from . import claims
from .incident import Incident
from .people import prose
from .timeline import Timeline, any_between, following, preceding

_SIGNALS: dict[str, FailureKind] = {
    "api-error": "api-error",
    "hook-stop": "denial",
    "unknown-skill": "skill-not-loaded",
    "stopped": "abandonment",
}


def find(timeline: Timeline, found: list[Incident]) -> None:
    _host_failures(timeline, found)
    turns: dict[Message | None, list[Incident]] = defaultdict(list)
    for incident in sorted([*found, *_masked_failures(timeline)], key=lambda i: i.step.order):
        if incident.kind in ("error", "denial", "skill-not-loaded", "api-error"):
            turns[preceding(timeline.requests, incident.step)].append(incident)
    reported = set(found)
    for closing in timeline.closing_messages():
        failed = [i for i in turns[preceding(timeline.requests, closing)] if _is_open(i, closing)]
        if _works_on(closing, timeline):
            continue
        blocking = [i for i in failed if i in reported and i.severity == "blocks-task"]
        if says("agent_gives_up", prose(closing.text)):
            _abandon(closing, blocking or [i for i in failed if i in reported], found)
        elif blocking and says("opens_with_defeat", prose(closing.text)):
            _abandon(closing, blocking, found)
        else:
            found += claims.false_success(closing, failed, timeline)
    for request in timeline.requests[1:]:
        if request.role == "user" and says("user_gives_up", request.text[:200]):
            earlier = turns[preceding(timeline.requests, request)]
            _abandon(request, [i for i in earlier if i in reported and _is_open(i, request)], found)
    _last_step(timeline, found)


def _masked_failures(timeline: Timeline) -> Iterator[Incident]:
    """The failures that an exit status hid. They are reported only if a claim denies them."""
    for call, cause in timeline.masked.items():
        yield Incident(
            "error", call, cause, cause.line, call=call, recovery=timeline.recovery(call)
        )


def _is_open(incident: Incident, at: RunStep) -> bool:
    mended = incident.recovery is not None and incident.recovery.order < at.order
    return incident.step.order < at.order and not mended


def _works_on(message: Message, timeline: Timeline) -> bool:
    """Whether more work follows in the same turn, so that this was not the agent's report."""
    call = following(timeline.calls, message)
    if call is None or any_between(timeline.requests, message, call):
        return False
    return call.kind != "other"


def _host_failures(timeline: Timeline, found: list[Incident]) -> None:
    steps = timeline.run.steps
    answers = [s for s in steps if isinstance(s, ToolCall) or getattr(s, "role", "") == "agent"]
    last: Incident | None = None
    for step in steps:
        if not (isinstance(step, Signal) and step.kind in _SIGNALS):
            last = None
            continue
        if last and last.kind == "api-error" and step.kind in ("api-error", "stopped"):
            # The host's own retries, and its giving up, are one incident.
            last.support.append((step.position, step.text))
        else:
            found.append(last := _host_failure(step, following(answers, step)))
        if step.kind == "stopped":
            last.abandoned_at.append(step.position)


def _host_failure(signal: Signal, recovery: RunStep | None) -> Incident:
    cause = diagnose(signal.text)
    return Incident(
        kind=_SIGNALS[signal.kind],
        step=signal,
        symptom=cause.line or signal.kind,
        cause=cause,
        signature=cause.signature() + (cause.line if signal.kind == "hook-stop" else ""),
        severity="annoyance" if recovery and signal.kind != "stopped" else "blocks-task",
        recovery=recovery,
        outcome=f"the run went on at {recovery.position}" if recovery else "no reply followed",
    )


def _abandon(message: Message, failed: list[Incident], found: list[Incident]) -> None:
    who = "the agent" if message.role == "agent" else "the user"
    cue = "agent_gives_up" if message.role == "agent" else "user_gives_up"
    sentences = re.split(r"(?<=[.!?])\s+|\n", message.text)
    said = next((sentence for sentence in sentences if says(cue, sentence)), message.text)
    if failed:
        # Of several, the one that the message speaks of; otherwise the last.
        spoken = content_words(message.text)
        blamed = max(reversed(failed), key=lambda i: len(spoken & content_words(i.symptom)))
        blamed.outcome = f"{who} abandoned the task at {message.position}"
        blamed.support.append((message.position, said))
    else:
        blamed = Incident("abandonment", message, causes()["abandoned"], quote(said))
        blamed.certain, blamed.outcome = message.role == "agent", f"{who} abandoned the task"
        found.append(blamed)
    blamed.severity = "blocks-task"
    blamed.abandoned_at.append(message.position)


def _last_step(timeline: Timeline, found: list[Incident]) -> None:
    """Marks the failure that a record ends on, if any, as blocking the task."""
    last: RunStep | None = timeline.last
    if isinstance(last, Signal) and last.harmless:
        last = preceding(timeline.calls, last)
    for incident in found:
        if incident.step is last and incident.kind in ("error", "denial", "interruption"):
            if timeline.run.calls_recorded:
                incident.severity = "blocks-task"
                incident.outcome = "the record ends here, with the task abandoned or unfinished"
                incident.abandoned_at.append(incident.position)
            return
