"""The score out of ten. docs/scoring.md states the formula."""

from collections.abc import Sequence

from ..model import Category, Deduction, Finding, Verdict

CATEGORY_NAMES: dict[Category, str] = {
    "interactive": "interactive dependencies",
    "input": "input gaps",
    "context": "context assumptions",
    "output": "output format drift",
    "silent": "silent failure paths",
}
_FLOORS = {"blocked": 0, "risky": 4, "ready": 8}
_OMISSIONS = {
    "output/no-contract": "no stated output format",
    "silent/no-failure-path": "no stated failure path",
}


def gravest_first(finding: Finding) -> tuple[bool, bool]:
    """A sort key: critical findings first, and among equals those that every run meets."""
    return finding.severity != "critical", not finding.always


def score_of(
    verdict: Verdict, findings: Sequence[Finding], main_file: str
) -> tuple[int | None, list[Deduction]]:
    """The score and its deductions. A kind of fault costs points once, however common it is."""
    if verdict == "unknown":
        return None, []
    score, deductions = 10, []
    for points, reason in _losses(verdict, findings, main_file):
        if lost := min(points, score - _FLOORS[verdict]):
            score -= lost
            deductions.append(Deduction(points=lost, reason=reason))
    return score, deductions


def _losses(verdict: Verdict, findings: Sequence[Finding], main_file: str) -> list[tuple[int, str]]:
    def cited(finding: Finding) -> str:
        file = "line " if finding.path == main_file else f"{finding.path}:"
        return f"{finding.rule}, {file}{finding.line}"

    serious = sorted(
        (finding for finding in findings if finding.severity != "info"), key=gravest_first
    )
    losses = []
    if serious:
        worst = serious[0]
        place = cited(worst)
        if verdict == "blocked":
            losses.append((7, f"every unattended run stops ({place})"))
        elif worst.severity == "critical":
            losses.append((4, f"some unattended runs stop ({place})"))
        else:
            losses.append((3, f"the result may be wrong ({place})"))
        for category, name in CATEGORY_NAMES.items():
            first = next((finding for finding in serious if finding.category == category), None)
            if first and category != worst.category:
                losses.append((1, f"{name} ({cited(first)})"))
    rules = {finding.rule for finding in findings}
    return losses + [(1, reason) for rule, reason in _OMISSIONS.items() if rule in rules]
