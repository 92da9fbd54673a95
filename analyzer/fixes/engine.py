"""Drafts the edits for a skill, keeps those that pass their trial, and ranks them."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import chain, islice

from ..checks.engine import Result
from ..errors import InputError
from ..flow.analysis import Analysis
from ..judge.secrets import around_secrets, secrets_of
from ..load.skill import Skill
from ..model import Decision, Edit, Finding, Fix, SkillReport, Suggestions
from .commands import draft_commands
from .context import DraftContext
from .draft import Draft, templates, words
from .edits import overlap
from .preconditions import draft_preconditions
from .questions import draft_branches, is_conversation
from .results import draft_results
from .trial import Assess, Trial, try_edits

_DRAFTERS = (draft_branches, draft_commands, draft_preconditions, draft_results)
# Each trial is a whole analysis, so their number must not grow with the skill.
MOST_DRAFTS = 12
_SEVERITIES = ("critical", "warning", "info")


def suggest_fixes(
    analysis: Analysis, results: Sequence[Result], report: SkillReport, assess: Assess
) -> Suggestions:
    """The edits that pass their trial. `assess` analyses a copy as `report` was analysed."""
    skill, context = analysis.skill, DraftContext(analysis, results, report)
    drafters = _DRAFTERS if report.verdict != "unknown" else (draft_commands,)
    drafts = chain.from_iterable(drafter(context) for drafter in drafters)
    reasons: dict[str, str] = {}
    passed: list[tuple[Draft, Trial]] = []
    for draft in islice(drafts, MOST_DRAFTS):
        edits = around_secrets(draft.edits, analysis.result_of(secrets_of))
        trial = None if edits is None else _trial(skill, report, edits, assess)
        problem = objection(report, trial) if trial else None
        if edits and trial and not problem and _settled(trial) >= _targets(draft):
            passed.append((replace(draft, edits=edits), trial))
        untried = words("withheld.secret" if edits is None else "withheld.remains")
        reasons |= _because(draft, problem or untried)
    for draft in drafts:
        reasons |= _because(draft, words("withheld.too-many", limit=str(MOST_DRAFTS)))
    passed.sort(key=lambda tried: _rank(tried[1]))

    fixes: list[Fix] = []
    together: Trial | None = None
    for draft, alone in passed:
        edits = [*(edit for fix in fixes for edit in fix.edits), *draft.edits]
        combined = _trial(skill, report, edits, assess) if together else alone
        if combined is None or objection(report, combined) or not _adds_to(together, combined):
            reasons |= _because(draft, words("withheld.clash"))
            continue
        together = combined
        fixes.append(_as_fix(draft, alone))
    after = together.after if together else report
    gone = {finding.fingerprint for finding in together.removed} if together else set()
    stopped = {finding.fingerprint for finding in together.stopped} if together else set()
    return Suggestions(
        fixes=fixes,
        score_after=after.score,
        verdict_after=after.verdict,
        mode_after=after.mode,
        decisions=[
            Decision(fingerprint=f.fingerprint, reason=_reason(context, f, stopped, reasons))
            for f in report.findings
            if f.fingerprint not in gone
        ],
    )


def objection(before: SkillReport, trial: Trial) -> str | None:
    """Why a tried edit does harm and may not be offered, or None."""
    if trial.added:
        return words("withheld.adds", rule=trial.added[0].rule)
    if trial.waved_through:
        return words("withheld.approves")
    if trial.after.score is not None and trial.after.score < (before.score or 0):
        return words("withheld.lowers")
    return None


def _as_fix(draft: Draft, trial: Trial) -> Fix:
    return Fix(
        summary=draft.summary,
        edits=list(draft.edits),
        removes=[finding.fingerprint for finding in trial.removed],
        stops=[finding.fingerprint for finding in trial.stopped],
        score_after=trial.after.score,
        verdict_after=trial.after.verdict,
        mode_after=trial.after.mode,
    )


def _trial(
    skill: Skill, report: SkillReport, edits: Sequence[Edit], assess: Assess
) -> Trial | None:
    try:
        return None if overlap(edits) else try_edits(skill, report, edits, assess)
    except InputError:  # The edit took the skill past a limit.
        return None


def _settled(trial: Trial) -> set[str]:
    return {finding.fingerprint for finding in (*trial.removed, *trial.stopped)}


def _adds_to(earlier: Trial | None, later: Trial) -> bool:
    return earlier is None or _settled(later) > _settled(earlier)


def _rank(trial: Trial) -> tuple[int, ...]:
    """A sort key: by points gained, then by the findings removed, gravest first."""
    counts = (sum(f.severity == severity for f in trial.removed) for severity in _SEVERITIES)
    return (-(trial.after.score or 0), *(-count for count in counts))


def _targets(draft: Draft) -> set[str]:
    return {finding.fingerprint for finding in draft.targets}


def _because(draft: Draft, reason: str) -> dict[str, str]:
    return dict.fromkeys(_targets(draft), reason)


def _reason(
    context: DraftContext, finding: Finding, stopped: set[str], reasons: dict[str, str]
) -> str:
    if finding.fingerprint in stopped:
        return words("decide.stopped")
    if context.report.interactive_by_design and finding.category == "interactive":
        return words("decide.by-design")
    if finding.category == "interactive" and is_conversation(context):
        return words("decide.conversation")
    known = templates()["decide"]
    general = known.get(finding.rule) or known[finding.category]
    return reasons.get(finding.fingerprint) or str(general)
