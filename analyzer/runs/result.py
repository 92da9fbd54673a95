"""What an audit finds: the types that `audit --format json` prints. All text is redacted."""

# ruff: noqa: RUF012  (pydantic copies mutable defaults)

from typing import Literal

from pydantic import Field

from ..model import Model, Problem

Layer = Literal["prompt", "retrieval", "tool-transport", "state-lifetime", "ux", "model-choice"]
FailureClass = Literal[
    "capability-gap", "friction", "state-lifetime", "grounding", "recovery-gap", "ux-dead-end"
]
Frequency = Literal["one-off", "recurring", "every-time"]
Impact = Literal["annoyance", "blocks-task", "wrong-and-trusted"]
RemedyKind = Literal["skill-edit", "rule-edit", "hook", "doc-fix", "memory-note", "deletion"]
ReviewStatus = Literal["missed", "ignored", "never-ran", "false-alarm", "ran"]
FailureKind = Literal[
    "error",
    "api-error",
    "blind-retry",
    "denial",
    "interruption",
    "correction",
    "unanswered-question",
    "skill-not-loaded",
    "false-success",
    "abandonment",
]


class Event(Model):
    kind: FailureKind | Literal["ask", "suspected-error"]
    position: int
    note: str = ""
    """Why the event is no failure, where it is none."""


class RunSummary(Model):
    path: str
    format: str
    goal: str | None
    headless: bool | None
    tool_calls: int | None
    skills: list[str]
    events: list[Event]
    damaged_lines: list[int]
    notes: list[str]
    id: str = ""
    """A hash of the transcript's opening: the same for a copy, and as the transcript grows."""


class Evidence(Model):
    path: str
    position: int
    quote: str
    role: Literal["occurrence", "support"] = "occurrence"
    command: str = ""
    """The command, or the tool and what it was used on."""
    outcome: str = ""
    recovered_at: int | None = None


class Workaround(Model):
    """A command that failed, and the changed form of it that then worked."""

    path: str
    failed: str
    failed_position: int
    worked: str
    worked_position: int


class Prediction(Model):
    rule: str
    path: str
    line: int
    message: str
    fix: str


class SkillTie(Model):
    """The skill that was in play, and its line that the failure comes from."""

    name: str
    path: str | None
    """None for a body taken from the transcript."""
    has_frontmatter: bool
    """If not, lines count from the start of the body."""
    line: int | None = None
    text: str = ""
    other_lines: list[int] = []
    """Lines that fit as well, since the record does not show which part of a chain failed."""
    predicted: bool | None = None
    """Whether `check` foresees it. None if the skill's text is not known."""
    findings: list[Prediction] = []


class Remedy(Model):
    kind: RemedyKind
    text: str


class Failure(Model):
    kind: FailureKind
    symptom: str
    cause: str
    cause_id: str
    """Its entry in the table of causes."""
    prevention: str | None
    """None where the cause is unclear."""
    layer: Layer
    failure_class: FailureClass = Field(serialization_alias="class")
    frequency: Frequency
    severity: Impact
    certain: bool
    occurrences: int
    runs: int
    systemic: bool
    remedy: Remedy | None
    """Exactly one for a systemic failure, and none for a one-off."""
    follow_up: str
    evidence: list[Evidence]
    context: str = ""
    """The request that was being worked on."""
    skill: SkillTie | None = None
    workarounds: list[Workaround] = []


class Review(Model):
    """How a review skill did, as far as the record shows."""

    skill: str
    path: str
    status: ReviewStatus
    detail: str


class PermissionItem(Model):
    command: str
    path: str
    position: int
    rules: list[str] = []
    reason: str = ""
    """Why it is skipped, or what to know before adding the rules."""


class PermissionSweep(Model):
    proposed: list[PermissionItem]
    skipped: list[PermissionItem]
    notes: list[str]


class ProjectDoc(Model):
    name: str
    status: Literal["absent", "edited", "no-change", "possibly-stale"]
    reasons: list[str] = []


class DocsSweep(Model):
    project: str | None
    """None if no project was given, and so no document was looked at."""
    documents: list[ProjectDoc] = []
    added: list[str] = []
    moved: list[str] = []
    removed: list[str] = []
    written: list[str] = []
    """Written whole, where the record does not show whether they were new."""


class Audit(Model):
    schema_version: Literal[1] = 1
    runs: list[RunSummary]
    failures: list[Failure]
    """Most important first."""
    reviews: list[Review]
    permissions: PermissionSweep
    project_docs: DocsSweep
    errors: list[Problem] = []
    skipped: list[Problem] = []
