"""One breakdown in one run, before it is grouped with others like it."""

from dataclasses import dataclass, field

from ..causes import Cause
from ..events import RunStep, ToolCall, end_of
from ..result import FailureKind, Impact, SkillTie


@dataclass(eq=False)
class Incident:
    kind: FailureKind
    step: RunStep
    cause: Cause
    symptom: str
    position: int = 0
    """By default the step's, or for a call that of its result."""
    signature: str = ""
    """Incidents with one signature are one failure. Without any, it stands alone."""
    severity: Impact = "annoyance"
    certain: bool = True
    call: ToolCall | None = None
    outcome: str = ""
    recovery: RunStep | None = None
    """The step that showed it to be over."""
    workaround: ToolCall | None = None
    """The same command in a changed form, which worked."""
    support: list[tuple[int, str]] = field(default_factory=list)
    """Other positions that bear it out, each with a quotation."""
    abandoned_at: list[int] = field(default_factory=list)
    path: str = ""
    request: str = ""
    tie: SkillTie | None = None

    def __post_init__(self) -> None:
        self.position = self.position or end_of(self.step)
