"""Arrays of OpenAI or Anthropic messages, as any harness may save them.

Harnesses add shapes of their own. One that may hold a call or an error is read or refused.
"""

import json
import re
from collections.abc import Iterable

from .recorder import Recorder
from .values import (
    Record,
    decoded,
    decoded_list,
    error_text,
    first_string,
    mapping,
    mappings,
    string,
    text,
    texts,
)

NAME = "openai-messages"

_RESULT_ROLES = ("tool", "function", "toolResult")
_ROLES = ("system", "developer", "user", "human", "assistant", *_RESULT_ROLES)
_CALL_BLOCKS = ("tool_use", "toolCall", "server_tool_use", "mcp_tool_use")
_RESULT_BLOCKS = (
    "tool_result",
    "mcp_tool_result",
    "web_search_tool_result",
    "web_fetch_tool_result",
)
_CUT_OFF = ("error", "failed", "length", "max_tokens", "content_filter", "refusal")
_CALL_LISTS = ("tool_calls", "toolCalls", "function_call")
_CALL_FIELD = re.compile(
    r"(?i)(?:tool|function)_?(?:call|use|result|response|invocation|output)s?$|^parts$"
)
_CALL_BLOCK = re.compile(r"(?i)(?:[a-z_-]{0,40}[_-])?(?:tool(?!_reference)|function|error)")
# Harnesses without tool calling hand a command's output back as the user's turn.
_OBSERVATION = re.compile(
    r"\s*(?:<(?:returncode|tool_response|tool_result|observation|output|system-reminder)>"
    r"|OBSERVATION:|Observation:|EXECUTION RESULT|\[\w{1,40}(?: for [^\n]{0,200})?\] Result:"
    r"|Base directory for this skill:|<local-command-|<task-notification>)"
)


def recognises(record: Record) -> bool:
    return record.get("role") in _ROLES and bool(record.keys() & {"content", "parts", *_CALL_LISTS})


def read(records: Iterable[Record], recorder: Recorder) -> None:
    started = False
    for message in records:
        role, content = message.get("role"), _content(message)
        _refuse_unknown(message, content, recorder)
        if role == "assistant":
            started = True
            _assistant(message, content, recorder)
        results = [block for block in mappings(content) if block.get("type") in _RESULT_BLOCKS]
        for result in results or ([message] if role in _RESULT_ROLES else []):
            _result(result, recorder)
        observed = started and message.get("message_type") == "observation"
        if role in ("user", "human") and not (observed or message.get("injected")):
            user_turn(texts(content), recorder)


def _content(message: Record) -> object:
    """The text or the blocks. An export may store blocks as JSON."""
    content = message.get("content")
    blocks = mappings(decoded_list(content))
    return (
        blocks
        if any(b.get("type") in (*_CALL_BLOCKS, *_RESULT_BLOCKS) for b in blocks)
        else content
    )


def _refuse_unknown(message: Record, content: object, recorder: Recorder) -> None:
    role = string(message.get("role"))
    if role and role not in _ROLES:
        recorder.refuse(f"the role `{role}`")
    fields = [key for key, value in message.items() if value and key not in _CALL_LISTS]
    # A result may describe its call in any field, and a tool may return any data.
    for field in filter(_CALL_FIELD.search, [] if role in _RESULT_ROLES else fields):
        recorder.refuse(f"the field `{field}`")
    # A record without a role is bookkeeping, unless it wraps a message or names a call.
    if not role and (
        mapping(message.get("message")).get("role")
        or _CALL_BLOCK.match(string(message.get("type")))
    ):
        recorder.refuse("a record that is no message")
    for block in mappings(content):
        kind = string(block.get("type")) or next(iter(block), "")
        if _CALL_BLOCK.match(kind) and kind not in (*_CALL_BLOCKS, *_RESULT_BLOCKS):
            recorder.refuse(f"a content block of the type `{kind}`")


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


def _assistant(message: Record, content: object, recorder: Recorder) -> None:
    recorder.say("agent", text(content))
    for key in _CALL_LISTS:
        for call in recorder.calls_under(message, key):
            _call(call, recorder)
    for block in mappings(content):
        if block.get("type") in _CALL_BLOCKS:
            recorder.run.format = "anthropic-messages"
            _call(block, recorder)
    ending = first_string(
        message, "stopReason", "stop_reason", "finish_reason", "finishReason", "status"
    )
    error = error_text(message.get("errorMessage") or message.get("error"))
    if ending in ("aborted", "cancelled"):
        recorder.signal("interruption", error or ending)
    elif error or ending in _CUT_OFF:
        recorder.signal("api-error", error or f"stop reason: {ending}")


def _call(call: Record, recorder: Recorder) -> None:
    function = decoded(call.get("function")) or call
    if not string(function.get("name")):
        recorder.refuse("a call without a `name`")
    for key in ("result", "output", "error"):
        if call.get(key):
            recorder.refuse(f"a call with its own `{key}`")
    arguments = function.get("arguments") or function.get("args") or function.get("input")
    recorder.call(call.get("id"), function["name"], arguments)


def _result(result: Record, recorder: Recorder) -> None:
    ids = [result.get(key) for key in ("tool_call_id", "tool_use_id", "toolCallId")]
    call_id = next(filter(None, [*texts(result.get("tool_call_ids")), *ids]), None)
    flag, content = result.get("is_error", result.get("isError")), result.get("content")
    error = error_text(result.get("error"))
    marked = result.get("status") in ("error", "failed") or result.get("success") is False
    failed = flag if isinstance(flag, bool) else bool(marked or result.get("error")) or None
    flat = {k: v for k, v in mapping(content).items() if isinstance(v, str | int)}
    output = text(content) or error or (json.dumps(flat) if flat else "")
    recorder.finish_unflagged(recorder.answered(call_id), output, failed)
