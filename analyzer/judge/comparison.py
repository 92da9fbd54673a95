"""What a change does to each skill: what `asymmetry diff --format json` prints."""

from collections.abc import Iterator, Sequence
from typing import Literal

from pydantic import Field

from ..model import (
    Finding,
    Footprint,
    Mode,
    Model,
    Problem,
    SkillReport,
    Suppressed,
    Trait,
    Verdict,
)
from .gate import Gate

Direction = Literal["worse", "better", "added", "removed", "same"]

_BEST_FIRST: list[Verdict] = ["ready", "unknown", "risky", "blocked"]
_SEVERITIES = ["info", "warning", "critical"]


class SkillChange(Model):
    """A field that ends in `_before` is null for an added skill, and `_after` for a removed one."""

    name: str
    path: str
    path_before: str | None
    direction: Direction = Field(description="Of the verdict, with or without its flag.")
    verdict_before: Verdict | None
    verdict_after: Verdict | None
    mode_before: Mode | None
    mode_after: Mode | None
    score_before: int | None
    score_after: int | None
    findings_new: list[Finding] = Field(description="With those that have grown worse.")
    findings_fixed: list[Finding] = Field(description="At their earlier lines.")
    findings_suppressed: list[Suppressed] = Field(description="Newly switched off by a comment.")
    footprint_new: Footprint = Field(description="With what only some runs needed or did before.")
    settings_only: bool = Field(
        default=False,
        description="The settings or stored answers changed, and none of its files did.",
    )
    interactive_by_design: bool
    fails: bool = Field(description="Whether it makes the command exit 1.")


class Comparison(Model):
    """What a change does to the readiness of the skills that it touches."""

    schema_version: Literal[1] = 1
    ref: str
    base: str = Field(description="The commit at which the branch left `ref`.")
    settings_changed: bool = Field(
        description="The configuration, team rules, baseline or stored answers did."
    )
    skills: list[SkillChange]
    errors: list[Problem]
    skipped: list[Problem]


def paired(
    before: Sequence[SkillReport], after: Sequence[SkillReport]
) -> Iterator[tuple[SkillReport | None, SkillReport | None]]:
    """The skills before and after, paired by path, or if one has moved, by its text or name."""
    old, new = {s.path: s for s in before}, {s.path: s for s in after}
    for field in ("path", "content_hash", "name"):
        waiting = {getattr(skill, field): path for path, skill in old.items()}
        for path, skill in list(new.items()):
            if (earlier := waiting.pop(getattr(skill, field), None)) is not None:
                yield old.pop(earlier), new.pop(path)
    yield from ((skill, None) for skill in old.values())
    yield from ((None, skill) for skill in new.values())


def compare(before: SkillReport | None, after: SkillReport | None, gate: Gate) -> SkillChange:
    skill = after or before
    assert skill
    old = {finding.fingerprint: finding for finding in before.findings} if before else {}
    findings, suppressed = (after.findings, after.suppressed) if after else ([], [])
    new = [finding for finding in findings if _is_new(finding, old.get(finding.fingerprint))]
    remaining = {f.fingerprint for f in (*findings, *(item.finding for item in suppressed))}
    was_suppressed = {item.finding.fingerprint for item in before.suppressed} if before else set()
    direction = _direction(before, after)
    harms = direction == "worse" or any(finding.severity == "critical" for finding in new)
    # Findings also go when the skill does, or when its prose can no longer be read.
    can_tell = after is not None and (after.verdict != "unknown" or direction == "same")
    return SkillChange(
        name=skill.name,
        path=skill.path,
        path_before=before.path if before else None,
        direction=direction,
        verdict_before=before.verdict if before else None,
        verdict_after=after.verdict if after else None,
        mode_before=before.mode if before else None,
        mode_after=after.mode if after else None,
        score_before=before.score if before else None,
        score_after=after.score if after else None,
        findings_new=sorted(new, key=lambda finding: -_SEVERITIES.index(finding.severity)),
        findings_fixed=[f for key, f in old.items() if can_tell and key not in remaining],
        findings_suppressed=[s for s in suppressed if s.finding.fingerprint not in was_suppressed],
        footprint_new=_gained(_footprint(before), _footprint(after)),
        interactive_by_design=skill.interactive_by_design,
        fails=harms and not gate.exempts(skill),
    )


def _is_new(finding: Finding, earlier: Finding | None) -> bool:
    if earlier is None:
        return True
    now, then = (_SEVERITIES.index(item.severity) for item in (finding, earlier))
    return (now, finding.always) > (then, earlier.always)


def _direction(before: SkillReport | None, after: SkillReport | None) -> Direction:
    if before is None or after is None:
        return "removed" if before else "added"
    was, now = _ranks(before), _ranks(after)
    if before.mode and after.mode and set(after.mode.flag.split()) - set(before.mode.flag.split()):
        now[0] = now[1]  # A caller that passes the earlier flags gets the verdict without.
    if any(a > b for a, b in zip(now, was, strict=True)):
        return "worse"
    return "same" if now == was else "better"


def _ranks(skill: SkillReport) -> list[int]:
    """The ranks of the skill's verdict with its flag and without. Higher is worse."""
    without = skill.mode.verdict_without if skill.mode else skill.verdict
    return [_BEST_FIRST.index(skill.verdict), _BEST_FIRST.index(without)]


def _footprint(skill: SkillReport | None) -> Footprint:
    return (skill.footprint if skill else None) or Footprint()


def _gained(before: Footprint, after: Footprint) -> Footprint:
    def gained(old: list[Trait], new: list[Trait]) -> list[Trait]:
        known = {(i.kind, i.text, always) for i in old for always in (i.always, False)}
        return [item for item in new if (item.kind, item.text, item.always) not in known]

    return Footprint(**{name: gained(getattr(before, name), items) for name, items in after})
