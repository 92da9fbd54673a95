"""What `repair --format json` prints. All text is redacted."""

# ruff: noqa: RUF012  (pydantic copies mutable defaults)

from collections.abc import Mapping
from typing import Any, Literal

from ...checks.catalog import fill
from ...model import Model, Problem, Verdict
from ...tables import rule_table
from ..result import Failure

Basis = Literal["changed-form", "reproduced", "repeated"]


class Candidate(Model):
    """A failure with enough evidence for an edit, and what became of that edit."""

    failure: Failure
    basis: list[Basis]
    status: Literal["proposed", "rejected", "no-edit"]
    summary: str = ""
    reason: str = ""
    """Why it is rejected, or why there is no edit."""
    files: list[str] = []
    other_explanations: list[str]
    regression_risks: list[str] = []


class Note(Model):
    """A failure while the skill was in play that is no reason to edit it."""

    failure: Failure
    reason: str


class ComparisonPlan(Model):
    executed: Literal[False] = False
    steps: list[str]


class Proposal(Model):
    schema_version: Literal[1] = 1
    skill: str
    path: str
    runs: list[str]
    candidates: list[Candidate]
    notes: list[Note]
    unrelated_failures: int
    """Failures in the runs that are not tied to this skill. `audit` lists them."""
    diff: str
    """The proposed candidates together. A rejected one is never in it."""
    apply_in: str
    score: int | None
    verdict: Verdict
    score_after: int | None
    verdict_after: Verdict
    comparison_plan: ComparisonPlan
    remarks: list[str]
    errors: list[Problem] = []
    skipped: list[Problem] = []


def phrases() -> Mapping[str, Any]:
    return rule_table("repair")


def phrase(key: str, **fields: str) -> str:
    table, _, name = key.partition(".")
    return fill(phrases()[table][name], fields)
