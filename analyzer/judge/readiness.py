"""What many skill reports say together: what can be scheduled, and what to fix first."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal, get_args

from ..model import Category, Finding, Report, Severity, SkillReport
from .causes import CommonCause, top_causes
from .copies import Group, group_copies

Standing = Literal["ready", "inputs", "flagged", "risky", "blocked", "unknown", "reference"]
"""A verdict, with `ready` split up: as it is, with inputs, with a flag, and nothing to run."""

_WORST_FIRST: list[Standing] = [
    "blocked",
    "risky",
    "unknown",
    "flagged",
    "inputs",
    "ready",
    "reference",
]
SCHEDULABLE: list[Standing] = ["ready", "inputs", "flagged"]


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
    """One for each distinct skill, by verdict and then fewest fixes left. The rest count these."""
    standings: dict[Standing, list[SkillReport]]
    scores: list[int]
    """How many skills have each score from 0 to 10, without reference material."""
    categories: list[CategoryCount]
    fixes_left: dict[str, int]
    """By path."""
    causes: list[CommonCause]
    one_fix: list[OneFix]
    blockers: list[Blocker]

    @property
    def schedulable(self) -> int:
        return sum(len(self.standings[name]) for name in SCHEDULABLE)

    @property
    def runnable(self) -> int:
        return len(self.groups) - len(self.standings["reference"])


def assess(report: Report) -> Readiness:
    by_path = {skill.path: skill for skill in report.skills}
    left = {skill.path: _fixes_left(skill, by_path) for skill in report.skills}
    groups = sorted(group_copies(report.skills), key=lambda group: _rank(group.original, left))
    skills = [group.original for group in groups]
    standings: dict[Standing, list[SkillReport]] = {name: [] for name in get_args(Standing)}
    for skill in skills:
        standings[standing(skill)].append(skill)
    scores = Counter(skill.score for skill in skills if standing(skill) != "reference")
    held = [s for s in skills if s.verdict in ("blocked", "risky") and not s.reference_only]
    return Readiness(
        files=len(report.skills),
        groups=groups,
        standings=standings,
        scores=[scores[score] for score in range(11)],
        categories=[_count(category, skills) for category in get_args(Category)],
        fixes_left=left,
        causes=top_causes(held, {skill.path: serious(skill) for skill in held}),
        one_fix=[OneFix(skill, found) for skill in skills if (found := only_obstacle(skill))],
        blockers=_blockers(groups, by_path),
    )


def standing(skill: SkillReport) -> Standing:
    if skill.verdict != "ready":
        return skill.verdict
    if skill.reference_only:
        return "reference"
    if skill.mode:
        return "flagged"
    needs_input = skill.footprint and any(item.always for item in skill.footprint.inputs)
    return "inputs" if needs_input else "ready"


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


def _fixes_left(skill: SkillReport, by_path: dict[str, SkillReport]) -> int:
    """How many fixes the skill needs, counting the critical findings of its called skills."""
    own = [finding for finding in serious(skill) if not finding.via]
    callees = [
        _follow(skill, via, by_path) for via in {tuple(f.via) for f in serious(skill) if f.via}
    ]
    critical = (sum(f.severity == "critical" for f in c.findings) if c else 1 for c in callees)
    return len(own) + sum(max(1, number) for number in critical)


def _rank(skill: SkillReport, left: dict[str, int]) -> tuple[int, int, int, str, str]:
    verdict = _WORST_FIRST.index(standing(skill))
    return verdict, left[skill.path], -(skill.score or 0), skill.name.lower(), skill.path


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


def _blockers(groups: list[Group], by_path: dict[str, SkillReport]) -> list[Blocker]:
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
    skill: SkillReport, names: Sequence[str], by_path: dict[str, SkillReport]
) -> SkillReport | None:
    """The skill at the end of a chain of calls. Names repeat in a repository; paths do not."""
    for name in names:
        called = (by_path[path] for path in skill.calls if path in by_path)
        match = next((other for other in called if other.name == name), None)
        if match is None:
            return None
        skill = match
    return skill
