"""Proposes a repair to a skill from the runs that used it. Nothing is run or changed."""

import os
from collections.abc import Iterator, Sequence
from functools import partial

from ...fixes.edits import by_file, overlap
from ...fixes.engine import objection
from ...fixes.patch import make_patch, why_no_diff
from ...fixes.trial import try_edits
from ...flow.analysis import Analysis
from ...load import layout
from ...load.settings import Settings
from ...load.skill import Skill
from ...model import Edit, SkillReport
from ...pipeline import analyze_skill
from ...redact import quote, redact
from ..audit import audit_runs
from ..result import Audit, Failure
from ..skill_text import short_name
from .drafts import basis_of, draft_for, is_routine
from .limits import Limits
from .result import Candidate, ComparisonPlan, Note, Proposal, phrase

_OF_THE_MACHINE = ("missing-", "not-authenticated", "not-running", "unset-variable", "no-")


def propose_repair(
    skill: Skill,
    settings: Settings,
    transcripts: Sequence[str],
    *,
    protect: Sequence[str] = (),
    headless: bool = False,
) -> Proposal:
    repair = _Repair(skill, settings, Limits(skill, protect))
    audit = audit_runs(transcripts, skills=[(skill, settings)], headless=headless)
    own = [f for f in audit.failures if f.skill and f.skill.path == skill.source.path]
    names = {short_name(skill.name), layout.invocation_name(skill.source.path).lower()}
    loaded = any(short_name(name) in names for run in audit.runs for name in run.skills)
    candidates = [repair.consider(failure, loaded) for failure in own if basis_of(failure)]
    remarks = [] if loaded or not audit.runs else [phrase("remark.not-loaded")]
    remarks += [phrase("remark.damaged", path=run.path) for run in audit.runs if run.damaged_lines]
    diff, folder = repair.diff(remarks)
    return Proposal(
        skill=quote(skill.name),
        path=skill.source.path,
        runs=[run.path for run in audit.runs],
        candidates=candidates,
        notes=[_note(failure) for failure in own if not basis_of(failure)],
        unrelated_failures=len(audit.failures) - len(own),
        diff=diff,
        apply_in=folder,
        score=repair.before.score,
        verdict=repair.before.verdict,
        score_after=repair.after.score,
        verdict_after=repair.after.verdict,
        comparison_plan=ComparisonPlan(steps=list(_plan(candidates, audit))),
        remarks=remarks,
        errors=audit.errors,
        skipped=audit.skipped,
    )


class _Repair:
    """The edits accepted so far. Each is tried on top of those before it."""

    def __init__(self, skill: Skill, settings: Settings, limits: Limits) -> None:
        self._skill, self._settings, self._limits = skill, settings, limits
        self._gathered = Analysis(skill, settings).gathered
        self.before = self.after = analyze_skill(skill, settings, full=True)
        self._edits: list[Edit] = []

    def consider(self, failure: Failure, loaded: bool) -> Candidate:
        other = list(_explanations(failure, loaded))
        found = partial(
            Candidate, failure=failure, basis=basis_of(failure), other_explanations=other
        )
        if failure.cause_id == "denied-by-policy":
            why = phrase("rejected.permission", what="an allow rule")
            return found(status="rejected", summary=phrase("summary.allow"), reason=why)
        draft, why_not, risks = draft_for(failure, self._gathered.documents[0], self.before)
        if draft is None:
            return found(status="no-edit", reason=why_not)
        paths = list(by_file(draft.edits))
        found = partial(found, summary=quote(draft.summary), files=paths)
        if reason := self._limits.broken_by(draft.edits) or self._accept(draft.edits):
            return found(status="rejected", reason=redact(reason))
        shared = [phrase("risk.script", path=p) for p in paths if p != self._skill.source.path]
        return found(status="proposed", regression_risks=[*risks, *shared])

    def _accept(self, edits: Sequence[Edit]) -> str | None:
        """Keeps the edits if they pass their trial, and otherwise returns why not."""
        together = [*self._edits, *edits]
        if overlap(together):
            return phrase("rejected.clash")
        trial = try_edits(self._skill, self.before, together, self._assess)
        if reason := objection(self.before, trial):
            return reason
        self._edits, self.after = together, trial.after
        return None

    def _assess(self, copy: Skill) -> SkillReport:
        return analyze_skill(copy, self._settings)

    def diff(self, remarks: list[str]) -> tuple[str, str]:
        """The diff and its folder. Whatever keeps it from applying is added to `remarks`."""
        for path in by_file(self._edits):
            if reason := why_no_diff(self._gathered.sources[path]):
                remarks.append(phrase("remark.no-diff", path=path, reason=reason))
                remarks += [_spelt_out(edit) for edit in self._edits]
                return "", os.curdir
        patch = make_patch(self._edits)
        shown = redact(patch.diff.decode(errors="replace"))
        if shown.encode() != patch.diff:
            remarks.append(phrase("remark.inexact"))
        return shown, layout.relative_to(patch.folder)


def _spelt_out(edit: Edit) -> str:
    old = f' in place of "{quote(edit.old, 500)}"' if edit.old else ""
    return f'At {edit.path}:{edit.line}, write "{quote(edit.new, 1000)}"{old}.'


def _note(failure: Failure) -> Note:
    kind = "correction" if failure.kind == "correction" else "isolated"
    return Note(
        failure=failure, reason=phrase(f"note.{'routine' if is_routine(failure) else kind}")
    )


def _explanations(failure: Failure, loaded: bool) -> Iterator[str]:
    """The other explanations that fit the same record."""
    others = failure.skill.other_lines if failure.skill else []
    fits = {
        "version": failure.workarounds or failure.cause_id in ("jq-syntax", "bad-option"),
        "chance": failure.workarounds,
        "environment": failure.cause_id.startswith(_OF_THE_MACHINE),
        "attended": failure.kind == "unanswered-question",
        "preference": failure.kind == "correction",
        "policy": failure.kind == "denial",
        "unclear": failure.prevention is None,
        "uncertain": not failure.certain,
        "other-lines": others,
        "not-loaded": not loaded,
        "one-run": failure.runs == 1,
        "copy": True,
    }
    lines = " or ".join(map(str, others))
    return (phrase(f"explanation.{name}", lines=lines) for name, holds in fits.items() if holds)


def _plan(candidates: Sequence[Candidate], audit: Audit) -> Iterator[str]:
    proposed = [candidate.failure for candidate in candidates if candidate.status == "proposed"]
    if not proposed:
        return
    goals = {run.path: run.goal for run in audit.runs}
    yield phrase("plan.copy")
    for path in dict.fromkeys(failure.evidence[0].path for failure in proposed):
        goal = f' ("{quote(goal, 120)}")' if (goal := goals[path]) else ""
        yield phrase("plan.replay", path=path + goal)
    yield from (phrase(f"plan.{step}") for step in ("holdout", "audit", "decide"))
