"""Codex's rollout files, with or without the envelope that older versions lack."""

import re
from collections.abc import Iterable

from ..events import ToolCall
from . import results
from .recorder import Recorder
from .tools import changes_of
from .values import Record, decoded, error_text, identifier, mapping, string, text, texts

NAME = "codex-rollout"

_ENVELOPES = ("session_meta", "response_item", "event_msg", "turn_context", "compacted")
_CALLS = ("function_call", "custom_tool_call", "local_shell_call", "web_search_call")
_INJECTED = re.compile(
    r"# AGENTS\.md instructions|Warning: apply_patch was requested"
    r"|<(?:[a-z_ ]{1,40}[_ ](?:context|instructions|aborted|notification|command|action|mode"
    r"|plugins|warning)|INSTRUCTIONS)[> ]"
)
_SKILL = re.compile(r"<skill>\s*<name>([^<]{1,200})</name>\s*(?:<path>[^<]{0,1000}</path>\n?)?")
_SCRIPT_HEADER = re.compile(r"Script (failed|completed)\n(?:Wall time[^\n]*\n)?(?:Output:\s*)?")
_SCRIPT_STRING = r'"(?:[^"\\]|\\.){0,8000}"'
_SCRIPT_COMMAND = re.compile(
    rf"""\b(?:cmd|command)"?: ?(?:({_SCRIPT_STRING})|'([^'\\]{{1,8000}})'|`([^`\\]{{1,8000}})`)"""
)
_RUNNING = re.compile(r"^Process running with session ID (\w+)", re.M)

_Sessions = dict[str, str]
"""The commands that are still running, by their session id."""


def recognises(record: Record) -> bool:
    kind = record.get("type")
    if kind in _ENVELOPES:
        return "payload" in record
    legacy_message = kind == "message" and "_text" in _first_part_type(record)
    return record.get("record_type") == "state" or kind in _CALLS or legacy_message


def _first_part_type(record: Record) -> str:
    content = record.get("content")
    return string(mapping(content[0]).get("type")) if isinstance(content, list) and content else ""


def read(records: Iterable[Record], recorder: Recorder) -> None:
    sessions: _Sessions = {}
    for record in records:
        kind, payload = record.get("type"), mapping(record.get("payload"))
        if kind == "session_meta":
            recorder.run.cwd = string(payload.get("cwd"))
            recorder.run.headless = (
                payload.get("source") == "exec" or payload.get("originator") == "codex_exec"
            )
            if "subagent" in mapping(payload.get("source")):
                recorder.thread = "subagent"
        elif kind == "event_msg":
            _event(payload, recorder)
        else:
            _item(payload if kind == "response_item" else record, recorder, sessions)


def _event(event: Record, recorder: Recorder) -> None:
    """Records interruptions and errors. Other events only repeat a response item."""
    kind = event.get("type")
    if kind == "turn_aborted":
        recorder.signal("interruption", f"turn_aborted: {string(event.get('reason'))}")
    elif kind in ("error", "stream_error") or (kind == "task_complete" and event.get("error")):
        recorder.signal("api-error", error_text(event))


def _item(item: Record, recorder: Recorder, sessions: _Sessions) -> None:
    kind = string(item.get("type"))
    if kind == "message" and item.get("role") == "assistant":
        recorder.say("agent", text(item.get("content")))
    elif kind == "message" and item.get("role") == "user":
        _user(texts(item.get("content")), recorder)
    elif kind in _CALLS:
        _call(kind, item, recorder, sessions)
    elif kind.endswith("_call_output"):
        _output(recorder.answered(item.get("call_id")), item.get("output"), recorder, sessions)


def _user(parts: list[str], recorder: Recorder) -> None:
    spoken = []
    for part in map(str.strip, parts):
        if skill := _SKILL.match(part):
            recorder.load_skill(skill[1].strip(), part[skill.end() :].removesuffix("</skill>"))
        elif not _INJECTED.match(part):
            # The editor extension puts the open files before the request.
            spoken.append(part.rpartition("## My request for Codex:")[2])
    recorder.say("user", "\n".join(spoken))


def _call(kind: str, item: Record, recorder: Recorder, sessions: _Sessions) -> None:
    name = item.get("name") or kind.removesuffix("_call")
    given = item.get("arguments") or item.get("input") or item.get("action")
    call = recorder.call(item.get("call_id") or item.get("id"), name, given)
    call.prompted = any(
        flag in string(given)
        for flag in ('"require_escalated"', '"with_escalated_permissions":true')
    )
    if kind == "web_search_call":
        recorder.finish(call, "", False)
    elif name == "write_stdin":
        # A long command's exit code comes with the call that polls it.
        if command := sessions.get(identifier(decoded(given).get("session_id"))):
            call.kind, call.subject = "shell", command
    elif name == "exec":
        # The real calls stand inside JavaScript.
        commands = [
            single or template or string(decoded(f'{{"cmd": {double}}}').get("cmd"))
            for double, single, template in _SCRIPT_COMMAND.findall(call.subject)
        ]
        if any(commands):
            call.kind, call.subject = "shell", "\n".join(commands)
        elif "apply_patch" in call.subject:
            call.kind = "edit"
            call.changes = changes_of("", {"input": string(given).replace("\\n", "\n")})
            call.subject = call.changes[0].path if call.changes else ""


def _output(call: ToolCall, given: object, recorder: Recorder, sessions: _Sessions) -> None:
    wrapped = mapping(given)
    output = text(wrapped.get("content") or wrapped.get("output") or given)
    failed = True if wrapped.get("success") is False else None
    if script := _SCRIPT_HEADER.match(output):
        failed, output = script[1] == "failed", output[script.end() :]
    if running := _RUNNING.search(output[:300].partition("Output:")[0]):
        call.running, sessions[running[1]] = True, call.subject
    code, output = results.split_exit_code(output, trailing=False)
    recorder.finish(call, output, failed, code)
    recorder.load_skill_read_by(call, output)
