"""The Agent Trajectory Interchange Format: version 1 documents and version 2 JSONL."""

from collections.abc import Iterable

from .messages import user_turn
from .record import Record
from .recorder import Recorder

NAME = "atif"


def recognises(record: Record) -> bool:
    version = record.string("schema_version") or record.child("meta").string("schema_version")
    headerless = record.get("type") == "event" and "trajectory_id" in record
    return version.startswith("ATIF-v") or headerless


def read(records: Iterable[Record], recorder: Recorder) -> None:
    subagents: set[str] = set()
    for record in records:
        if "steps" in record:
            _document(record, recorder)
            continue
        body = record.child("event") or record
        trajectory, name = body.child("trajectory"), record.string("trajectory_id")
        if trajectory.get("parent_trajectory_id"):
            subagents.add(name)
        recorder.thread = name if name in subagents else ""
        _step_v2(body.child("step"), recorder)
        if action := body.child("action"):
            _action(action, recorder)
        if trajectory.get("status") in ("failed", "max_steps", "context_limit"):
            recorder.signal("stopped", f"{trajectory['status']} {trajectory.string('error')}")


def _document(root: Record, recorder: Recorder) -> None:
    if following := root.string("continued_trajectory_ref"):
        recorder.note(f"The run continues in {following}, which is read only if you name it.")
    callers: dict[str, int] = {}
    for recorder.position, step in enumerate(root.children("steps"), 1):
        _step_v1(step, recorder)
        for result in _results(step):
            for reference in result.blocks("subagent_trajectory_ref"):
                callers[reference.string("trajectory_id", "session_id")] = recorder.position
    # A subagent's steps have no index of their own in this file: they take their caller's.
    waiting = [(child, recorder.position) for child in root.children("subagent_trajectories")]
    for child, fallback in waiting:
        name = child.string("trajectory_id", "session_id")
        recorder.thread, recorder.position = name or "subagent", callers.get(name, fallback)
        for step in child.children("steps"):
            _step_v1(step, recorder)
        waiting += [(c, recorder.position) for c in child.children("subagent_trajectories")]


def _say(step: Record, key: str, recorder: Recorder) -> None:
    if step.get("source") == "user":
        user_turn([step.text(key)], recorder)
    elif step.get("source") == "agent":
        recorder.say("agent", step.text(key))


def _step_v1(step: Record, recorder: Recorder) -> None:
    if step.get("is_copied_context"):
        return
    _say(step, "message", recorder)
    calls = [
        recorder.call(
            call.string("tool_call_id"), call.string("function_name"), call.get("arguments")
        )
        for call in step.children("tool_calls")
    ]
    results = _results(step)
    for index, result in enumerate(results):
        call_id = result.string("source_call_id") or None
        in_order = not call_id and len(calls) == len(results)
        # Exporters put a failure and its exit code in `extra`, of the result or of its step.
        shared = step.child("extra") if len(results) == 1 else None
        result["extra"] = result.child("extra") or shared
        recorder.finish_any(calls[index] if in_order else recorder.answered(call_id), result)


def _results(step: Record) -> list[Record]:
    observations = step.children("observation")
    return [r for o in observations for r in (o.children("results") if "results" in o else [o])]


def _step_v2(step: Record, recorder: Recorder) -> None:
    if step.get("original_trajectory_id") or step.get("compaction"):
        return
    _say(step, "content", recorder)
    for action in step.children("actions"):
        _action(action, recorder)
    if step.get("stop_reason") == "cancelled":
        recorder.signal("interruption", "stop_reason: cancelled")
    elif error := step.string("error"):
        recorder.signal("api-error", error)


def _action(action: Record, recorder: Recorder) -> None:
    """Records an action, or adds a later record's result to it."""
    key = f"{recorder.thread}/{action.string('action_id')}"
    call = recorder.calls.get(key)
    if call is None and action.get("type") in ("internal", "system"):
        call = recorder.answered(None)
    call = call or recorder.call(key, action.string("name"), action.get("arguments"))
    approval, output = action.child("approval"), action.text("output")
    call.prompted = call.prompted or approval.get("authority") == "user"
    if approval.get("decision") in ("rejected", "timeout"):
        by_person = call.prompted and approval["decision"] == "rejected"
        recorder.deny(call, "person" if by_person else "policy", output)
        call.feedback = approval.string("reason")[:4000] if by_person else ""
    elif "output" in action or "errored" in action:
        shell = action.child("canonical").child("shell_command")
        failed = call.failed or bool(action.get("errored"))
        recorder.finish(call, output or call.output, failed, shell.integer("exit_code"))
