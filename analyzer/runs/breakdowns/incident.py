"""One breakdown in one run, before it is grouped with others like it."""

from dataclasses import dataclass, field

from ..causes import Cause
from ..events import Run, Step, ToolCall
from ..result import FailureKind, Impact


@dataclass(eq=False, kw_only=True)
class Incident:
    kind: FailureKind
    step: Step
    position: int
    symptom: str
    cause: Cause
    signature: str = ""
    """Incidents with one signature are one failure. Without any, it stands alone."""
    severity: Impact = "annoyance"
    certain: bool = True
    call: ToolCall | None = None
    outcome: str = ""
    recovery: Step | None = None
    """The step that showed it to be over."""
    workaround: ToolCall | None = None
    """The same command in a changed form, which worked."""
    support: list[tuple[int, str]] = field(default_factory=list)
    """Other positions that bear it out, each with a quotation."""
    request: str = ""


@dataclass(eq=False)
class Breakdowns:
    run: Run
    incidents: list[Incident] = field(default_factory=list)
    harmless: dict[Step, str] = field(default_factory=dict)
    """Errors, denials and interruptions that are no failure, each with why."""
    abandoned_at: list[int] = field(default_factory=list)
