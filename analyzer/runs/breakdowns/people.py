"""Breakdowns between the agent and the person: corrections, interruptions, open questions."""

import re

from ...redact import quote
from .. import commands
from ..causes import causes
from ..events import Message, RunStep, Signal, ToolCall
from ..tables import says
from .incident import Incident
from .timeline import Timeline, any_between, following, preceding

_NOT_PROSE = re.compile(r"```.*?(?:```|\Z)|^>[^\n]*|https?://\S+", re.S | re.M)


def prose(text: str) -> str:
    """The text without code, quotations and links, which are not the speaker's words."""
    return _NOT_PROSE.sub("", text).replace("’", "'").strip()


def find(timeline: Timeline, found: list[Incident]) -> None:
    for message in timeline.requests:
        spoke_before = preceding(timeline.replies, message) or preceding(timeline.calls, message)
        if message.role == "user" and spoke_before:
            _correction(message, message.text, timeline, found)
    for call in timeline.calls:
        if call.feedback:
            _correction(call, call.feedback, timeline, found)
        _unanswered_call(call, timeline, found)
    by_step = {incident.step: incident for incident in found}
    for step in timeline.conversation:
        if isinstance(step, Signal) and step.kind == "interruption":
            _interruption(step, timeline, found, by_step)
    _closing_question(timeline, found)


def _correction(step: RunStep, said: str, timeline: Timeline, found: list[Incident]) -> None:
    sentences = re.split(r"(?<=[.!?]) ", " ".join(prose(said)[:500].split()))
    opening = " ".join(s for s in sentences if not says("not_about_the_agent", s))
    call = step if isinstance(step, ToolCall) else None
    reports_fault = says("reports_fault", opening)
    objects = reports_fault or says("objects", opening)
    challenged = objects or says("doubts", opening)
    answers = says("declines", opening) or _answers_question(step, timeline)
    redirects = says("redirects", opening) and not answers
    steering = bool(step.harmless)
    is_correction = objects or redirects or (call is not None and not steering)
    admission = _admission(step, timeline, challenged, is_correction or "?" in opening)
    if not admission and (steering or not is_correction):
        return
    step.harmless = ""
    incident = Incident(
        kind="correction",
        step=step,
        symptom=quote(said, 320),
        cause=causes()["disputed" if reports_fault else "preference"],
        call=call,
        certain=call is not None or objects,
    )
    if admission:
        incident.cause = causes()["invented" if says("invented", admission.text) else "admitted"]
        # Agreeing shows that the work had to be redone; owning up, that a falsehood had stood.
        owned = any(says(cue, admission.text[:400]) for cue in ("invented", "admits"))
        if owned:
            incident.severity = "wrong-and-trusted"
        elif not following(timeline.effects, step):
            incident.severity = "blocks-task"
        incident.certain = True
        incident.outcome = f"the agent admitted it at {admission.position}"
        incident.support.append((admission.position, admission.text.partition("\n\n")[0]))
    elif not call and (before := preceding(timeline.replies, step)):
        incident.support.append((before.position, before.text))
    found.append(incident)


def _answers_question(step: RunStep, timeline: Timeline) -> bool:
    before = preceding(timeline.conversation, step)
    return isinstance(before, Message) and before.role == "agent" and "?" in before.text[-300:]


def _admission(step: RunStep, timeline: Timeline, challenged: bool, pushed: bool) -> Message | None:
    """The reply in which the agent admits a mistake that the user has pointed out, if any."""
    for reply in timeline.answers(step, 3):
        opening = prose(reply.text)[:400]
        if (challenged or pushed) and (says("invented", opening) or says("admits", opening)):
            return reply
        if challenged and says("agrees", opening):
            return reply
    return None


def _interruption(
    signal: Signal, timeline: Timeline, found: list[Incident], by_step: dict[RunStep, Incident]
) -> None:
    call = preceding(timeline.calls, signal)
    if call and (
        any_between(timeline.requests, call, signal) or any_between(timeline.replies, call, signal)
    ):
        call = None
    if call and call.outcome == "denied":
        signal.harmless = f"part of the denial at {call.result_position}"
        incident = by_step.get(call)
    else:
        running = call if call and call.outcome != "ok" and call.kind == "shell" else None
        incident = Incident(
            kind="interruption",
            step=signal,
            symptom=quote(signal.text),
            cause=causes()["interrupted"],
            signature=f"interrupted {commands.purposes(running)}" if running else "",
            certain=False,
            call=running,
            outcome="the record does not show whether anything had gone wrong",
        )
        found.append(incident)
    then = following(timeline.requests, signal)
    if incident and then and not incident.support and preceding(timeline.requests, signal):
        if then in by_step and incident.kind == "interruption":
            found.pop()
            signal.harmless = f"part of the correction at {then.position}"
        else:
            incident.support.append((then.position, then.text))


def _unanswered_call(call: ToolCall, timeline: Timeline, found: list[Incident]) -> None:
    if call.kind not in ("ask", "plan"):
        return
    headless = timeline.run.headless
    refused = call.outcome == "denied" and call.denied_by == "policy"
    if not (refused or call.outcome == "unanswered" or (call.outcome == "pending" and headless)):
        return
    guessed = following(timeline.effects, call)
    if guessed and any_between(timeline.requests, call, guessed):
        guessed = None
    found.append(
        Incident(
            kind="unanswered-question",
            step=call,
            position=call.position,
            symptom=quote(call.subject) or call.tool,
            cause=causes()["unanswered"],
            signature="" if call.subject else call.tool,
            severity="annoyance" if headless is False or guessed else "blocks-task",
            certain=bool(headless or refused),
            outcome=f"the agent went on without an answer at {guessed.position}" if guessed else "",
            support=[(call.result_position, call.output)] if call.result_position else [],
        )
    )


def _closing_question(timeline: Timeline, found: list[Incident]) -> None:
    last = timeline.last
    if not (timeline.run.headless and isinstance(last, Message) and last.role == "agent"):
        return
    question = _question(last.text)
    if not question or says("courtesy", question):
        return
    if says("offer", question) and not says("go_ahead", question):
        # After finished work, or a long answer, an offer of more holds nothing up.
        delivered = timeline.effects or len(last.text) - len(question) > 400
        if delivered or says("success", last.text):
            return
    earlier = [i for i in found if i.kind == "unanswered-question"]
    if earlier and not any_between(timeline.effects, earlier[-1].step, last):
        earlier[-1].support.append((last.position, question))
        return
    found.append(
        Incident(
            kind="unanswered-question",
            step=last,
            symptom=quote(question),
            cause=causes()["unanswered"],
            severity="blocks-task",
            certain=not (timeline.effects and says("success", last.text)),
            outcome="the headless run ended on this question",
        )
    )


def _question(text: str) -> str:
    """The question that a message ends on. Options, or a short last word, may follow it."""
    lines = [line.strip() for line in prose(text).splitlines() if line.strip()]
    others = 0
    for line in reversed(lines[-15:]):
        if line.startswith(("#", "|")):
            break
        for sentence in reversed(re.split(r"(?<=[.!?])\s+", line)):
            if sentence.rstrip("*_) ").endswith(("?", "？")) or says("asks_for", sentence):
                return sentence
            others += not re.match(r"[-*•]|\(?\w[.)]", line)
            if others > 2:
                return ""
    return ""
