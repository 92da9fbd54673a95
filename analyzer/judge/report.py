"""Turns the results of the checks into a skill's report: its verdict, score and notes."""

from collections.abc import Sequence

from ..checks.engine import Result, run_checks
from ..flow.analysis import Analysis
from ..flow.calls import Calls
from ..flow.unread import unread_parts
from ..load.source import content_hash
from ..model import Entry, Mode, ModeVerdict, SkillReport, Verdict
from ..read.modes import Selector
from ..read.prose.facts import Shapes
from .purpose import is_interactive_by_design, is_reference_material
from .score import score_of
from .suppress import apply_suppressions
from .walk import AgentWalk, fewest_flags


def judge(analysis: Analysis, results: Sequence[Result], *, full: bool = False) -> SkillReport:
    """The report on a skill's results. `full` adds the two profiles and the drawn graph."""
    skill = analysis.skill
    if not analysis.overview.is_readable:
        results = [r for r in results if r.finding.rule not in _NEED_PROSE]
    results, suppressed, comment_notes = apply_suppressions(analysis, results)
    active = sorted(
        (result for result in results if not result.hit.unless_flags),
        key=lambda r: (r.finding.path != skill.source.path, r.finding.path, r.hit.at.start),
    )
    findings = [result.finding for result in active]
    walk = AgentWalk(analysis, active)
    unread = unread_parts(analysis) if walk.verdict == "ready" else []
    verdict: Verdict = "unknown" if unread else walk.verdict
    by_mode = _mode_reports(analysis, full and verdict == "ready")
    modes = [
        ModeVerdict(
            argument=s.name, default=s.is_default, verdict=r.verdict, verdict_text=r.verdict_text
        )
        for s, r in by_mode.items()
    ]
    # A loud stop or an unread script is no fault on one branch, but it is on all of them.
    if verdict == "ready" and modes and all(m.verdict in ("blocked", "unknown") for m in modes):
        return next(iter(by_mode.values())).model_copy(update={"modes": modes})
    mode = None
    if verdict != "blocked" and (flags := fewest_flags(results)):
        mode = Mode(flag=" ".join(flags), verdict_without=AgentWalk(analysis, results).verdict)
    score, deductions = score_of(verdict, findings, skill.source.path)
    reference_only = verdict == "ready" and is_reference_material(analysis)
    human = agent = None
    if full:
        from .profiles.build import profiles

        human, agent = profiles(analysis, results, walk)
    calls = analysis.result_of(Calls)
    return SkillReport(
        name=skill.name,
        path=skill.source.path,
        description=skill.frontmatter.text("description").strip(),
        host=analysis.host_name,
        verdict=verdict,
        verdict_text=_verdict_text(verdict, mode, reference_only, unread),
        mode=mode,
        modes=modes,
        score=score,
        deductions=deductions,
        has_output_contract=bool(analysis.facts(Shapes)),
        reference_only=reference_only,
        interactive_by_design=is_interactive_by_design(analysis),
        findings=findings,
        suppressed=suppressed,
        answers_used=_answers_used(analysis) + sum(calls.found(_answers_used)),
        notes=_notes(analysis) + comment_notes,
        files=list(analysis.gathered.loaders),
        calls=sorted({call.path for call in calls.direct}),
        called_files=sorted(set[str]().union(*calls.found(_files))),
        content_hash=content_hash(skill.source),
        human=human,
        agent=agent,
        graph=walk.drawn() if full else None,
    )


# These report what the prose does not say, which cannot be known of prose that was not read.
_NEED_PROSE = ("output/no-contract", "silent/no-failure-path", "input/argument")


def _answers_used(analysis: Analysis) -> int:
    return len(analysis.gathered.answers)


def _files(analysis: Analysis) -> list[str]:
    return list(analysis.gathered.sources)


def _mode_reports(analysis: Analysis, full: bool) -> dict[Selector, SkillReport]:
    """A report for each mode, judged as a skill of its own without the others' sections."""
    selectors, reports = [] if analysis.mode else analysis.overview.selectors, {}
    if selectors and all(selector.is_flag for selector in selectors):
        selectors = [Selector("", (), is_default=True), *selectors]
    for selector in selectors:
        alone = Analysis(analysis.skill, analysis.settings, analysis.gathered, selector)
        reports[selector] = judge(alone, run_checks(alone), full=full)
    return reports


def _verdict_text(
    verdict: Verdict, mode: Mode | None, reference_only: bool, unread: Sequence[str]
) -> str:
    if unread:
        more = f" and {len(unread) - 3} more" if unread[3:] else ""
        text = f"unknown: could not read {', '.join(unread[:3])}{more}, which every run uses"
        return f"{text}; {mode.verdict_without} without `{mode.flag}`" if mode else text
    if verdict == "unknown":
        return "unknown: most of its prose is not in English"
    if mode and mode.verdict_without != verdict:
        return f"{verdict} with `{mode.flag}`, {mode.verdict_without} without"
    if mode:
        return f"{verdict} with `{mode.flag}`, and asks more without"
    return f"{verdict} (reference material)" if reference_only else verdict


def _notes(analysis: Analysis) -> list[Entry]:
    skill, texts = analysis.skill, []
    if skill.frontmatter.problem:
        texts.append(skill.frontmatter.problem)
    if not analysis.overview.is_readable:
        texts.append("most of the prose is not in English, so most faults in it will be missed")
    stored = analysis.settings.answers.about
    of_sentences = {(p, a) for p in analysis.gathered.sources for a in stored(p) if not a.rule}
    if outdated := len(of_sentences - analysis.gathered.answers):
        texts.append(f"stored answers that no longer match: {outdated}; run `asymmetry review`")
    return [Entry(text=text, path=skill.source.path, line=1) for text in texts] + list(
        analysis.gathered.notes.values()
    )
