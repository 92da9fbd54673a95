"""Headless Gemini CLI, with `--output-format stream-json` or `json`."""

from collections.abc import Iterable

from .gemini_chat import finish
from .recorder import Recorder
from .values import Record, error_text, integer, mapping, string, text

NAME = "gemini-stream-json"


def recognises(record: Record) -> bool:
    if record.get("type") == "init":
        return "session_id" in record
    return _is_lone_answer(record) or (record.get("type") == "tool_use" and "tool_id" in record)


def _is_lone_answer(record: Record) -> bool:
    keys = record.keys() - {"session_id", "warnings"}
    complete = "stats" in keys or "session_id" in record
    return complete and bool(keys - {"stats"}) and keys <= {"response", "stats", "error"}


def read(records: Iterable[Record], recorder: Recorder) -> None:
    recorder.run.headless = True
    deltas: list[tuple[int, str]] = []
    for record in records:
        if record.get("role") == "assistant" and record.get("delta"):
            deltas.append((recorder.position, text(record.get("content"))))
        else:
            _join(deltas, recorder)
            _event(record, recorder)
    _join(deltas, recorder)


def _join(deltas: list[tuple[int, str]], recorder: Recorder) -> None:
    if deltas:
        position, recorder.position = recorder.position, deltas[0][0]
        recorder.say("agent", "".join(piece for _, piece in deltas))
        recorder.position = position
        deltas.clear()


def _event(record: Record, recorder: Recorder) -> None:
    kind, error = record.get("type"), error_text(record.get("error"))
    if kind == "message":
        recorder.say(
            "user" if record.get("role") == "user" else "agent", text(record.get("content"))
        )
    elif kind == "tool_use":
        recorder.call(record.get("tool_id"), record.get("tool_name"), record.get("parameters"))
    elif kind == "tool_result":
        call = recorder.answered(record.get("tool_id"))
        finish(call, error or text(record.get("output")), record.get("status") == "error", recorder)
    elif kind == "error" and record.get("severity") == "warning":
        recorder.note(f"The host warned at {recorder.position}: {error_text(record)[:2000]}")
    elif kind == "error":
        recorder.signal("api-error", error_text(record))
    elif kind == "result" and record.get("status") == "error":
        recorder.signal("stopped", error or "status: error")
    elif _is_lone_answer(record):
        recorder.run.format, recorder.run.calls_recorded = "gemini-json", False
        recorder.note("Only the result was recorded, so calls and their errors are unknown.")
        tools = mapping(mapping(record.get("stats")).get("tools"))
        if failures := integer(tools.get("totalFail")):
            recorder.note(f"Its statistics count {failures} failed calls; record with stream-json.")
        recorder.say("agent", string(record.get("response")))
        if error:
            recorder.signal("stopped", error)
