"""What `suggest --format json` prints."""

import base64
from collections.abc import Sequence
from typing import Literal

from ..load import layout
from ..model import Finding, Model, Problem, Report, Suggestions, Verdict
from .offers import Offer
from .patch import Patch


class SkillSuggestions(Suggestions):
    name: str
    path: str
    score: int | None
    verdict: Verdict
    findings: list[Finding]
    no_diff: str | None
    """Why its fixes are not in the diff."""


class SuggestReport(Model):
    schema_version: Literal[1] = 1
    skills: list[SkillSuggestions]
    diff: str | None
    """None if its bytes are not UTF-8. They are then in `diff_base64`."""
    diff_base64: str | None
    apply_in: str
    errors: list[Problem]
    skipped: list[Problem]


def suggest_report(report: Report, offers: Sequence[Offer], patch: Patch) -> SuggestReport:
    try:
        text = patch.diff.decode()
    except UnicodeDecodeError:
        text = None
    return SuggestReport(
        skills=[
            SkillSuggestions(
                name=offer.skill.name,
                path=offer.skill.path,
                score=offer.skill.score,
                verdict=offer.skill.verdict,
                findings=offer.skill.findings,
                no_diff=offer.no_diff if offer.fixes else None,
                **dict(offer.skill.suggestions or {}),
            )
            for offer in offers
        ],
        diff=text,
        diff_base64=base64.b64encode(patch.diff).decode() if text is None else None,
        apply_in=layout.relative_to(patch.folder),
        errors=report.errors,
        skipped=report.skipped,
    )
