"""Builds a run step by step, keeping only as much text as an audit needs."""

import hashlib
import json
from typing import Literal, TypeVar

from ..events import Message, Run, RunStep, Signal, SignalKind, SkillLoad, ToolCall
from ..excerpts import clip, without_colors
from . import results, tools
from .record import Record

INTERRUPTED = "[Request interrupted by user"

_MESSAGE, _COMMAND, _FAILURE, _SUCCESS, _SKILL = 4_000, 8_000, 6_000, 800, 1_000_000
_StepT = TypeVar("_StepT", bound=RunStep)


class Recorder:
    """A reader sets `position` and `thread`, then reports what stands there."""

    def __init__(self, run: Run) -> None:
        self.run = run
        self.position = 1
        self.thread = ""
        self.calls: dict[str, ToolCall] = {}
        """The latest call with each id."""
        self._skills: dict[str, SkillLoad] = {}
        self._by_last_part: dict[str, str] = {}

    def _add(self, step: _StepT) -> _StepT:
        step.position, step.thread, step.order = self.position, self.thread, len(self.run.steps)
        self.run.steps.append(step)
        return step

    def note(self, text: str) -> None:
        if text not in self.run.notes and len(self.run.notes) < 20:
            self.run.notes.append(text)

    def warning(self, text: str) -> None:
        self.note(f"The host warned at {self.position}: {text[:2000]}")

    def only_result(self, format: str) -> None:
        self.run.format, self.run.calls_recorded = format, False
        self.note("Only the result was recorded, so calls and their errors are unknown.")

    def identify(self, opening: str) -> None:
        """Adds a part of the transcript to what tells it from any other."""
        self.run.id = hashlib.sha256(f"{self.run.id}{opening}".encode()).hexdigest()[:16]

    def say(self, role: Literal["user", "agent"], text: str) -> None:
        if text := clip(text.strip(), _MESSAGE):
            # What reaches a subagent as the user's turn was written by its parent.
            self._add(Message(role="caller" if role == "user" and self.thread else role, text=text))

    def signal(self, kind: SignalKind, text: str) -> None:
        self._add(Signal(kind=kind, text=clip(text.strip(), _MESSAGE)))

    def interruption(self, text: str) -> str:
        """Records the marker that a user's text starts with. Returns what follows it."""
        marker, bracket, rest = text.partition("]")
        self.signal("interruption", marker + bracket)
        return rest

    def load_skill(self, name: str, body: str = "") -> None:
        if not name:
            return
        if name not in self._skills:
            self._skills[name] = self._add(SkillLoad(name=name))
        self._by_last_part[name.rpartition(":")[2]] = name
        self._skills[name].body = self._skills[name].body or body[:_SKILL]

    def infer_skill(self, name: str, body: str = "") -> None:
        """Loads a skill named by a folder or a label, where its plugin may be left out."""
        known = self._by_last_part.get(name.rpartition(":")[2], name)
        self.load_skill(name if ":" in name and ":" in known else known, body)

    def call(self, call_id: str, tool: str, given: object) -> ToolCall:
        """Records a call, whose arguments may be an object, an object as JSON, or free text."""
        arguments = Record.of(given) or Record(input=given)
        call = tools.call_of(tool[:200] or "unknown tool", arguments)
        call.subject = clip(call.subject, _COMMAND)
        self.calls[call_id] = self._add(call)
        return call

    def answered(self, call_id: str | None) -> ToolCall:
        """The call with this id, or a nameless stand-in if the record holds only its result."""
        known = None if call_id is None else self.calls.get(call_id)
        return known or self._add(ToolCall(tool="", kind="other", subject=""))

    def finish(
        self, call: ToolCall, output: str, failed: bool | None, exit_code: int | None = None
    ) -> None:
        """Records a result. `failed` is None where the format has no flag and wording decides."""
        call.result_position, call.exit_code = self.position, exit_code
        output = without_colors(output)
        outcome = results.outcome_of(call, output, failed)
        if outcome == "denied":
            self.deny(call, results.refused_by(output), output)
            call.feedback = clip(results.feedback(output), _MESSAGE) if failed else ""
        elif call.outcome == "denied":
            self.deny(call, call.denied_by, output)
        else:
            call.outcome = outcome
            call.output = clip(output, _FAILURE if call.failed else _SUCCESS)
        if call.kind == "skill" and call.outcome == "ok":
            # Gemini's `activate_skill` returns the body.
            body = output.partition("<instructions>")[2].rpartition("</instructions>")[0]
            self.load_skill(call.subject, body.strip())

    def finish_any(self, call: ToolCall, result: Record) -> None:
        """Records a result of an unknown harness, from whatever its fields and its text state."""
        stated = results.stated(result)
        key = next((k for k in ("content", "output", "result") if result.get(k)), "content")
        whole = json.dumps(result[key]) if isinstance(result.get(key), dict) else ""
        output, code = whole or result.text(key) or stated.error, stated.exit_code
        if code is None and call.kind in ("shell", "other"):
            code, output = results.split_exit_code(output)
            if code is None:
                code, output = results.split_trailing_exit_code(output)
        self.finish(call, output, stated.cancelled or stated.failed, code)

    def deny(self, call: ToolCall, by: Literal["person", "policy"] | None, why: str = "") -> None:
        call.outcome, call.denied_by = "denied", by or "policy"
        call.output = clip(why, _FAILURE) or call.output
        call.result_position = call.result_position or self.position
