"""Whether a skill fails the check."""

from dataclasses import dataclass

from ..load.config_model import FailOn
from ..model import Finding, SkillReport


@dataclass(frozen=True)
class Gate:
    fail_on: FailOn = "critical"
    min_score: int | None = None
    gate_interactive: bool = False
    """Holds skills that are interactive by design to the same standard as the rest."""

    def exempts(self, skill: SkillReport) -> bool:
        return skill.interactive_by_design and not self.gate_interactive

    def failure(self, skill: SkillReport, *, known_unknown: bool = False) -> str | None:
        """Why the skill fails, or None. `known_unknown`: the baseline accepts an unread skill."""
        if self.exempts(skill):
            return None
        if findings := self.failing_findings(skill):
            worst = "critical finding" if findings[0].severity == "critical" else "warning"
            count = sum(finding.severity == findings[0].severity for finding in findings)
            return f"{count} {worst}{'s' * (count > 1)} (--fail-on {self.fail_on})"
        if skill.verdict == "unknown" and self.fail_on == "warning" and not known_unknown:
            return "its verdict is unknown (--fail-on warning)"
        if self.min_score is not None and (skill.score is None or skill.score < self.min_score):
            score = "no score" if skill.score is None else f"a score of {skill.score}"
            return f"{score} (--min-score {self.min_score})"
        return None

    def failing_findings(self, skill: SkillReport) -> list[Finding]:
        """The findings that fail the gate, critical ones first."""
        critical = [finding for finding in skill.findings if finding.severity == "critical"]
        if self.fail_on == "never" or (self.fail_on == "blocked" and skill.verdict != "blocked"):
            return []
        if self.fail_on == "blocked":
            # Where no one finding is on every path, they block it together.
            critical = [finding for finding in critical if finding.always] or critical
        warnings = [finding for finding in skill.findings if finding.severity == "warning"]
        counted = critical + warnings if self.fail_on == "warning" else critical
        return [finding for finding in counted if not finding.baselined]
