"""Gemini CLI's saved chats: one document, or JSONL in which later records revise earlier ones."""

import re
from collections.abc import Iterable, Iterator
from typing import Any

from ..events import Call
from . import results
from .recorder import Recorder
from .values import Record, clip, error_text, identifier, mapping, mappings, string, text, texts

NAME = "gemini-chat"

_INJECTED = ("<session_context>", "This is the Gemini CLI. We are setting up", "System: ")
_WRAPPER = "untrusted_context"
# Older versions repeat the command, and fill the fields that have no value.
_SHELL_LABELS = re.compile(
    r"\ACommand: (?s:.{0,8000}?)\nDirectory: .*\n|^(?:Output|Stdout|Stderr): (?:\(empty\))?"
    r"|^Error: \(none\)",
    re.M,
)


def recognises(record: Record) -> bool:
    return ("sessionId" in record and "projectHash" in record) or record.get("type") == "gemini"


def read(records: Iterable[Record], recorder: Recorder) -> None:
    messages: dict[str, tuple[int, Record]] = {}
    for record in records:
        replacement = mapping(record.get("$set")).get("messages", record.get("messages"))
        if "$rewindTo" in record:
            target = identifier(record["$rewindTo"])
            while target in messages:
                messages.popitem()
        elif isinstance(replacement, list):
            messages = {}
            for index, message in enumerate(mappings(replacement), 1):
                position = recorder.position if "$set" in record else index
                messages[identifier(message.get("id")) or f"#{index}"] = position, _slim(message)
        elif "type" in record:
            key = identifier(record.get("id")) or f"line {recorder.position}"
            messages[key] = recorder.position, _slim(record)
    for recorder.position, message in messages.values():
        _message(message, recorder)


def _slim(message: Record) -> Record:
    """Any message may yet be revised, so all are held to the end: keep little of each."""
    parts = [
        part for part in texts(message.get("content")) if not part.lstrip().startswith(_INJECTED)
    ]
    # What follows this line is the content of files that the user named with @.
    spoken = "\n".join(parts).partition("--- Content from referenced files ---")[0]
    calls = list(_slim_calls(mappings(message.get("toolCalls"))))
    return {"type": message.get("type"), "text": clip(spoken, 8_000), "calls": calls}


def _slim_calls(calls: list[Record]) -> Iterator[Record]:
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


def finish(call: Call, output: str, failed: bool, recorder: Recorder) -> None:
    """A failed shell command has the status `success`: only the end of its output tells."""
    code = None
    if call.kind == "shell":
        output = output.strip().removeprefix(f"<{_WRAPPER}>").removesuffix(f"</{_WRAPPER}>")
        code, output = results.trailing_exit_code(output.strip())
        output = _SHELL_LABELS.sub("", output).strip()
    recorder.finish(call, output, failed, code)
