"""Builds a run step by step, keeping only as much text as an audit needs."""

import hashlib
import re
from typing import Literal, NoReturn, TypeVar

from ...errors import InputError
from ...redact import quote
from ..events import Message, Run, Signal, SignalKind, SkillLoad, Step, ToolCall
from . import results, tools
from .values import Record, clip, decoded, decoded_list, identifier, plain, string

_MESSAGE, _COMMAND, _FAILURE, _SUCCESS, _SKILL = 4_000, 8_000, 6_000, 800, 1_000_000
_READS_SKILL = re.compile(
    r"(?:^|&& ?|; ?)(?:cat|sed -n|head|nl|bat|Get-Content) ([^\n|;&<>]{1,1000})", re.M
)
_SKILL_FILE = re.compile(r"(?<![\w.:-])(\w[\w.:-]{0,100})[/\\]SKILL\.md\b")
_StepT = TypeVar("_StepT", bound=Step)


class Recorder:
    """A reader sets `position` and `thread`, then reports what stands there."""

    def __init__(self, run: Run) -> None:
        self.run = run
        self.position = 1
        self.thread = ""
        self._calls: dict[str, ToolCall] = {}
        self._skills: dict[str, SkillLoad] = {}
        self._by_last_part: dict[str, str] = {}

    def _add(self, step: _StepT) -> _StepT:
        step.thread, step.order = self.thread, len(self.run.steps)
        self.run.steps.append(step)
        return step

    def note(self, text: str) -> None:
        if text not in self.run.notes and len(self.run.notes) < 20:
            self.run.notes.append(text)

    def identify(self, opening: str) -> None:
        """Adds a part of the transcript to what tells it from any other."""
        self.run.id = hashlib.sha256(f"{self.run.id}{opening}".encode()).hexdigest()[:16]

    def refuse(self, what: str) -> NoReturn:
        """Gives up on a transcript whose unread part may hold a failure."""
        place = f"position {self.position} has {quote(what, 100)}"
        raise InputError(self.run.path, f"cannot be read whole: {place}, which is not understood")

    def calls_under(self, record: Record, key: str) -> list[Record]:
        """The objects listed under a key. An export may store the list, or each one, as JSON."""
        given = decoded_list(record.get(key))
        if not given or given == "null":
            return []
        calls = [decoded(item) for item in (given if isinstance(given, list) else [given])]
        if not all(calls):
            self.refuse(f"`{key}` in a form other than a list of objects")
        return calls

    def say(self, role: Literal["user", "agent"], text: str) -> None:
        if text := clip(text.strip(), _MESSAGE):
            # What reaches a subagent as the user's turn was written by its parent.
            by_parent = role == "user" and self.thread
            self._add(
                Message(position=self.position, role="caller" if by_parent else role, text=text)
            )

    def signal(self, kind: SignalKind, text: str) -> None:
        self._add(Signal(position=self.position, kind=kind, text=clip(text.strip(), _MESSAGE)))

    def load_skill(self, name: str, body: str = "") -> None:
        if not name:
            return
        if name not in self._skills:
            self._skills[name] = self._add(SkillLoad(position=self.position, name=name))
        self._by_last_part[name.rpartition(":")[2]] = name
        self._skills[name].body = self._skills[name].body or body[:_SKILL]

    def infer_skill(self, name: str, body: str = "") -> None:
        """For a name from a folder or a label, which may be a loaded skill's without its plugin."""
        known = self._by_last_part.get(name.rpartition(":")[2], name)
        self.load_skill(name if ":" in name and ":" in known else known, body)

    def call(self, call_id: object, tool: object, given: object) -> ToolCall:
        """The arguments may be an object, an object as JSON, or free text."""
        arguments: Record = decoded(given) or {"input": string(given)}
        name = string(tool)[:200] or "unknown tool"
        kind = tools.kind_of(name, arguments)
        call = ToolCall(
            position=self.position,
            tool=name,
            kind=kind,
            subject=clip(tools.subject_of(kind, arguments), _COMMAND),
            arguments_hash=tools.arguments_hash(arguments),
            changes=tools.changes_of(name, arguments) if kind == "edit" else (),
        )
        self._calls[identifier(call_id)] = call
        return self._add(call)

    def find(self, call_id: object) -> ToolCall | None:
        """The latest call with this id."""
        return self._calls.get(identifier(call_id))

    def answered(self, call_id: object) -> ToolCall:
        return self.find(call_id) or self.unpaired()

    def unpaired(self) -> ToolCall:
        """A nameless stand-in, to keep a result whose call is not in the record."""
        return self._add(ToolCall(position=self.position, tool="", kind="other", subject=""))

    def finish(
        self, call: ToolCall, output: str, failed: bool | None, exit_code: int | None = None
    ) -> None:
        """Records a result. `failed` is None where the format has no flag and wording decides."""
        call.result_position, call.exit_code = self.position, exit_code
        output = plain(output)
        # With an exit code, the text is the command's own, and may quote any marker.
        from_host = exit_code is None and failed is not False
        from_host = from_host or bool(exit_code and results.is_bare_refusal(output))
        if from_host and (refusal := results.refusal(output)):
            self.deny(call, refusal.by, output)
            call.feedback = clip(refusal.feedback, _MESSAGE) if failed else ""
        elif call.outcome == "denied":
            call.output = clip(output, _FAILURE) or call.output
        elif failed or exit_code or (from_host and results.has_failure_prefix(output)):
            call.outcome, call.output = "error", clip(output, _FAILURE)
        elif call.kind == "ask" and results.is_unanswered(output):
            call.outcome, call.output = "unanswered", clip(output, _SUCCESS)
        elif from_host and results.opens_with_error(output):
            call.outcome, call.output = "suspected-error", clip(output, _FAILURE)
        else:
            call.outcome, call.output = "ok", clip(output, _SUCCESS)
            if call.kind == "skill":
                self.load_skill(call.subject, _instructions(output))

    def finish_unflagged(self, call: ToolCall, output: str, failed: bool | None = None) -> None:
        """Records a result of an unknown harness, which may state an exit code in its text."""
        code = None
        if call.kind in ("shell", "other"):
            code, output = results.split_exit_code(output, trailing=True)
        self.finish(call, output, failed, code)

    def deny(self, call: ToolCall, by: Literal["person", "policy"], reason: str = "") -> None:
        call.outcome, call.denied_by = "denied", by
        call.output = clip(reason, _FAILURE) or call.output
        call.result_position = call.result_position or self.position

    def load_skill_read_by(self, call: ToolCall, output: str) -> None:
        """Codex has no skill tool: the model loads a skill by printing its file."""
        if call.kind == "shell" and call.outcome == "ok":
            # What follows `<<` is a document that the agent writes, not more commands.
            printed = _READS_SKILL.findall(call.subject.partition("<<")[0])
            names = _SKILL_FILE.findall(" ".join(printed))
            for name in names:
                self.infer_skill(name, output if len(names) == 1 else "")


def _instructions(output: str) -> str:
    """The body in the result of Gemini's `activate_skill`."""
    return output.partition("<instructions>")[2].rpartition("</instructions>")[0].strip()
