"""What many skill reports say together: what can be scheduled, and what to fix first."""

from collections import Counter, defaultdict
from dataclasses import dataclass
from typing import Literal, get_args

from ..model import Category, Finding, Report, Severity, SkillReport
from .copies import Group, group_copies

Standing = Literal["ready", "flagged", "risky", "blocked", "unknown", "reference"]
"""A verdict, with `ready` split into three: as it is, only with a flag, and nothing to run."""

_WORST_FIRST: list[Standing] = ["blocked", "risky", "unknown", "flagged", "ready", "reference"]


@dataclass(frozen=True)
class CategoryCount:
    category: Category
    severities: Counter[Severity]
    commonest_rule: str | None


@dataclass(frozen=True)
class OneFix:
    skill: SkillReport
    finding: Finding


@dataclass(frozen=True)
class Blocker:
    """A skill whose critical or warning findings reach the skills that call it."""

    name: str
    skill: SkillReport | None
    """None if it is not in the report."""
    blocks: list[SkillReport]
    """The callers whose every run stops in it."""
    endangers: list[SkillReport]


@dataclass(frozen=True)
class Readiness:
    files: int
    groups: list[Group]
    """One for each distinct skill, worst first. Every other field counts these."""
    standings: dict[Standing, list[SkillReport]]
    scores: list[int]
    """How many skills have each score from 0 to 10, without reference material."""
    categories: list[CategoryCount]
    one_fix: list[OneFix]
    blockers: list[Blocker]

    @property
    def schedulable(self) -> int:
        return len(self.standings["ready"]) + len(self.standings["flagged"])

    @property
    def runnable(self) -> int:
        return len(self.groups) - len(self.standings["reference"])


def assess(report: Report) -> Readiness:
    groups = sorted(group_copies(report.skills), key=lambda group: _worst_first(group.original))
    skills = [group.original for group in groups]
    standings: dict[Standing, list[SkillReport]] = {name: [] for name in get_args(Standing)}
    for skill in skills:
        standings[standing(skill)].append(skill)
    scores = Counter(skill.score for skill in skills if standing(skill) != "reference")
    return Readiness(
        files=len(report.skills),
        groups=groups,
        standings=standings,
        scores=[scores[score] for score in range(11)],
        categories=[_count(category, skills) for category in get_args(Category)],
        one_fix=[OneFix(skill, found) for skill in skills if (found := only_obstacle(skill))],
        blockers=_blockers(groups, report.skills),
    )


def standing(skill: SkillReport) -> Standing:
    if skill.verdict != "ready":
        return skill.verdict
    if skill.reference_only:
        return "reference"
    return "flagged" if skill.mode else "ready"


def serious(skill: SkillReport) -> list[Finding]:
    """The findings that keep a skill from `ready`: what stops every run first, warnings last."""
    found = [finding for finding in skill.findings if finding.severity != "info"]
    return sorted(
        found, key=lambda f: (0, not f.always) if f.severity == "critical" else (1, False)
    )


def only_obstacle(skill: SkillReport) -> Finding | None:
    """The finding whose fix would make the skill schedulable, if one is enough.

    An inherited finding is no such thing: the skill that it comes from may need many fixes.
    """
    found = serious(skill)
    fixable = skill.verdict in ("blocked", "risky") and not skill.reference_only
    return found[0] if fixable and len(found) == 1 and not found[0].via else None


def _worst_first(skill: SkillReport) -> tuple[int, int, str, str]:
    return _WORST_FIRST.index(standing(skill)), skill.score or 0, skill.name.lower(), skill.path


def _count(category: Category, skills: list[SkillReport]) -> CategoryCount:
    distinct: dict[tuple[str, int, int, str], Finding] = {}
    for skill in skills:
        for finding in skill.findings:
            if finding.category == category:
                distinct[finding.path, finding.line, finding.column, finding.rule] = finding
    rules = Counter(found.rule for found in distinct.values() if found.severity != "info")
    severities = Counter(finding.severity for finding in distinct.values())
    commonest = max(sorted(rules), key=lambda rule: rules[rule], default=None)
    return CategoryCount(category, severities, commonest)


def _blockers(groups: list[Group], every_file: list[SkillReport]) -> list[Blocker]:
    by_path = {skill.path: skill for skill in every_file}
    originals = {copy.skill.path: group.original for group in groups for copy in group.copies}
    callers: dict[tuple[str, str], dict[str, bool]] = defaultdict(dict)
    for group in groups:
        skill = group.original
        for finding in serious(skill):
            if not finding.via:
                continue
            source = _follow(skill, finding.via, by_path)
            source = source and originals.get(source.path, source)
            stops = callers[(source.name, source.path) if source else (finding.via[-1], "")]
            always = finding.always and finding.severity == "critical"
            stops[skill.path] = stops.get(skill.path, False) or always
    blockers = [
        Blocker(
            name,
            by_path.get(path),
            blocks=[by_path[caller] for caller, always in stops.items() if always],
            endangers=[by_path[caller] for caller, always in stops.items() if not always],
        )
        for (name, path), stops in callers.items()
    ]
    return sorted(blockers, key=lambda b: (-len(b.blocks), -len(b.endangers), b.name))


def _follow(
    skill: SkillReport, names: list[str], by_path: dict[str, SkillReport]
) -> SkillReport | None:
    """The skill at the end of a chain of calls. Names repeat in a repository; paths do not."""
    for name in names:
        called = (by_path[path] for path in skill.calls if path in by_path)
        match = next((other for other in called if other.name == name), None)
        if match is None:
            return None
        skill = match
    return skill
