"""Says how a review skill did, as far as the record shows."""

from collections.abc import Iterator, Sequence

from ..redact import quote
from . import commands
from .breakdowns.incident import Incident
from .events import Message, Run, RunStep, ToolCall
from .result import Review, ReviewStatus
from .skill_text import short_name
from .tables import says

_STAYS_LOCAL = {"test", "lint", "build", "install"}
_Judgement = tuple[ReviewStatus, str]
_RAN: _Judgement = ("ran", "the record shows no miss, false alarm or ignored finding")


def reviews_of(run: Run, found: list[Incident], expected: Sequence[str]) -> Iterator[Review]:
    """A status for each review skill that the run loaded or tried, or that is `expected`."""
    loaded = {short_name(load.name) for load in run.loads}
    absent = {short_name(name): "the record shows no load of it" for name in expected}
    for call in run.calls:
        if call.kind == "skill":
            absent[short_name(call.subject)] = f"its call at {call.position} did not load it"
    for incident in found:
        if incident.cause.id == "skill-unknown":
            absent[short_name(incident.cause.name)] = f"it was not found at {incident.position}"
    for name, detail in absent.items():
        if says("review_skill", name) and name not in loaded:
            yield Review(skill=quote(name), path=run.path, status="never-ran", detail=detail)
    for load in [load for load in run.loads if says("review_skill", load.name)][:20]:
        if judged := _judge(iter(run.steps[load.order + 1 :]), found):
            yield Review(skill=quote(load.name), path=run.path, status=judged[0], detail=judged[1])


def _judge(later: Iterator[RunStep], found: list[Incident]) -> _Judgement | None:
    """The status of a review and its reason, or None if the record shows no verdict."""
    for step in later:
        if says("review_objects", _report(step)):
            return _after_objection(step, later)
        if says("review_passes", _report(step)):
            return _after_approval(step, later, found)
    return None


def _report(step: RunStep) -> str:
    if isinstance(step, ToolCall) and step.kind == "subagent":
        return step.output
    return step.text if isinstance(step, Message) and step.role == "agent" else ""


def _after_objection(verdict: RunStep, later: Iterator[RunStep]) -> _Judgement:
    raised = f"it raised a fault at {verdict.position}"
    for step in later:
        if isinstance(step, Message) and says("false_alarm", step.text):
            return "false-alarm", f"{raised}, dismissed at {step.position}"
        if isinstance(step, ToolCall) and step.kind in ("edit", "subagent"):
            break
        if isinstance(step, ToolCall) and commands.activities(step) - _STAYS_LOCAL:
            sent = f"the work was sent on at {step.position} with no edit between"
            return "ignored", f"{raised}, and {sent}"
    return _RAN


def _after_approval(
    verdict: RunStep, later: Iterator[RunStep], found: list[Incident]
) -> _Judgement:
    faults = {incident.step for incident in found if _shows_fault_in_work(incident)}
    for step in later:
        if step in faults:
            shown = f"a fault showed at {step.position} with no edit between"
            return "missed", f"it passed the work at {verdict.position}, and {shown}"
        if isinstance(step, ToolCall) and step.kind == "edit":
            break
    return _RAN


def _shows_fault_in_work(incident: Incident) -> bool:
    serious_correction = incident.kind == "correction" and incident.severity != "annoyance"
    return incident.certain and (incident.cause.routine or serious_correction)
