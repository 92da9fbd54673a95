"""Arrays of OpenAI or Anthropic messages, as any harness may save them.

Harnesses add shapes of their own. One that may hold a call or an error is read or refused.
"""

import re
from collections.abc import Iterable

from .record import NotUnderstood, Record
from .recorder import INTERRUPTED, Recorder
from .results import stated

NAME = "openai-messages"

_RESULT_ROLES = ("tool", "function", "toolResult")
_ROLES = ("", "system", "developer", "user", "human", "assistant", *_RESULT_ROLES)
_CALL_BLOCKS = ("tool_use", "toolCall", "server_tool_use", "mcp_tool_use")
_CALL_LISTS = ("tool_calls", "toolCalls", "function_call")
_CALL_IDS = ("tool_call_id", "tool_use_id", "toolCallId")
_LIKE_A_CALL_FIELD = re.compile(
    r"(?i)(?:tool|function)_?(?:call|use|result|response|invocation|output)s?$|^parts$"
)
_LIKE_A_CALL = re.compile(r"(?i)(?:[a-z_-]{0,40}[_-])?(?:tool(?!_reference)|function|error)")
# Harnesses without tool calling hand a command's output back as the user's turn.
_OBSERVATION = re.compile(
    r"\s*(?:(?=<returncode>)|<(?:tool_response|tool_result|observation|output)>|OBSERVATION:"
    r"|Observation:|EXECUTION RESULT|\[\w{1,40}(?: for [^\n]{0,200})?\] Result:)\s*"
)
_INJECTED = re.compile(
    r"\s*(?:<system-reminder>|Base directory for this skill:|<local-command-|<task-notification>)"
)


def recognises(record: Record) -> bool:
    return bool(record.string("role") and record.keys() & {"content", "parts", *_CALL_LISTS})


def read(records: Iterable[Record], recorder: Recorder) -> None:
    started = False
    for message in records:
        role = message.string("role")
        if role not in _ROLES:
            raise NotUnderstood(f"the role `{role}`")
        # A record without a role is bookkeeping, unless it wraps a message or names a call.
        wraps = message.child("message").get("role") or _LIKE_A_CALL.match(message.string("type"))
        if wraps and not role:
            raise NotUnderstood("a record that is no message")
        if role == "assistant":
            started = True
            reply(message, recorder)
            if any(block.get("type") in _CALL_BLOCKS for block in message.blocks()):
                recorder.run.format = "anthropic-messages"
        results = results_in(message)
        observed = started and message.get("message_type") == "observation"
        if not results and (role in _RESULT_ROLES or observed or message.string(*_CALL_IDS)):
            _result(message, recorder)
            continue
        for result in results:
            _result(result, recorder)
        if role not in ("user", "human", *_RESULT_ROLES):
            _ending(message, recorder)
        elif role not in _RESULT_ROLES and not message.get("injected"):
            user_turn(message.texts(), recorder)


def reply(message: Record, recorder: Recorder) -> None:
    """Records what the model said, and the calls that it made."""
    recorder.say("agent", message.text())
    calls = [call for key in _CALL_LISTS for call in message.children(key)]
    # LangChain keeps them here too, or only here.
    calls = calls or message.child("additional_kwargs").children("tool_calls")
    for call in calls + [block for block in message.blocks() if block.get("type") in _CALL_BLOCKS]:
        function = call.child("function") or call
        if not function.string("name"):
            raise NotUnderstood("a call without a `name`")
        for key in filter(call.get, ("result", "output", "error")):
            raise NotUnderstood(f"a call with its own `{key}`")
        arguments = function.get("arguments") or function.get("args") or function.get("input")
        made = recorder.call(call.string("id"), function.string("name"), arguments)
        if stated(call).failed:
            recorder.finish_any(made, call)


def results_in(message: Record) -> list[Record]:
    """The blocks that hold a call's result. Raises NotUnderstood for unknown parts that may."""
    from_tool = message.get("role") in _RESULT_ROLES
    # A result may describe its call in any field, and a tool may return any object.
    for field, value in () if from_tool else message.items():
        if value and field not in _CALL_LISTS and _LIKE_A_CALL_FIELD.search(field):
            raise NotUnderstood(f"the field `{field}`")
    results = []
    for block in [] if from_tool and message.child("content") else message.blocks():
        kind = block.string("type") or next(iter(block), "")
        if kind.endswith("tool_result"):
            results.append(block)
        elif _LIKE_A_CALL.match(kind) and kind not in _CALL_BLOCKS:
            raise NotUnderstood(f"a content block of the type `{kind}`")
    return results


def user_turn(parts: list[str], recorder: Recorder) -> None:
    """Records a user's turn, which in an export also holds what the host wrote, unmarked."""
    spoken = []
    for part in parts:
        if part.startswith(INTERRUPTED):
            spoken.append(recorder.interruption(part))
        elif label := _OBSERVATION.match(part):
            output = re.sub(r"</\w+>\Z", "", part[label.end() :].rstrip())
            recorder.finish_any(recorder.answered(None), Record(content=output))
        elif not _INJECTED.match(part):
            spoken.append(part)
    recorder.say("user", "\n".join(spoken))


def _ending(message: Record, recorder: Recorder) -> None:
    """Records that a reply, or the run, was cancelled, cut off or failed."""
    ended = stated(message)
    if ended.cancelled:
        recorder.signal("interruption", ended.error or ended.status)
    elif ended.failed:
        said = ended.error or (f"stop reason: {ended.status}" if ended.status else message.text())
        recorder.signal("api-error" if message.get("role") else "stopped", said)


def _result(result: Record, recorder: Recorder) -> None:
    call_id = next(iter(result.texts("tool_call_ids")), result.string(*_CALL_IDS))
    # A server tool's failure is a block of its own.
    if result.child("content").string("type").endswith("_error"):
        result["is_error"] = True
    recorder.finish_any(recorder.answered(call_id), result)
