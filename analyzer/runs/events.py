"""The one model that every transcript format is read into."""

from dataclasses import dataclass, field
from typing import Literal

ToolKind = Literal["shell", "edit", "read", "ask", "plan", "skill", "subagent", "other"]
Outcome = Literal["pending", "ok", "error", "suspected-error", "denied", "unanswered"]
ChangeKind = Literal["added", "edited", "written", "moved", "removed"]
SignalKind = Literal["interruption", "api-error", "stopped", "hook-stop", "unknown-skill"]


@dataclass(eq=False, slots=True, kw_only=True)
class RunStep:
    position: int = 0
    """The line of a JSONL or text file, or the index in a single document. Counted from 1."""
    thread: str = ""
    """Empty for the main conversation; otherwise it names a subagent."""
    order: int = 0
    """The index among the run's steps. Positions repeat, and this does not."""
    harmless: str = field(default="", repr=False)
    """Why an error, denial or interruption is no failure, where it is none."""


@dataclass(eq=False, slots=True, kw_only=True)
class Message(RunStep):
    role: Literal["user", "agent", "caller"]
    """A caller is the agent that wrote a subagent's prompt."""
    text: str


@dataclass(frozen=True, slots=True)
class Change:
    kind: ChangeKind
    """`written` is a whole file that may or may not have been there before."""
    path: str
    to: str = ""


@dataclass(eq=False, slots=True, kw_only=True)
class ToolCall(RunStep):
    tool: str
    kind: ToolKind
    subject: str
    """The command, file, question or skill name."""
    arguments: str = ""
    """The start of its arguments' values."""
    arguments_hash: int = 0
    changes: tuple[Change, ...] = ()
    outcome: Outcome = "pending"
    result_position: int = 0
    output: str = ""
    """The start and end of the result."""
    exit_code: int | None = None
    running: bool = False
    """The result only says that the command has started."""
    denied_by: Literal["person", "policy"] | None = None
    feedback: str = ""
    """What the person typed when refusing the call."""
    prompted: bool = False
    """The record shows that approval was asked for."""

    @property
    def failed(self) -> bool:
        return self.outcome in ("error", "suspected-error")


@dataclass(eq=False, slots=True, kw_only=True)
class Signal(RunStep):
    """Something that the host did or reported."""

    kind: SignalKind
    text: str


@dataclass(eq=False, slots=True, kw_only=True)
class SkillLoad(RunStep):
    name: str
    body: str = ""


@dataclass(eq=False)
class Run:
    path: str
    id: str = ""
    format: str = ""
    headless: bool | None = None
    cwd: str = ""
    steps: list[RunStep] = field(default_factory=list)
    calls_recorded: bool = True
    damaged_lines: list[int] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)

    @property
    def calls(self) -> list[ToolCall]:
        return [step for step in self.steps if isinstance(step, ToolCall)]

    @property
    def loads(self) -> list[SkillLoad]:
        return [step for step in self.steps if isinstance(step, SkillLoad)]

    @property
    def conversation(self) -> list[RunStep]:
        """The steps of the main thread, or all steps in a subagent's own file."""
        return [step for step in self.steps if not step.thread] or self.steps

    @property
    def first_request(self) -> str | None:
        messages = (step for step in self.conversation if isinstance(step, Message))
        return next((message.text for message in messages if message.role != "agent"), None)


def end_of(step: RunStep) -> int:
    """The position of a call's result, or of any other step."""
    return step.result_position if isinstance(step, ToolCall) else step.position


def is_user(step: RunStep) -> bool:
    return isinstance(step, Message) and step.role == "user"
