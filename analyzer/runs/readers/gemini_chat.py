"""Gemini CLI's saved chats: one document, or JSONL in which later records revise earlier ones."""

import re
from collections.abc import Iterable
from typing import NamedTuple

from ...render.wording import count
from ..events import ToolCall
from ..excerpts import clip
from . import results
from .record import NotUnderstood, Record
from .recorder import Recorder

NAME = "gemini-chat"

_INJECTED = (
    "<session_context>",
    "<state_snapshot>",
    "This is the Gemini CLI. We are setting up",
    "System: ",
)
_ENDED = ("success", "error", "failed", "cancelled")
_WRAPPER = "untrusted_context"
# Older versions repeat the command, and fill the fields that have no value.
_SHELL_LABELS = re.compile(
    r"\ACommand: (?s:.{0,8000}?)\nDirectory: .*\n|^(?:Output|Stdout|Stderr): (?:\(empty\))?"
    r"|^Error: \(none\)",
    re.M,
)
# A command that was killed has no exit code. The host names the signal after the output.
_KILLED = re.compile(
    r"\ACommand was automatically cancelled"
    r"|^Signal: (?:\d+|SIG\w+)(?:\n(?:Background PIDs|Process Group PGID):.*){0,2}\Z",
    re.M,
)


class _Message(NamedTuple):
    """The little of a message that is kept, since all are held to the end in case of revision."""

    position: int
    kind: str
    text: str
    calls: dict[str, Record]
    answers_calls: bool


def recognises(record: Record) -> bool:
    return ("sessionId" in record and "projectHash" in record) or record.get("type") == "gemini"


def read(records: Iterable[Record], recorder: Recorder) -> None:
    messages: dict[str, _Message] = {}
    for record in records:
        position, before = recorder.position, len(messages)
        if "$rewindTo" in record:
            while record.string("$rewindTo") in messages:
                messages.popitem()
            if dropped := before - len(messages):
                recorder.note(f"Not audited: {count(dropped, 'message')} rewound at {position}.")
        elif snapshot := record.child("$set").children("messages"):
            _merge(snapshot, messages, position)
        elif "type" in record and "messages" not in record:
            messages[record.string("id") or f"#{position}"] = _message(record, position)
        for recorder.position, given in enumerate(record.children("messages"), 1):
            key = given.string("id") or f"#{recorder.position}"
            messages[key] = _message(given, recorder.position)
    has_calls = any(message.calls for message in messages.values())
    for message in messages.values():
        recorder.position = message.position
        if message.answers_calls and not has_calls:
            raise NotUnderstood("a `functionResponse` without any `toolCalls`")
        _record(message, recorder)


def _merge(snapshot: list[Record], messages: dict[str, _Message], position: int) -> None:
    """Adds what is new in a rewritten history. What it leaves out or shortens still happened."""
    said = {(message.kind, message.text) for message in messages.values()}
    ended = {k for m in messages.values() for k, c in m.calls.items() if c.get("status") in _ENDED}
    for index, given in enumerate(snapshot):
        message, key = _message(given, position), given.string("id") or f"#{position}.{index}"
        calls = {name: call for name, call in message.calls.items() if name not in ended}
        earlier = messages.get(key)
        if calls or not (earlier or (message.kind, message.text) in said):
            messages[key] = message._replace(calls=(earlier.calls if earlier else {}) | calls)


def _message(given: Record, position: int) -> _Message:
    parts = [part for part in given.texts() if not part.lstrip().startswith(_INJECTED)]
    # What follows this line is the content of files that the user named with @.
    spoken = "\n".join(parts).partition("--- Content from referenced files ---")[0]
    calls = {}
    for index, call in enumerate(given.children("toolCalls")):
        key = call.string("id") or repr((index, call.get("name"), call.get("args")))
        calls[key] = _shortened(call)
    answers_calls = any("functionResponse" in block for block in given.blocks())
    return _Message(position, given.string("type"), clip(spoken, 8_000), calls, answers_calls)


def _shortened(call: Record) -> Record:
    """The call with the text of its result as `output`, and whether that is an error."""
    responses = [part.child("functionResponse").child("response") for part in call.blocks("result")]
    output = "\n".join(response.error() or response.text("output") for response in responses)
    output = output or call.text("result") or call.string("resultDisplay")
    return Record(
        {key: call.get(key) for key in ("id", "name", "args", "status")},
        output=output if call.get("name") == "activate_skill" else clip(output, 8_000),
        failed=any(response.get("error") for response in responses),
    )


def _record(message: _Message, recorder: Recorder) -> None:
    if message.kind in ("user", "gemini"):
        recorder.say("user" if message.kind == "user" else "agent", message.text)
    elif message.kind == "info" and message.text.startswith("Request cancelled."):
        recorder.signal("interruption", message.text)
    elif message.kind == "error":
        recorder.signal("api-error", message.text)
    for given in message.calls.values():
        call = recorder.call(given.string("id"), given.string("name"), given["args"])
        status, output = given["status"], given["output"]
        if status == "cancelled":
            # Without a refusal, the call was cut off by an interruption and has no result.
            if by := results.refused_by(output):
                recorder.deny(call, by, output)
        elif status in _ENDED:
            finish(call, output, status != "success" or given["failed"], recorder)


def finish(call: ToolCall, output: str, failed: bool, recorder: Recorder) -> None:
    """Records a result. A shell command's exit code is taken from the end of its output."""
    code = None
    if call.kind == "shell":
        output = output.strip().removeprefix(f"<{_WRAPPER}>").removesuffix(f"</{_WRAPPER}>")
        code, output = results.split_trailing_exit_code(output.strip())
        failed = failed or (code is None and bool(_KILLED.search(output)))
        output = _SHELL_LABELS.sub("", output).strip()
    recorder.finish(call, output, failed, code)
