"""Gemini CLI's saved chats: one document, or JSONL in which later records revise earlier ones."""

import re
from collections.abc import Iterable, Iterator
from typing import Any

from ...render.wording import count
from ..events import ToolCall
from . import results
from .recorder import Recorder
from .values import Record, clip, error_text, identifier, mapping, mappings, string, text, texts

NAME = "gemini-chat"

_INJECTED = (
    "<session_context>",
    "<state_snapshot>",
    "This is the Gemini CLI. We are setting up",
    "System: ",
)
_ENDED = ("success", "error", "cancelled")
_WRAPPER = "untrusted_context"
# Older versions repeat the command, and fill the fields that have no value.
_SHELL_LABELS = re.compile(
    r"\ACommand: (?s:.{0,8000}?)\nDirectory: .*\n|^(?:Output|Stdout|Stderr): (?:\(empty\))?"
    r"|^Error: \(none\)",
    re.M,
)

_Messages = dict[str, tuple[int, Record]]
"""Each message's position and latest version, by its id."""


def recognises(record: Record) -> bool:
    return ("sessionId" in record and "projectHash" in record) or record.get("type") == "gemini"


def read(records: Iterable[Record], recorder: Recorder) -> None:
    messages: _Messages = {}
    for record in records:
        snapshot = mapping(record.get("$set")).get("messages")
        if "$rewindTo" in record:
            _rewind(identifier(record["$rewindTo"]), messages, recorder)
        elif snapshot:
            _merge(mappings(snapshot), messages, recorder)
        elif isinstance(record.get("messages"), list):
            for recorder.position, message in enumerate(mappings(record["messages"]), 1):
                _keep(message, messages, recorder)
        elif "type" in record:
            _keep(record, messages, recorder)
    for recorder.position, message in messages.values():
        _message(message, recorder)


def _keep(message: Record, messages: _Messages, recorder: Recorder) -> None:
    key = identifier(message.get("id")) or f"#{recorder.position}"
    messages[key] = recorder.position, _kept_part(message, recorder)


def _rewind(target: str, messages: _Messages, recorder: Recorder) -> None:
    before = len(messages)
    while target in messages:
        messages.popitem()
    if dropped := before - len(messages):
        recorder.note(f"Not audited: {count(dropped, 'message')} rewound at {recorder.position}.")


def _merge(snapshot: list[Record], messages: _Messages, recorder: Recorder) -> None:
    """Adds what is new in a rewritten history. What it leaves out or shortens still happened."""
    known = [message for _, message in messages.values()]
    said = {(string(message["type"]), message["text"]) for message in known}
    ended = {_key(c) for message in known for c in message["calls"] if c["status"] in _ENDED}
    for index, given in enumerate(snapshot):
        message = _kept_part(given, recorder)
        calls = [call for call in message["calls"] if _key(call) not in ended]
        key = identifier(given.get("id")) or f"#{recorder.position}.{index}"
        if key in messages and calls:
            earlier = [call for call in messages[key][1]["calls"] if _key(call) in ended]
            messages[key] = recorder.position, message | {"calls": earlier + calls}
        elif key not in messages and (
            calls or (string(message["type"]), message["text"]) not in said
        ):
            messages[key] = recorder.position, message | {"calls": calls}


def _key(call: Record) -> str:
    return identifier(call["id"]) or repr((call["name"], call["args"]))


def _kept_part(message: Record, recorder: Recorder) -> Record:
    """The little of a message that is kept, since all are held to the end in case of revision."""
    parts = [
        part for part in texts(message.get("content")) if not part.lstrip().startswith(_INJECTED)
    ]
    # What follows this line is the content of files that the user named with @.
    spoken = "\n".join(parts).partition("--- Content from referenced files ---")[0]
    calls = list(_kept_calls(recorder.calls_under(message, "toolCalls")))
    return {"type": message.get("type"), "text": clip(spoken, 8_000), "calls": calls}


def _kept_calls(calls: list[Record]) -> Iterator[Record]:
    for call in calls:
        responses = [
            mapping(mapping(part.get("functionResponse")).get("response"))
            for part in mappings(call.get("result"))
        ]
        output = "\n".join(error_text(r.get("error")) or text(r.get("output")) for r in responses)
        output = output or string(call.get("resultDisplay"))
        kept: dict[str, Any] = {key: call.get(key) for key in ("id", "name", "args", "status")}
        kept["output"] = output if call.get("name") == "activate_skill" else clip(output, 8_000)
        kept["failed"] = any(response.get("error") for response in responses)
        yield kept


def _message(message: Record, recorder: Recorder) -> None:
    kind, said = message["type"], message["text"]
    if kind == "user":
        recorder.say("user", said)
    elif kind == "gemini":
        recorder.say("agent", said)
    elif kind == "info" and said.startswith("Request cancelled."):
        recorder.signal("interruption", said)
    elif kind == "error":
        recorder.signal("api-error", said)
    for given in message["calls"]:
        call = recorder.call(given["id"], given["name"], given["args"])
        status, output = given["status"], given["output"]
        if status == "cancelled":
            # Without a refusal, the call was cut off by an interruption and has no result.
            if refusal := results.refusal(output):
                recorder.deny(call, refusal.by, output)
        elif status in ("success", "error"):
            finish(call, output, status == "error" or given["failed"], recorder)


def finish(call: ToolCall, output: str, failed: bool, recorder: Recorder) -> None:
    """Records a result. A shell command's exit code is taken from the end of its output."""
    code = None
    if call.kind == "shell":
        output = output.strip().removeprefix(f"<{_WRAPPER}>").removesuffix(f"</{_WRAPPER}>")
        code, output = results.trailing_exit_code(output.strip())
        output = _SHELL_LABELS.sub("", output).strip()
    recorder.finish(call, output, failed, code)
