"""Codex's rollout files, with or without the envelope that older versions lack."""

import re
from collections.abc import Iterable

from ..events import ToolCall
from . import results
from .record import Record
from .recorder import Recorder
from .tools import patch_changes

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
_ESCALATIONS = ('"require_escalated"', '"with_escalated_permissions":true')
_RUNNING = re.compile(r"^Process running with session ID (\w+)", re.M)
_READS_SKILL = re.compile(
    r"(?:^|&& ?|; ?)(?:cat|sed -n|head|nl|bat|Get-Content) ([^\n|;&<>]{1,1000})", re.M
)
_SKILL_FILE = re.compile(r"(?<![\w.:-])(\w[\w.:-]{0,100})[/\\]SKILL\.md\b")


def recognises(record: Record) -> bool:
    kind = record.get("type")
    if kind in _ENVELOPES:
        return "payload" in record
    legacy_message = kind == "message" and any("_text" in b.string("type") for b in record.blocks())
    return record.get("record_type") == "state" or kind in _CALLS or legacy_message


def read(records: Iterable[Record], recorder: Recorder) -> None:
    running: dict[str, str] = {}  # Commands that have not ended, by their session id.
    for record in records:
        payload = record.child("payload")
        item = payload if record.get("type") == "response_item" else record
        match item.string("type"), payload.string("type"):
            case "session_meta", _:
                recorder.run.cwd = payload.string("cwd")
                recorder.run.headless = (
                    payload.get("source") == "exec" or payload.get("originator") == "codex_exec"
                )
                if "subagent" in payload.child("source"):
                    recorder.thread = "subagent"
            # Other events only repeat a response item.
            case "event_msg", "turn_aborted":
                recorder.signal("interruption", f"turn_aborted: {payload.string('reason')}")
            case "event_msg", "error" | "stream_error":
                recorder.signal("api-error", payload.error("message", "error", "type"))
            case "event_msg", "task_complete" if payload.get("error"):
                recorder.signal("api-error", payload.error())
            case "message", _ if item.get("role") == "assistant":
                recorder.say("agent", item.text())
            case "message", _ if item.get("role") == "user":
                _user(item.texts(), recorder)
            case kind, _ if kind in _CALLS:
                _call(kind, item, recorder, running)
            case kind, _ if kind.endswith("_call_output"):
                _output(item, recorder, running)


def _user(parts: list[str], recorder: Recorder) -> None:
    spoken = []
    for part in map(str.strip, parts):
        if skill := _SKILL.match(part):
            recorder.load_skill(skill[1].strip(), part[skill.end() :].removesuffix("</skill>"))
        elif not _INJECTED.match(part):
            # The editor extension puts the open files before the request.
            spoken.append(part.rpartition("## My request for Codex:")[2])
    recorder.say("user", "\n".join(spoken))


def _call(kind: str, item: Record, recorder: Recorder, running: dict[str, str]) -> None:
    name = item.string("name") or kind.removesuffix("_call")
    given = item.get("arguments") or item.get("input") or item.get("action")
    call = recorder.call(item.string("call_id", "id"), name, given)
    written = item.string("arguments", "input")
    call.prompted = any(flag in written for flag in _ESCALATIONS)
    if kind == "web_search_call":
        recorder.finish(call, "", False)
    elif name == "write_stdin":
        # A long command's exit code comes with the call that polls it.
        if command := running.get(Record.of(given).string("session_id")):
            call.kind, call.subject = "shell", command
    elif name == "exec":
        # The real calls stand inside JavaScript.
        commands = [
            single or template or Record.of(f'{{"cmd": {double}}}').string("cmd")
            for double, single, template in _SCRIPT_COMMAND.findall(call.subject)
        ]
        if any(commands):
            call.kind, call.subject = "shell", "\n".join(commands)
        elif "apply_patch" in call.subject:
            call.kind, call.changes = "edit", patch_changes(written.replace("\\n", "\n"))
            call.subject = call.changes[0].path if call.changes else ""


def _output(item: Record, recorder: Recorder, running: dict[str, str]) -> None:
    call = recorder.answered(item.string("call_id"))
    wrapped = item.child("output") if isinstance(item.get("output"), dict) else item
    output = wrapped.text() or wrapped.text("output") or item.text("output")
    failed = results.stated(wrapped).failed
    if script := _SCRIPT_HEADER.match(output):
        failed, output = script[1] == "failed", output[script.end() :]
    if session := _RUNNING.search(output[:300].partition("Output:")[0]):
        call.running, running[session[1]] = True, call.subject
    code, output = results.split_exit_code(output)
    finish(call, output, failed, code, recorder)


def finish(
    call: ToolCall, output: str, failed: bool | None, code: int | None, recorder: Recorder
) -> None:
    """Records a result, and any skill that it loads: Codex does so by printing the file."""
    recorder.finish(call, output, failed, code)
    if call.kind == "shell" and call.outcome == "ok":
        # What follows `<<` is a document that the agent writes, not more commands.
        names = _SKILL_FILE.findall(" ".join(_READS_SKILL.findall(call.subject.partition("<<")[0])))
        for name in names:
            recorder.infer_skill(name, output if len(names) == 1 else "")
