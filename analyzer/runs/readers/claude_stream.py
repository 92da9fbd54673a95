"""`claude -p` with `--output-format stream-json` or `json`."""

from collections.abc import Iterable

from ..events import Message, Signal, ToolCall
from .claude_messages import UNKNOWN_SKILL, MessageReader
from .record import Record
from .recorder import Recorder

NAME = "claude-stream-json"


def recognises(record: Record) -> bool:
    kind = record.get("type")
    if kind == "result":
        return "subtype" in record or "permission_denials" in record or "result" in record
    if kind == "system" and record.get("subtype") == "init":
        return True
    return "session_id" in record and kind in ("system", "assistant", "user")


def read(records: Iterable[Record], recorder: Recorder) -> None:
    run, reader = recorder.run, MessageReader(recorder)
    run.headless, run.calls_recorded = True, False
    without_result: set[ToolCall | None] = set()
    for record in records:
        recorder.thread = record.string("parent_tool_use_id")
        kind, subtype = record.get("type"), record.get("subtype")
        run.calls_recorded = run.calls_recorded or kind != "result"
        reader.read(record)
        if kind == "user":
            for block in record.child("message").blocks():
                without_result.discard(recorder.calls.get(block.string("tool_use_id")))
        elif kind == "result":
            _denials(record, recorder, without_result)
            _ending(record, recorder)
        elif kind == "control_request":
            _permission_request(record.child("request"), recorder)
        elif subtype == "init":
            run.cwd = record.string("cwd")
        elif subtype == "permission_denied":
            call = _denied_call(record, recorder)
            if call.outcome == "pending":
                without_result.add(call)
            recorder.deny(call, "policy", record.string("message", "decision_reason"))
    if not run.calls_recorded:
        recorder.only_result("claude-json")


def _denied_call(denial: Record, recorder: Recorder) -> ToolCall:
    call_id = denial.string("tool_use_id")
    known = recorder.calls.get(call_id) if call_id else None
    return known or recorder.call(call_id, denial.string("tool_name"), denial.get("tool_input"))


def _denials(result: Record, recorder: Recorder, without_result: set[ToolCall | None]) -> None:
    for denial in result.children("permission_denials"):
        call = _denied_call(denial, recorder)
        if call in without_result:
            without_result.remove(call)
            call.result_position = recorder.position
        recorder.deny(call, call.denied_by or ("person" if call.prompted else "policy"))


def _permission_request(request: Record, recorder: Recorder) -> None:
    if request.get("subtype") != "can_use_tool":
        return
    recorder.run.headless = False
    recent = (step for step in reversed(recorder.run.steps[-20:]) if isinstance(step, ToolCall))
    waiting = (c for c in recent if c.outcome == "pending" and c.tool == request.get("tool_name"))
    if call := recorder.calls.get(request.string("tool_use_id")) or next(waiting, None):
        call.prompted = True


def _ending(result: Record, recorder: Recorder) -> None:
    """Records how the run ended, unless its last step has already said so."""
    answer, subtype = result.string("result"), result.string("subtype")
    last = next((step for step in reversed(recorder.run.steps[-50:]) if not step.thread), None)
    signalled = last.kind if isinstance(last, Signal) else None
    if result.get("terminal_reason") in ("aborted_streaming", "aborted_tools"):
        if signalled != "interruption":
            recorder.signal("interruption", result["terminal_reason"])
    elif subtype not in ("success", ""):
        recorder.signal("stopped", f"{subtype} {result.text('errors') or answer}")
    elif result.get("is_error"):
        if signalled != "api-error":
            from_api = answer.startswith("API Error")
            recorder.signal("api-error" if from_api else "stopped", answer or "is_error: true")
    elif answer.startswith(UNKNOWN_SKILL):
        if signalled != "unknown-skill":
            recorder.signal("unknown-skill", answer)
    elif not answer.strip() and last is None:
        recorder.note("The run ended without an answer.")
    elif not (isinstance(last, Message) and last.text[:200] == answer.strip()[:200]):
        recorder.say("agent", answer)
