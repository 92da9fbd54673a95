"""Says how a review skill did, as far as the record shows."""

from collections.abc import Iterator, Sequence

from ..redact import quote
from . import commands
from .breakdowns.incident import Breakdowns
from .events import Message, SkillLoad, Step, ToolCall
from .result import Review
from .skills import short_name
from .tables import says


def reviews_of(found: Breakdowns, expected: Sequence[str]) -> Iterator[Review]:
    """`expected` names the skills that the audit was asked about."""
    run = found.run
    loaded = {short_name(load.name) for load in run.loads}
    tried = {
        c.subject: f"its call at {c.position} did not load it"
        for c in run.calls
        if c.kind == "skill"
    }
    for incident in found.incidents:
        if incident.cause.id == "skill-unknown":
            tried[incident.cause.name] = f"it was not found at {incident.position}"
    absent = {short_name(name): "the record shows no load of it" for name in expected}
    absent |= {short_name(name): detail for name, detail in tried.items()}
    for name, detail in absent.items():
        if says("review_skill", name) and name not in loaded:
            yield Review(skill=quote(name), path=run.path, status="never-ran", detail=detail)
    for load in [load for load in run.loads if says("review_skill", load.name)][:20]:
        if review := _judge(load, found):
            yield review


def _judge(load: SkillLoad, found: Breakdowns) -> Review | None:
    """None if the skill came to no verdict that the record shows."""
    review = Review(
        skill=quote(load.name),
        path=found.run.path,
        status="ran",
        detail="the record shows no miss, false alarm or ignored finding",
    )
    later = iter(found.run.steps[load.order + 1 :])
    for step in later:
        if says("review_objects", _report(step)):
            return review.model_copy(update=_after_objection(step, later))
        if says("review_passes", _report(step)):
            return review.model_copy(update=_after_approval(step, later, found))
    return None


def _report(step: Step) -> str:
    if isinstance(step, ToolCall) and step.kind == "subagent":
        return step.output
    return step.text if isinstance(step, Message) and step.role == "agent" else ""


def _after_objection(verdict: Step, later: Iterator[Step]) -> dict[str, str]:
    raised = f"it raised a fault at {verdict.position}"
    for step in later:
        if isinstance(step, Message) and says("false_alarm", step.text):
            return {"status": "false-alarm", "detail": f"{raised}, dismissed at {step.position}"}
        if isinstance(step, ToolCall) and step.kind in ("edit", "subagent"):
            break
        if isinstance(step, ToolCall) and commands.activities(step) - {
            "test",
            "lint",
            "build",
            "install",
        }:
            detail = f"{raised}, and the work was sent on at {step.position} with no edit between"
            return {"status": "ignored", "detail": detail}
    return {}


def _after_approval(verdict: Step, later: Iterator[Step], found: Breakdowns) -> dict[str, str]:
    faults = {
        incident.step
        for incident in found.incidents
        if incident.certain
        and (
            incident.cause.routine
            or (incident.kind == "correction" and incident.severity != "annoyance")
        )
    }
    for step in later:
        if step in faults:
            detail = (
                f"it passed the work at {verdict.position}, and a fault showed at {step.position}"
            )
            return {"status": "missed", "detail": f"{detail} with no edit between"}
        if isinstance(step, ToolCall) and step.kind == "edit":
            break
    return {}
