"""The messages of Claude Code, as its session files and its streams both hold them."""

import re
from dataclasses import replace

from ..events import ToolCall
from . import messages, results
from .record import NotUnderstood, Record
from .recorder import INTERRUPTED, Recorder

_BASE_DIRECTORY = "Base directory for this skill:"
_INJECTED = re.compile(
    r"<(?:local-command-|bash-|task-notification|user-prompt-submit-hook|teammate-message"
    r"|user-memory-input|[a-z-]{1,30}-hook>)|Caveat: The messages below|Stop hook feedback:"
    r"|This session is being continued from a previous conversation"
)
_ASIDE = re.compile(r"<(system-reminder|ide_[a-z_]{1,30})>.*?(?:</\1>|\Z)", re.S)
_NOT_A_BODY = ("<system-reminder>", "[Image", "Continue from where you left off")
UNKNOWN_SKILL = ("Unknown skill: ", "Unknown slash command: ", "Unknown command: /")
# Built-in commands that, like a skill, may be followed by a prompt or by a note from the host.
_BUILT_IN = re.compile(
    "init|review|security-review|pr-comments|statusline|insights|clear|compact|context|resume"
    "|model|exit|login|mcp|config|permissions|rewind"
)


class MessageReader:
    """Records user and assistant messages, and pairs each skill with the body that follows."""

    def __init__(self, recorder: Recorder) -> None:
        self.recorder = recorder
        self._awaiting_body: dict[str, str] = {}
        """Skills called and not yet followed by a body, by the id of the call."""
        self._typed = ""
        """A slash command, which only its body shows to be a skill."""

    def read(self, record: Record) -> None:
        message = record.child("message")
        kind = record.get("type")
        if kind in ("tool_call", "tool_use", "tool_result"):
            # Another host has this envelope, but calls of its own.
            raise NotUnderstood(f"a record of the type `{kind}`")
        if kind == "system" and record.get("subtype") in ("api_error", "api_retry"):
            status = record.string("error_status") or record.child("error").string("status")
            self.recorder.signal("api-error", f"API Error: {status} {record.error()}")
        if kind == "assistant":
            self._assistant(record, message)
        for block in messages.results_in(message):
            self._result(block, record)
        if kind == "user" and not record.get("isCompactSummary"):
            self._user(record, message)

    def _assistant(self, record: Record, message: Record) -> None:
        self._typed = ""
        self._awaiting_body.clear()
        failed = record.get("error") or results.stated(message).status in ("error", "refusal")
        if failed or record.get("isApiErrorMessage"):
            self.recorder.signal("api-error", message.text() or record.error())
        else:
            messages.reply(message, self.recorder)

    def _user(self, record: Record, message: Record) -> None:
        if record.get("isMeta") or record.get("isSynthetic"):
            self._injected(message.text(), record.string("sourceToolUseID"))
            return
        said = [self._spoken(_ASIDE.sub("", part).strip()) for part in message.texts()]
        self.recorder.say("user", "\n".join(said))

    def _spoken(self, part: str) -> str:
        """What a person wrote in one text block. What the host wrote is recorded as that."""
        if part.startswith(INTERRUPTED):
            return self.recorder.interruption(part)
        if part.startswith("Operation stopped by hook"):
            self.recorder.signal("hook-stop", part)
        elif part.startswith(UNKNOWN_SKILL):
            self.recorder.signal("unknown-skill", part)
        elif part.startswith(("<command-name>", "<command-message>")):
            self._typed = f"{_tagged(part, 'command-name')} {_tagged(part, 'command-args')}".strip()
        elif part.startswith(_BASE_DIRECTORY) and (self._typed or self._awaiting_body):
            self._injected(part, "")
        elif part.startswith("<local-command-std"):
            self._typed = ""
        elif not _INJECTED.match(part):
            self._typed = ""
            return part
        return ""

    def _injected(self, body: str, call_id: str) -> None:
        """Records a text that the host put in the user's turn, which may be a skill's body."""
        if body.startswith((INTERRUPTED, "Operation stopped by hook")):
            self._spoken(body)
            return
        if not body or _INJECTED.match(body) or body.startswith(_NOT_A_BODY):
            return
        folder = ""
        if body.startswith(_BASE_DIRECTORY):
            header, _, body = body.partition("\n")
            folder = re.split(r"[/\\:]", header.strip().rstrip("/\\"))[-1].strip()
            body = body.removeprefix("\n")
        if self._awaiting_body:
            call_id = call_id if call_id in self._awaiting_body else next(iter(self._awaiting_body))
            self.recorder.load_skill(self._awaiting_body.pop(call_id), body)
        elif self._typed:
            name = self._typed.split()[0].lstrip("/")
            self.recorder.say("user", self._typed)
            self._typed = ""
            if folder or not _BUILT_IN.fullmatch(name):
                self.recorder.load_skill(name, body)
        else:
            self.recorder.infer_skill(folder, body)

    def _result(self, block: Record, record: Record) -> None:
        call = self.recorder.answered(block.string("tool_use_id"))
        output, code = block.text(), None
        failed = bool(block.get("is_error"))
        if failed:
            code, output = results.split_exit_code(output)
        self.recorder.finish(call, output, failed, code)
        self._permission(call, record, failed)
        details = record.child("toolUseResult", "tool_use_result")
        if details.get("type") in ("create", "update"):
            created = details["type"] == "create"
            call.changes = tuple(
                replace(change, kind="added" if created else "edited") for change in call.changes
            )
        if call.kind == "skill" and call.outcome == "ok":
            self._awaiting_body[block.string("tool_use_id")] = call.subject

    def _permission(self, call: ToolCall, record: Record, failed: bool) -> None:
        """Records who approved or denied the call, from the fields of newer versions."""
        decision = record.child("permissionDecision")
        verdict = decision.string("decision", "behavior") or record.get("permissionDecision")
        kind = record.string("toolDenialKind")
        by_person = decision.string("source").startswith("user") or kind.startswith("user")
        call.prompted = call.prompted or by_person
        if failed and (verdict in ("reject", "deny") or kind not in ("", "interrupted")):
            self.recorder.deny(call, "person" if by_person else call.denied_by)


def _tagged(content: str, tag: str) -> str:
    return content.partition(f"<{tag}>")[2].partition(f"</{tag}>")[0].strip()
