"""The phrases that every format shares. What they return is not yet escaped."""

from ..judge.score import CATEGORY_NAMES
from ..model import Entry, Finding, Location, Severity, SkillReport

CATEGORIES = {category: name.capitalize() for category, name in CATEGORY_NAMES.items()}
SEVERITIES: dict[Severity, str] = {
    "critical": "will break",
    "warning": "may produce wrong output",
    "info": "minor quality loss",
}


def count(number: int, noun: str, plural: str = "") -> str:
    return f"{number:,} {noun if number == 1 else plural or noun + 's'}"


def listing(names: list[str], limit: int = 5) -> str:
    shown = ", ".join(names[:limit])
    return f"{shown} and {len(names) - limit:,} more" if len(names) > limit else shown


def sentence(text: str) -> str:
    """The text with a capital first letter, for a message that stands alone."""
    return text[:1].upper() + text[1:]


def score(skill: SkillReport) -> str:
    return "not scored" if skill.score is None else f"{skill.score}/10"


def verdict(skill: SkillReport) -> str:
    """The verdict with all that qualifies it. One that depends on a mode names the flag."""
    text = skill.verdict_text
    if skill.mode and skill.mode.flag not in text:
        text += f" with `{skill.mode.flag}`, {skill.mode.verdict_without} without"
    if skill.reference_only and "reference" not in text:
        text += " (reference material)"
    if skill.interactive_by_design and "interactive" not in text:
        text += " (interactive by design)"
    return text


def modes(skill: SkillReport) -> list[str]:
    """Each mode with its verdict, as in "`reset`: blocked"."""
    return [
        f"`{mode.argument}`{' (the default)' * mode.default}: {mode.verdict_text}"
        if mode.argument
        else f"with no flag: {mode.verdict_text}"
        for mode in skill.modes
    ]


def reach(finding: Finding) -> str:
    """Which runs meet the finding, where the analysis knows."""
    if finding.always:
        return "" if finding.severity == "info" else "on every run"
    if (finding.condition or "").startswith('in "'):  # a section's title, already in quotes
        return f"only {finding.condition}"
    return f'only on the path "{finding.condition}"' if finding.condition else ""


def chain(skill: SkillReport, finding: Finding) -> str:
    """The calls that lead from the skill to an inherited finding."""
    return " -> ".join([skill.name, *finding.via]) if finding.via else ""


def place(item: Entry | Location, skill: SkillReport) -> str:
    """The path and line, or the line alone if it is in the skill's own file."""
    return f"line {item.line}" if item.path == skill.path else f"{item.path}:{item.line}"
