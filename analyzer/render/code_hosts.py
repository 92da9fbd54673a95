"""What the formats for code hosts share: each finding once, at a path in the repository."""

import os
from dataclasses import dataclass
from typing import NamedTuple

from ..judge.gate import Gate
from ..load import layout
from ..model import Finding, Report, Severity, SkillReport
from . import wording


class Annotation(NamedTuple):
    """A finding as a code host shows it beside the line."""

    finding: Finding
    skill: SkillReport
    level: Severity
    """`info` where the gate excuses the skill, since a code host fails a change on an error."""

    @property
    def text(self) -> str:
        finding, skill = self.finding, self.skill
        rows = [finding.message]
        if finding.condition:
            rows.append(f"When: {wording.reach(finding)}")
        if finding.via:
            rows.append(f"Via: {wording.chain(skill, finding)}")
        if skill.mode or skill.interactive_by_design:
            rows.append(f"Verdict: {wording.verdict(skill)}")
        return "\n".join([*rows, f"Fix: {finding.fix}"])


@dataclass(frozen=True)
class RepositoryView:
    """Which findings a code host is shown, at what level, and under which paths."""

    root: str
    """The top of the repository, which code hosts take paths from."""
    gate: Gate
    show_info: bool = False

    def path(self, path: str) -> str:
        """The path from the root, or the absolute one of a file outside it."""
        real = os.path.realpath(path)
        return layout.relative_to(real, self.root) if layout.is_within(real, self.root) else real

    def findings(self, report: Report) -> list[Annotation]:
        """Each finding once. One in a shared file goes to the skill for which it is worst."""
        once: dict[tuple[object, ...], Annotation] = {}
        for skill in report.skills:
            for finding in skill.findings:
                if finding.severity == "info" and not self.show_info:
                    continue
                level = "info" if self.gate.exempts(skill) else finding.severity
                item = Annotation(finding, skill, level)
                place = finding.path, finding.line, finding.column
                key = (*place, finding.rule, finding.subject, *finding.via)
                once[key] = min(once.get(key, item), item, key=urgency)
        return list(once.values())


def urgency(item: Annotation) -> tuple[bool, int]:
    """A sort key that puts new findings before baselined ones, and then the gravest first."""
    return item.finding.baselined, list(wording.SEVERITIES).index(item.level)
