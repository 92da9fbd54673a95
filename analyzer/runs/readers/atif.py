"""The Agent Trajectory Interchange Format: version 1 documents and version 2 JSONL."""

from collections.abc import Iterable

from ..events import ToolCall
from .messages import user_turn
from .recorder import Recorder
from .values import (
    Record,
    decoded,
    first_string,
    identifier,
    integer,
    mapping,
    mappings,
    string,
    text,
)

NAME = "atif"

_ERROR_FLAGS = ("is_error", "isError", "errored", "error", "tool_result_is_error")


def recognises(record: Record) -> bool:
    version = record.get("schema_version") or mapping(record.get("meta")).get("schema_version")
    headerless = record.get("type") == "event" and "trajectory_id" in record
    return string(version).startswith("ATIF-v") or headerless


def read(records: Iterable[Record], recorder: Recorder) -> None:
    subagents: set[str] = set()
    for record in records:
        if "steps" in record:
            _document(record, recorder)
            continue
        body = mapping(record.get("event")) or record
        trajectory, name = mapping(body.get("trajectory")), identifier(record.get("trajectory_id"))
        if trajectory.get("parent_trajectory_id"):
            subagents.add(name)
        recorder.thread = name if name in subagents else ""
        _step_v2(mapping(body.get("step")), recorder)
        if action := mapping(body.get("action")):
            _action(action, recorder)
        if trajectory.get("status") in ("failed", "max_steps", "context_limit"):
            recorder.signal("stopped", f"{trajectory['status']} {string(trajectory.get('error'))}")


def _document(root: Record, recorder: Recorder) -> None:
    if following := string(root.get("continued_trajectory_ref")):
        recorder.note(f"The run continues in {following}, which is read only if you name it.")
    callers: dict[str, int] = {}
    for recorder.position, step in enumerate(mappings(root.get("steps")), 1):
        _step_v1(step, recorder)
        for result in mappings(mapping(step.get("observation")).get("results")):
            for reference in mappings(result.get("subagent_trajectory_ref")):
                callers[first_string(reference, "trajectory_id", "session_id")] = recorder.position
    # A subagent's steps have no index of their own in this file: they take their caller's.
    waiting = [(child, recorder.position) for child in mappings(root.get("subagent_trajectories"))]
    for child, fallback in waiting:
        name = first_string(child, "trajectory_id", "session_id")
        recorder.thread, recorder.position = name or "subagent", callers.get(name, fallback)
        for step in mappings(child.get("steps")):
            _step_v1(step, recorder)
        waiting += [(c, recorder.position) for c in mappings(child.get("subagent_trajectories"))]


def _say(step: Record, content: object, recorder: Recorder) -> None:
    if step.get("source") == "user":
        user_turn([text(content)], recorder)
    elif step.get("source") == "agent":
        recorder.say("agent", text(content))


def _step_v1(step: Record, recorder: Recorder) -> None:
    if step.get("is_copied_context"):
        return
    _say(step, step.get("message"), recorder)
    calls = [
        recorder.call(call.get("tool_call_id"), call.get("function_name"), call.get("arguments"))
        for call in recorder.calls_under(step, "tool_calls")
    ]
    results = recorder.calls_under(decoded(step.get("observation")), "results")
    for index, result in enumerate(results):
        if result.get("source_call_id"):
            call = recorder.answered(result["source_call_id"])
        elif len(calls) == len(results):
            call = calls[index]
        else:
            call = recorder.unpaired()
        extra = mapping(result.get("extra")) or mapping(
            step.get("extra") if len(results) == 1 else None
        )
        _result_v1(call, text(result.get("content")), extra, recorder)


def _result_v1(call: ToolCall, output: str, extra: Record, recorder: Recorder) -> None:
    """Records a version 1 result, whose failure and exit code exporters put in `extra`."""
    extra = extra | mapping(extra.get("tool_result_metadata")) | mapping(extra.get("metadata"))
    flags = [bool(extra[key]) for key in _ERROR_FLAGS if key in extra]
    failed = True if extra.get("status") in ("error", "failed") else any(flags) if flags else None
    code = integer(extra.get("exit_code", extra.get("returncode")))
    if code is None:
        recorder.finish_unflagged(call, output, failed)
    else:
        recorder.finish(call, output, failed, code)


def _step_v2(step: Record, recorder: Recorder) -> None:
    if step.get("original_trajectory_id") or step.get("compaction"):
        return
    _say(step, step.get("content"), recorder)
    for action in mappings(step.get("actions")):
        _action(action, recorder)
    if step.get("stop_reason") == "cancelled":
        recorder.signal("interruption", "stop_reason: cancelled")
    elif error := string(step.get("error")):
        recorder.signal("api-error", error)


def _action(action: Record, recorder: Recorder) -> None:
    """Records an action, or adds a later record's result to it."""
    key = f"{recorder.thread}/{identifier(action.get('action_id'))}"
    call = recorder.find(key)
    if call is None and action.get("type") in ("internal", "system"):
        call = recorder.unpaired()
    call = call or recorder.call(key, action.get("name"), action.get("arguments"))
    approval, output = mapping(action.get("approval")), text(action.get("output"))
    call.prompted = call.prompted or approval.get("authority") == "user"
    if approval.get("decision") in ("rejected", "timeout"):
        by_person = call.prompted and approval["decision"] == "rejected"
        recorder.deny(call, "person" if by_person else "policy", output)
        call.feedback = string(approval.get("reason"))[:4000] if by_person else ""
    elif "output" in action or "errored" in action:
        shell = mapping(mapping(action.get("canonical")).get("shell_command"))
        failed = call.failed or bool(action.get("errored"))
        recorder.finish(call, output or call.output, failed, integer(shell.get("exit_code")))
