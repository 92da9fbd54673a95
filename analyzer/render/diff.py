"""What `asymmetry diff` prints: a line a skill, then what a reviewer must see in each."""

from collections import Counter
from collections.abc import Iterator
from functools import partial
from typing import NamedTuple

from ..judge.comparison import Comparison, SkillChange
from ..model import Entry, Finding, Location, Mode
from . import markdown_parts as md
from . import wording
from .escape import terminal
from .json_report import render_json
from .needs import qualified
from .terminal import Paint, page, wrap

_STYLES = {"worse": "blocked", "better": "ready"}
_MARKS = {"worse": "🔴", "better": "🟢", "added": "🆕", "removed": "🗑️", "same": "⚪"}
_SETTINGS = "The configuration, a team rule, the baseline or the stored answers changed too."


class Remark(NamedTuple):
    label: str
    text: str
    style: str = "bold"
    fix: str = ""


def render_diff(comparison: Comparison, format: str, *, color: bool) -> str:
    if format == "json":
        return render_json(comparison)
    if format == "markdown":
        return md.fitted(partial(_markdown, comparison))
    return _text(comparison, Paint(color))


def _headline(comparison: Comparison) -> str:
    skills = comparison.skills
    directions: Counter[str] = Counter(skill.direction for skill in skills)
    parts = [
        f"{directions[name]:,} {name}" for name in _MARKS if name != "same" and directions[name]
    ]
    parts += [wording.count(n, noun) for noun, n in _tally(skills).items() if n]
    if comparison.errors:
        parts.append(f"{len(comparison.errors):,} not analysed")
    if not skills:
        return parts[0] if parts else "No skill is touched"
    return (
        f"{wording.count(len(skills), 'skill')} touched: {', '.join(parts) or 'no verdict changes'}"
    )


def _tally(skills: list[SkillChange]) -> dict[str, int]:
    """The numbers of new critical findings and effects. One in a shared file counts once."""
    findings = (f for skill in skills for f in skill.findings_new if not f.via)
    effects = (effect for skill in skills for effect in skill.footprint_new.effects)
    return {
        "new critical finding": len(
            {(f.path, f.line, f.rule) for f in findings if f.severity == "critical"}
        ),
        "new effect": len({(effect.path, effect.text) for effect in effects}),
    }


def _movement(skill: SkillChange) -> tuple[str, str]:
    """The verdict and the score, as "before → after" where they have changed."""

    def verdict(name: str | None, mode: Mode | None, absent: str) -> str:
        return f"{name} with `{mode.flag}`" if mode else name or absent

    verdicts = [
        verdict(skill.verdict_before, skill.mode_before, "added"),
        verdict(skill.verdict_after, skill.mode_after, "removed"),
    ]
    scores = ["–" if n is None else str(n) for n in (skill.score_before, skill.score_after)]
    return " → ".join(dict.fromkeys(verdicts)), " → ".join(dict.fromkeys(scores))


def _remarks(skill: SkillChange) -> Iterator[Remark]:
    def at(text: str, place: Entry | Location) -> str:
        file = "line " if place.path in (skill.path, skill.path_before) else f"{place.path}:"
        return f"{text} ({file}{place.line})"

    def serious(findings: list[Finding]) -> list[Finding]:
        return [finding for finding in findings if finding.severity != "info"]

    new = skill.footprint_new
    for f in serious(skill.findings_new):
        yield Remark(f"New {f.severity}", at(f.message, f), f.severity, f.fix)
    for effect in new.effects:
        yield Remark(f"Now {effect.kind}", at(qualified(effect), effect), "warning")
    for label, traits in (
        ("New input", new.inputs),
        ("New login", new.logins),
        ("Not read", new.not_read),
    ):
        yield from (Remark(label, at(qualified(trait), trait)) for trait in traits)
    for label, kind in (("New in allowed-tools", "granted"), ("New permission", "needed")):
        if rules := [trait.text for trait in new.permissions if trait.kind == kind]:
            yield Remark(label, ", ".join(rules))
    for item in skill.findings_suppressed:
        yield Remark(
            "Suppressed", at(f'{item.finding.message}, because "{item.reason}"', item.finding)
        )
    label, style = ("Switched off", "bold") if skill.settings_only else ("Fixed", "ready")
    yield from (Remark(label, f.message, style) for f in serious(skill.findings_fixed))
    if skill.settings_only and skill.direction == "removed":
        yield Remark("Switched off", "the skill is still there, but is no longer checked")
    if skill.path_before not in (None, skill.path):
        yield Remark("Moved", f"from `{skill.path_before}`")
    if (
        skill.interactive_by_design
        and not skill.fails
        and (skill.direction == "worse" or serious(skill.findings_new))
    ):
        yield Remark("Meant for a person", "it fails no gate")


def _text(comparison: Comparison, paint: Paint) -> str:
    blocks = []
    for skill in comparison.skills:
        verdicts, scores = _movement(skill)
        verdicts = paint(terminal(verdicts), _STYLES.get(skill.direction, "bold"))
        rows = [f"{paint(terminal(skill.name), 'bold')}: {verdicts}, score {scores}"]
        rows[0] += f"  {paint(terminal(skill.path), 'dim')}"
        for item in _remarks(skill):
            label = f"  {item.label}: "
            first, *rest = wrap(item.text, label, "    ")
            rows += [paint(label, item.style) + first.removeprefix(label), *rest]
            rows += wrap(item.fix, "    Fix: ") if item.fix else []
        blocks.append(rows)
    summary = [f"{_headline(comparison)}.", *[_SETTINGS] * comparison.settings_changed]
    return page([*blocks, wrap(" ".join(summary))])


def _markdown(comparison: Comparison, limit: int) -> list[str]:
    blocks = [f"## {_headline(comparison)}", _SETTINGS * comparison.settings_changed]
    rows, details = [], []
    for skill in comparison.skills[:limit]:
        items = list(_remarks(skill))
        cells = map(md.cell, [*_movement(skill), _summary(skill, items)])
        rows.append([_mark(skill), md.name(skill.name), *cells])
        bullets = [
            f"- **{item.label}:** {md.words(item.text)}"
            + (f"<br>Fix: {md.words(item.fix)}" if item.fix else "")
            for item in items[:limit]
        ]
        if bullets:
            details += [f"**{md.name(skill.name)}** · {md.name(skill.path)}", "\n".join(bullets)]
            details.append(md.more(len(items), limit, "json"))
    if rows:
        blocks += md.table(["", "Skill", "Verdict", "Score:", "What changed"], rows, limit)
    blocks += [md.more(len(comparison.skills), limit, "json"), *details]
    return blocks + md.problems(comparison.errors, comparison.skipped, limit)


def _summary(skill: SkillChange, items: list[Remark]) -> str:
    """The remarks' labels, each once, quoting the effect that is hardest to take back."""
    labels = Counter(item.label for item in items)
    quoted = {f"Now {e.kind}": f" {e.text}" for e in skill.footprint_new.effects[:1]}
    return "; ".join(
        label.lower() + quoted.get(label, "") + (f" ({number})" if number > 1 else "")
        for label, number in labels.items()
    )


def _mark(skill: SkillChange) -> str:
    if skill.fails:
        return _MARKS["worse"]
    if skill.settings_only and skill.direction in ("better", "removed"):
        return "🟡"
    has_news = (
        any(dict(skill.footprint_new).values())
        or skill.findings_suppressed
        or any(f.severity != "info" for f in skill.findings_new)
    )
    return "🟡" if skill.direction == "same" and has_news else _MARKS[skill.direction]
