"""The types that cross the public boundary: what the API returns and `--format json` prints."""

from typing import Literal

from pydantic import BaseModel, ConfigDict

Category = Literal["interactive", "input", "context", "output", "silent"]
Severity = Literal["critical", "warning", "info"]
Confidence = Literal["high", "low"]
Verdict = Literal["blocked", "risky", "ready", "unknown"]
Host = Literal[
    "claude-code", "codex", "gemini", "copilot", "cursor", "opencode", "openclaw", "hermes"
]
NodeKind = Literal["start", "phase", "step", "exit"]
EdgeKind = Literal["sequence", "branch", "jump", "loop", "error", "exit"]


class Model(BaseModel):
    # Building validators on first use keeps start-up short.
    model_config = ConfigDict(defer_build=True, frozen=True)


class Entry(Model):
    """A statement about a skill, with the line that it rests on."""

    text: str
    path: str
    line: int


class Location(Model):
    """Lines are 1-based and inclusive. Columns count characters from 1; the end is exclusive."""

    path: str
    line: int
    end_line: int
    column: int = 1
    end_column: int = 1
    excerpt: list[str] = []
    """The source lines from `line` on. Long spans and very long lines are cut short."""


class Related(Location):
    """A second place that explains a finding, such as the guard that misses a question."""

    note: str


class Finding(Location):
    """A place where the unattended run goes worse than the attended one."""

    rule: str
    category: Category
    severity: Severity
    confidence: Confidence = "high"
    message: str
    fix: str
    subject: str = ""
    """The input, variable, command or question that the finding is about."""
    phase: str | None = None
    always: bool = False
    """Whether every normal path through the skill meets it."""
    condition: str | None = None
    related: list[Related] = []
    via: list[str] = []
    """For an inherited finding, the names of the skills called on the way to it, in order."""
    fingerprint: str = ""
    """Identifies the finding within its skill, and survives moved and re-wrapped lines."""
    baselined: bool = False
    """Known to the baseline: it still counts in the score, but fails no gate."""


class Suppressed(Model):
    """A finding that a comment in the skill switched off."""

    finding: Finding
    reason: str


class HumanProfile(Model):
    """What a person at the keyboard brings to the run."""

    inputs: list[Entry]
    context: list[Entry]
    errors_caught: list[Entry]
    readers: list[Entry]


class AgentProfile(Model):
    """What the same run looks like with nobody to ask."""

    inputs: list[Entry]
    context_lacking: list[Entry]
    unrecoverable_errors: list[Entry]
    output: list[Entry]
    structured_output: bool
    parseable_output: bool
    first_stop: Entry | None
    partings: list[Entry] = []
    """Where a person goes on and the agent stops, in the order of the run."""
    unreached_phases: list[Entry]


class Node(Model):
    id: str
    kind: NodeKind
    label: str
    line: int
    end_line: int
    phase: str | None = None
    """For a step, the id of its phase."""
    stops: Literal["always", "sometimes"] | None = None
    """Set where an unattended run stops here."""
    reached: bool = True
    """Whether an unattended run can get here."""


class Edge(Model):
    source: str
    target: str
    kind: EdgeKind
    condition: str | None = None


class PhaseGraph(Model):
    """Nodes are in source order; each phase is followed by its steps."""

    nodes: list[Node]
    edges: list[Edge]


class Deduction(Model):
    """Points lost from ten, and what they were lost to."""

    points: int
    reason: str


class Mode(Model):
    """An opt-in mode that the verdict depends on."""

    flag: str
    verdict_without: Verdict


class ModeVerdict(Model):
    """The verdict of the runs in a mode or subcommand that the caller selects."""

    argument: str
    """The flag or word that selects it. Empty for the run with none."""
    default: bool
    """A run with no arguments takes it."""
    verdict: Verdict
    verdict_text: str


class Edit(Model):
    """Replaces `old` with `new`. Both have `\\n` for every line ending."""

    path: str
    line: int
    start: int
    """Characters from the start of the decoded file, a line ending counting as one."""
    old: str
    new: str


class Fix(Model):
    """Edits that were tried on a copy, with the score and verdict that they give alone."""

    summary: str
    edits: list[Edit]
    removes: list[str]
    """The fingerprints of the findings that are gone afterwards."""
    stops: list[str] = []
    """Those that only change from a hang into a loud stop, which keeps the skill blocked."""
    score_after: int | None
    verdict_after: Verdict
    mode_after: Mode | None = None


class Decision(Model):
    """A finding that no edit removes, and why it is left to the author."""

    fingerprint: str
    reason: str


class Suggestions(Model):
    """The fixes, best first, with the score and verdict that they give together."""

    fixes: list[Fix]
    score_after: int | None
    verdict_after: Verdict
    mode_after: Mode | None = None
    decisions: list[Decision]


class Trait(Entry):
    """Something that a run needs or does."""

    kind: str
    always: bool = True
    """False for an optional input, and for what only some runs need or do."""
    via: list[str] = []


class Footprint(Model):
    """What a run needs and does, with the skills that it calls."""

    inputs: list[Trait] = []
    logins: list[Trait] = []
    """Of kind `login`, or `variable` for one that the environment must hold."""
    permissions: list[Trait] = []
    """Of kind `granted` by the skill's `allowed-tools`, or `needed` from the caller."""
    effects: list[Trait] = []
    """Of the kinds that a brief's effects have."""
    not_read: list[Trait] = []


class SkillReport(Model):
    name: str
    path: str
    description: str = ""
    host: Host | None = None
    verdict: Verdict
    verdict_text: str
    """The verdict with its qualifications, as in "ready with `--ci`, blocked without"."""
    mode: Mode | None = None
    modes: list[ModeVerdict] = []
    score: int | None
    deductions: list[Deduction] = []
    has_output_contract: bool
    reference_only: bool = False
    """The skill holds no procedure, so there is nothing to schedule."""
    interactive_by_design: bool = False
    """Marked as meant for a person: it keeps its verdict but does not fail the default gate."""
    findings: list[Finding]
    suppressed: list[Suppressed] = []
    answers_used: int = 0
    """How many stored answers of `asymmetry review` it rests on, in called skills too."""
    notes: list[Entry] = []
    """Remarks on the analysis: bad frontmatter, a script not analysed, an unused suppression."""
    files: list[str] = []
    """The bundled files that were followed."""
    calls: list[str] = []
    """The paths of the skills that this one invokes."""
    called_files: list[str] = []
    """The main and followed files of every skill that it reaches through calls."""
    content_hash: str = ""
    """Equal for copies of one skill."""
    human: HumanProfile | None = None
    """Like `agent` and `graph`, present in full reports and left out by `check`."""
    agent: AgentProfile | None = None
    graph: PhaseGraph | None = None
    footprint: Footprint | None = None
    suggestions: Suggestions | None = None


class Problem(Model):
    """An input that could not be analysed, or that was passed over."""

    path: str
    message: str


class Report(Model):
    schema_version: Literal[1] = 1
    skills: list[SkillReport]
    errors: list[Problem] = []
    skipped: list[Problem] = []
