"""Runs the checks, and turns their hits into findings."""

import os
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import chain

from ..flow.analysis import Analysis, Reach
from ..load.settings import Settings
from ..model import Finding, Related
from ..read.answers import quoted_line
from ..read.excerpts import fingerprint_key, fingerprint_of, identifying_words, location
from ..read.facts import Fact
from . import catalog
from .background import is_background
from .catalog import Rule
from .inherited import inherited_hits
from .registry import Hit, checks
from .registry import Result as Result
from .team import team_hits


def run_checks(analysis: Analysis) -> list[Result]:
    """The skill's own findings, and then those that it inherits from the skills it calls."""
    inherited = (
        (catalog.rule(rule_id), hit)
        for rule_id, hit in inherited_hits(analysis, _blockers)
        if is_selected(rule_id, analysis.settings)
    )
    return [*_own_results(analysis), *as_results(analysis, inherited)]


def _own_results(analysis: Analysis) -> Iterator[Result]:
    hits = (
        (catalog.rule(rule_id), hit)
        for rule_id, check in checks().items()
        if is_selected(rule_id, analysis.settings)
        for hit in check(analysis)
    )
    team = (item for item in team_hits(analysis) if is_selected(item[0].id, analysis.settings))
    return as_results(analysis, chain(hits, team))


def _blockers(analysis: Analysis) -> list[Result]:
    return [result for result in _own_results(analysis) if result.finding.severity == "critical"]


def is_selected(rule_id: str, settings: Settings) -> bool:
    if settings.select and not catalog.matches(rule_id, settings.select):
        return False
    return not (settings.ignore and catalog.matches(rule_id, settings.ignore))


def as_results(analysis: Analysis, hits: Iterable[tuple[Rule, Hit]]) -> Iterator[Result]:
    seen: Counter[str] = Counter()
    for rule, hit in hits:
        answer = _answer(analysis, rule, hit)
        if answer == "fault" or (rule.id in checks() and is_background(analysis, hit)):
            hit = replace(hit, doubtful=answer != "fault")
        if answer != "none" and (analysis.settings.pedantic or not hit.doubtful):
            yield Result(hit, _finding(analysis, rule, hit, _fingerprint(rule, hit, seen)))


def _answer(analysis: Analysis, rule: Rule, hit: Hit) -> str | None:
    """The stored review answer for this rule at this line, if there is one."""
    path = hit.at.source.path
    for stored in analysis.settings.answers.about(path):
        if stored.rule == rule.id and stored.id == quoted_line(hit.at, rule.id).id:
            analysis.gathered.answers.add((path, stored))
            return stored.answer
    return None


def _finding(analysis: Analysis, rule: Rule, hit: Hit, fingerprint: str) -> Finding:
    reach, phase, related = Reach(True, None), None, list(hit.related)
    if isinstance(hit.where, Fact):
        trail = analysis.trail(hit.where)
        reach, phase = analysis.reach(hit.where), trail[-1].block.section.title or None
        related += [(use.at, "reached from here") for use in trail[1:][-1:]]
    source, main = hit.at.source, analysis.skill.source
    file = "line " if source.path == main.path else f"{source.path}:"
    step = f'"{phase}"' if phase else f"the step at {file}{hit.at.line}"
    if isinstance(hit.where, Fact) and (page := hit.where.block).at.source.path != main.path:
        # The edit belongs in the page, and not in the step that loads it.
        name, title = os.path.basename(page.at.source.path), page.section.title
        step = f'"{title}" of `{name}`' if title else f"`{name}`"
    fields = {
        "subject": hit.subject,
        "skill": analysis.skill.name,
        "step": step,
        **hit.fields,
    }
    return Finding(
        **location(hit.at),
        rule=rule.id,
        category=rule.category,
        severity=analysis.settings.severities.get(rule.id) or hit.severity or rule.severity,
        confidence="low" if hit.doubtful else "high",
        message=catalog.fill(rule.message, fields),
        fix=catalog.fill(rule.other_fixes.get(hit.fix, rule.fix), fields),
        subject=hit.subject,
        phase=phase,
        always=reach.always if hit.always is None else hit.always,
        condition=reach.condition,
        related=[Related(**location(at), note=note) for at, note in related],
        via=list(hit.via),
        fingerprint=fingerprint,
    )


def _fingerprint(rule: Rule, hit: Hit, seen: Counter[str]) -> str:
    """A finding's id, made from its words so that it survives moving. Duplicates are numbered."""
    words = identifying_words(hit.at if isinstance(hit.where, Fact) else None, hit.subject)
    key = fingerprint_key(rule.id, hit.at.source.path, words)
    seen[key] += 1
    return fingerprint_of(key, seen[key])
