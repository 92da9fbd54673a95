"""Headless Gemini CLI, with `--output-format stream-json` or `json`."""

from collections.abc import Iterable
from itertools import groupby

from .gemini_chat import finish
from .record import Record
from .recorder import Recorder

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
    numbered = ((recorder.position, record) for record in records)
    # A reply comes in pieces, and stands where the first does.
    for in_pieces, group in groupby(numbered, key=lambda pair: _is_piece(pair[1])):
        if in_pieces:
            pieces = list(group)
            recorder.position = pieces[0][0]
            recorder.say("agent", "".join(piece.text() for _, piece in pieces))
        else:
            for recorder.position, record in group:
                _event(record, recorder)


def _is_piece(record: Record) -> bool:
    return record.get("role") == "assistant" and bool(record.get("delta"))


def _event(record: Record, recorder: Recorder) -> None:
    kind, error = record.get("type"), record.error()
    if kind == "message":
        recorder.say("user" if record.get("role") == "user" else "agent", record.text())
    elif kind == "tool_use":
        recorder.call(
            record.string("tool_id"), record.string("tool_name"), record.get("parameters")
        )
    elif kind == "tool_result":
        call = recorder.answered(record.string("tool_id"))
        finish(call, error or record.text("output"), record.get("status") == "error", recorder)
    elif kind == "error" and record.get("severity") == "warning":
        recorder.warning(record.error("message", "error"))
    elif kind == "error":
        recorder.signal("api-error", record.error("message", "error", "type"))
    elif kind == "result" and record.get("status") == "error":
        recorder.signal("stopped", error or "status: error")
    elif _is_lone_answer(record):
        recorder.only_result("gemini-json")
        if failures := record.child("stats").child("tools").integer("totalFail"):
            recorder.note(f"Its statistics count {failures} failed calls; record with stream-json.")
        recorder.say("agent", record.string("response"))
        if error:
            recorder.signal("stopped", error)
