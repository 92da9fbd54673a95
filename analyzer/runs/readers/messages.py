"""Arrays of OpenAI or Anthropic messages, as any harness may save them."""

import json
import re
from collections.abc import Iterable

from .recorder import Recorder
from .values import Record, mapping, mappings, text, texts

NAME = "openai-messages"

_ROLES = ("system", "developer", "user", "human", "assistant", "tool", "function")
# Harnesses without tool calling hand a command's output back as the user's turn.
_OBSERVATION = re.compile(
    r"\s*(?:<(?:returncode|tool_response|tool_result|observation|output|system-reminder)>"
    r"|OBSERVATION:|Observation:|EXECUTION RESULT|\[\w{1,40}(?: for [^\n]{0,200})?\] Result:"
    r"|Base directory for this skill:|<local-command-|<task-notification>)"
)


def recognises(record: Record) -> bool:
    return record.get("role") in _ROLES and ("content" in record or "tool_calls" in record)


def read(records: Iterable[Record], recorder: Recorder) -> None:
    started = False
    for message in records:
        role, content = message.get("role"), message.get("content")
        if role == "assistant":
            started = True
            _assistant(message, recorder)
        elif role in ("tool", "function"):
            listed = texts(message.get("tool_call_ids"))
            _result(listed[0] if listed else message.get("tool_call_id"), message, recorder)
        elif role in ("user", "human"):
            for block in mappings(content):
                if block.get("type") == "tool_result":
                    _result(block.get("tool_use_id"), block, recorder)
            observed = started and message.get("message_type") == "observation"
            if not (observed or message.get("injected")):
                user_turn(texts(content), recorder)


def user_turn(parts: list[str], recorder: Recorder) -> None:
    """An export keeps what the host wrote in the user's name, and drops the flag that says so."""
    spoken = []
    for part in parts:
        if part.startswith("[Request interrupted by user"):
            marker, bracket, part = part.partition("]")
            recorder.signal("interruption", marker + bracket)
        if not _OBSERVATION.match(part):
            spoken.append(part)
    recorder.say("user", "\n".join(spoken))


def _assistant(message: Record, recorder: Recorder) -> None:
    recorder.say("agent", text(message.get("content")))
    for call in mappings(message.get("tool_calls")):
        function = mapping(call.get("function")) or call
        arguments = function.get("arguments") or function.get("args")
        recorder.call(call.get("id"), function.get("name"), arguments)
    if legacy := mapping(message.get("function_call")):
        recorder.call(None, legacy.get("name"), legacy.get("arguments"))
    for block in mappings(message.get("content")):
        if block.get("type") == "tool_use":
            recorder.run.format = "anthropic-messages"
            recorder.call(block.get("id"), block.get("name"), block.get("input"))


def _result(call_id: object, result: Record, recorder: Recorder) -> None:
    flag, content = result.get("is_error"), result.get("content")
    failed = flag if isinstance(flag, bool) else result.get("status") == "error" or None
    flat = {k: v for k, v in mapping(content).items() if isinstance(v, str | int)}
    output = text(content) or (json.dumps(flat) if flat else "")
    recorder.finish_unflagged(recorder.answered(call_id), output, failed)
