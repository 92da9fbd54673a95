"""The few causes that hold back the most skills."""

from collections import Counter, defaultdict
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Literal

from ..model import Finding, SkillReport

MOST_CAUSES = 5

Kind = Literal["callee", "shared", "rule"]
"""One skill that others call, one line of a file that they share, or one rule in each of them."""


@dataclass(frozen=True)
class CommonCause:
    kind: Kind
    example: Finding
    holds_back: list[SkillReport]
    frees: int
    """How many of those skills have nothing else to fix."""


def top_causes(
    skills: list[SkillReport], obstacles: Mapping[str, list[Finding]]
) -> list[CommonCause]:
    """The commonest causes. `obstacles` has each skill's serious findings, by its path."""
    sharers = Counter(key for s in skills for key in {_place(f) for f in obstacles[s.path]})
    held: dict[tuple[Kind, str], list[tuple[SkillReport, Finding, bool]]] = defaultdict(list)
    for skill in skills:
        own = {_cause(f, sharers[_place(f)] > 1): f for f in reversed(obstacles[skill.path])}
        for key, finding in own.items():
            held[key].append((skill, finding, len(own) == 1))
    causes = [
        CommonCause(
            kind, hits[0][1], [skill for skill, _, _ in hits], sum(only for _, _, only in hits)
        )
        for (kind, _), hits in sorted(held.items())
    ]
    # Between equals, one edit that helps many beats an edit in each, and critical comes first.
    causes.sort(key=lambda c: (-len(c.holds_back), c.kind == "rule", c.example.severity, -c.frees))
    return causes[:MOST_CAUSES]


def _place(finding: Finding) -> str:
    return f"{finding.path}:{finding.line} {finding.rule}"


def _cause(finding: Finding, is_shared: bool) -> tuple[Kind, str]:
    if finding.via:
        # Names repeat in a repository, so the callee is known by the file in which it stops.
        return "callee", " ".join([finding.via[-1], *(r.path for r in finding.related[:1])])
    return ("shared", _place(finding)) if is_shared else ("rule", finding.rule)
