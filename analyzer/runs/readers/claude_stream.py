"""`claude -p` with `--output-format stream-json` or `json`."""

from collections.abc import Iterable

from ..events import Message, Signal, ToolCall
from .anthropic import UNKNOWN_SKILL, MessageReader
from .recorder import Recorder
from .values import Record, error_text, first_string, identifier, mapping, mappings, string, text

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
        recorder.thread = identifier(record.get("parent_tool_use_id"))
        kind, subtype = record.get("type"), record.get("subtype")
        run.calls_recorded = run.calls_recorded or kind != "result"
        if kind == "assistant":
            reader.assistant(record)
        elif kind == "user":
            reader.user(record)
            for block in mappings(mapping(record.get("message")).get("content")):
                without_result.discard(recorder.find(block.get("tool_use_id")))
        elif kind == "result":
            _denials(record, recorder, without_result)
            _ending(record, recorder)
        elif kind == "control_request":
            _permission_request(mapping(record.get("request")), recorder)
        elif subtype == "init":
            run.cwd = string(record.get("cwd"))
        elif subtype == "permission_denied":
            call = _denied_call(record, recorder)
            if call.outcome == "pending":
                without_result.add(call)
            recorder.deny(call, "policy", first_string(record, "message", "decision_reason"))
        elif subtype == "api_retry":
            status = identifier(record.get("error_status"))
            recorder.signal("api-error", f"API Error: {status} {error_text(record.get('error'))}")
    if not run.calls_recorded:
        run.format = "claude-json"
        recorder.note("Only the result was recorded, so calls and their errors are unknown.")


def _denied_call(denial: Record, recorder: Recorder) -> ToolCall:
    call_id = denial.get("tool_use_id")
    known = recorder.find(call_id) if call_id else None
    return known or recorder.call(call_id, denial.get("tool_name"), denial.get("tool_input"))


def _denials(result: Record, recorder: Recorder, without_result: set[ToolCall | None]) -> None:
    for denial in mappings(result.get("permission_denials")):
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
    if call := recorder.find(request.get("tool_use_id")) or next(waiting, None):
        call.prompted = True


def _ending(result: Record, recorder: Recorder) -> None:
    answer, subtype = string(result.get("result")), string(result.get("subtype"))
    last = next((step for step in reversed(recorder.run.steps[-50:]) if not step.thread), None)
    signalled = last.kind if isinstance(last, Signal) else None
    if result.get("terminal_reason") in ("aborted_streaming", "aborted_tools"):
        if signalled != "interruption":
            recorder.signal("interruption", result["terminal_reason"])
    elif subtype not in ("success", ""):
        recorder.signal("stopped", f"{subtype} {text(result.get('errors')) or answer}")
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
