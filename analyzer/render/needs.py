"""What a skill needs and does, in words that every format shares."""

from ..model import SkillReport, Trait
from . import wording

_NAMED = 4


def needs_and_effects(skill: SkillReport) -> dict[str, str]:
    """The skill's inputs, logins, effects and unread parts by label, without the empty ones."""
    rows: dict[str, list[str]] = {}
    if footprint := skill.footprint:
        rows["Inputs"] = [item.text for item in footprint.inputs if item.always]
        rows["Logins"] = list(map(qualified, footprint.logins))
        for effect in footprint.effects:
            rows.setdefault(effect.kind.capitalize(), []).append(qualified(effect))
        rows["Not read"] = [item.text for item in footprint.not_read]
    # Whoever schedules the skill must supply every one of these.
    return {
        label: wording.listing(texts, len(texts) if label in ("Inputs", "Logins") else _NAMED)
        for label, texts in rows.items()
        if texts
    }


def qualified(item: Trait) -> str:
    """A trait's text, with whether it is optional and the skills that it comes through."""
    remarks = [] if item.always else ["optional" if item.kind == "input" else "on some runs"]
    remarks += [f"via {' -> '.join(item.via)}"] if item.via else []
    return f"{item.text} ({', '.join(remarks)})" if remarks else item.text
