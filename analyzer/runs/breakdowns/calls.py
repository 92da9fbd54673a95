"""Breakdowns of tool calls: errors, denials and blind retries."""

import re
from dataclasses import replace
from difflib import SequenceMatcher

from ...redact import quote
from .. import commands, same_work
from ..causes import causes, diagnose
from ..events import ToolCall, is_user
from ..tables import says
from .incident import Incident
from .timeline import Timeline, after, any_between, preceding

_CANCELLED_WITH_ANOTHER = re.compile(
    r"(?:<tool_use_error>)?(?:Sibling tool call errored|Cancelled: parallel)"
)
_ERROR_LINE = re.compile(
    r"(?im)^[\w./-]{1,60}: .*(?:no such|denied|invalid|not found)|^fatal:|no matches found: "
)
# The words of the command are at fault, so mending it may change any of them.
_SYNTAX_CAUSES = ("bad-option", "jq-syntax", "shell-syntax", "empty-glob", "git-no-revision")


def find(timeline: Timeline) -> list[Incident]:
    # A shell's start-up files print the same complaint before every command.
    background = frozenset(line for c in timeline.succeeded for line in c.output.splitlines()[:3])
    failures: dict[ToolCall, Incident] = {}
    for call in timeline.calls:
        if not (call.failed or call.outcome == "denied"):
            continue
        if reason := _why_harmless(call, timeline):
            call.harmless = reason
        elif call.failed:
            failures[call] = _error(call, background)
        elif call.kind not in ("ask", "plan") and not call.feedback:
            failures[call] = _denial(call)
    for call, incident in failures.items():
        _set_outcome(call, incident, timeline)
    return [*failures.values(), *_blind_retries(timeline, failures)]


def _why_harmless(call: ToolCall, timeline: Timeline) -> str:
    if call.outcome == "denied":
        steering = call.kind in ("ask", "plan") and call.denied_by == "person"
        return "steering: the user turned down a plan or question" if steering else ""
    if _CANCELLED_WITH_ANOTHER.match(call.output):
        return "cancelled because a parallel call failed"
    if call.output.startswith("[Request interrupted by user"):
        return "cut off by an interruption"
    if (probe := commands.answered_no(call)) and not _ERROR_LINE.search(call.output):
        return f"exit status {call.exit_code or 1} is how `{probe.program}` answers no"
    if reason := commands.why_benign(call):
        return reason
    if call.kind == "shell" and call.exit_code == 141:
        return "the reader of a pipe had seen enough"
    if call.kind == "shell" and re.fullmatch(r"false|exit \d+", call.subject):
        said = (preceding(timeline.requests, call), preceding(timeline.replies, call))
        if any(message and call.subject in message.text for message in said):
            return "the command was meant to fail"
    return ""


def _error(call: ToolCall, background: frozenset[str]) -> Incident:
    cause = diagnose(call.output, background)
    signature = cause.signature(commands.purposes(call))
    if cause.id == "guessed-path":
        signature += call.subject
    silent = f"exit status {call.exit_code}, no output" if call.exit_code else "failed, no output"
    incident = Incident(
        kind="error",
        step=call,
        symptom=cause.line or silent,
        cause=cause,
        signature=signature,
        certain=call.outcome == "error" and not commands.was_cut_short(call),
        call=call,
    )
    if call.kind == "skill":
        incident.kind = "skill-not-loaded"
    elif call.kind == "ask" and cause.id != "bad-tool-input":
        incident.kind, incident.cause = "unanswered-question", causes()["unanswered"]
        incident.symptom = quote(call.subject) or incident.symptom
        incident.support.append((call.result_position, cause.line))
    elif cause.id == "missing-file" and (folder := _changed_folder(call, cause.name)):
        text = f"The relative path `{cause.name}` was not found after `cd {quote(folder)}`."
        incident.cause = replace(cause, cause=text)
    return incident


def _changed_folder(call: ToolCall, path: str) -> str:
    if call.kind != "shell" or path.startswith(("/", "~")):
        return ""
    return commands.folder_at(call.subject, call.subject.find(path))


def _denial(call: ToolCall) -> Incident:
    if call.denied_by == "person":
        name = "declined"
    elif call.kind == "skill":
        name = "skill-denied"
    elif "allowed working director" in call.output:
        name = "denied-outside"
    else:
        name = "denied-escalation" if "escalated permissions" in call.output else "denied-by-policy"
    stated = call.output.removeprefix("Script error:").partition(" The tool use was rejected")[0]
    # A person refuses one edit; a policy refuses the tool.
    by_tool = call.denied_by == "policy" and call.kind not in ("shell", "skill")
    return Incident(
        kind="skill-not-loaded" if call.kind == "skill" else "denial",
        step=call,
        symptom=quote(stated) or f"denied: {quote(commands.describe(call))}",
        cause=causes()[name],
        signature=f"{call.denied_by} {call.tool if by_tool else commands.purposes(call)}",
        call=call,
    )


def _set_outcome(call: ToolCall, incident: Incident, timeline: Timeline) -> None:
    """Sets the incident's recovery, outcome and severity from what followed the failed call."""
    recovery = timeline.recovery(call)
    if not incident.cause.routine:
        incident.workaround = _changed_form(call, timeline, incident.cause.id)
    incident.recovery = recovery = incident.workaround or recovery
    if recovery:
        how = "worked in a changed form" if incident.workaround else "succeeded"
        incident.outcome = f"{how} at {recovery.result_position}"
        return
    excuses = (reply for reply in timeline.answers(call, 3) if says("explains", reply.text))
    if call.failed and (excuse := next(excuses, None)):
        incident.certain = False
        incident.outcome = f"the agent explained it at {excuse.position}"
        incident.support.append((excuse.position, excuse.text))
        return
    incident.outcome = "no later success is on record"
    moved_on = after(timeline.effects, call)
    if call.denied_by == "policy":
        pending = any(later.outcome == "pending" for later in after(timeline.calls, call))
        stuck = incident.kind == "skill-not-loaded" or not (moved_on or pending)
    elif call.kind == "skill":
        stuck = incident.cause.id != "skill-not-invocable"
    else:
        unreplaced = any(not timeline.got_past(name, call) for name in commands.activities(call))
        tried_out = commands.was_cut_short(call) or commands.is_experiment(call)
        mattered = commands.has_effect(call) and not tried_out
        stuck = call.failed and mattered and (unreplaced or not moved_on)
    if stuck or (incident.kind == "unanswered-question" and not moved_on):
        incident.severity = "blocks-task"


def _changed_form(call: ToolCall, timeline: Timeline, cause: str) -> ToolCall | None:
    """The similar command that worked soon after, if no edit came between."""
    if call.kind != "shell" or not call.failed:
        return None
    failed = _words(call)
    for later in after(timeline.succeeded, call, 6):
        if later.kind == "edit":
            break
        if later.kind != "shell" or later.position < call.result_position:
            continue
        worked = _words(later)
        if worked == failed:
            break
        same_job = commands.purposes(later) == commands.purposes(call)
        if cause not in _SYNTAX_CAUSES and same_work.differs(later, call):
            continue
        if same_job and SequenceMatcher(None, failed, worked, autojunk=False).ratio() >= 0.6:
            return later
        if (same_job or cause == "missing-program") and failed[1:] and failed[1:] == worked[1:]:
            return later
    return None


def _words(call: ToolCall) -> list[str]:
    parts = (p for p in commands.parsed(call.subject).calls if p.program not in ("cd", "echo"))
    # With its quotes, which are often all that a changed form changes.
    text = " ".join(call.subject[part.start : part.word_ends[-1]] for part in parts)
    return re.findall(r"[\w.-]+|\S", text)[:300]


def _blind_retries(timeline: Timeline, failures: dict[ToolCall, Incident]) -> list[Incident]:
    """An incident for each call that failed as before, with nothing changed in between."""
    retries: list[Incident] = []
    previous: dict[tuple[str, str, int], ToolCall] = {}
    repeats: set[ToolCall] = set()
    changes = [s for s in timeline.run.steps if is_user(s) or _may_change_things(s)]
    for call, incident in failures.items():
        key = (call.thread, call.tool, call.arguments_hash)
        earlier, previous[key] = previous.get(key), call
        if not (earlier and call.tool) or call.position < earlier.result_position:
            continue
        same = failures[earlier].signature == incident.signature
        if not same or any_between(changes, earlier, call) or not timeline.run.calls_recorded:
            continue
        repeats.add(call)
        # One more try is the right answer to a passing fault.
        if incident.cause.transient and earlier not in repeats:
            continue
        retry = Incident(
            kind="blind-retry",
            step=call,
            position=call.position,
            symptom=quote(commands.describe(call)),
            cause=causes()["blind-retry"],
            signature="blind-retry",
            call=call,
            outcome=f"it had failed at {earlier.result_position}, and failed the same way again",
        )
        retries.append(retry)
    return retries


def _may_change_things(step: object) -> bool:
    if not isinstance(step, ToolCall) or step.outcome != "ok":
        return False
    return step.kind in ("subagent", "ask") or "sleep" in step.subject or commands.has_effect(step)
