"""Where to report that a skill leaves something unsaid."""

from ..flow.analysis import Analysis
from ..read.prose.facts import Consumer
from .registry import Hit


def omission(analysis: Analysis) -> Hit:
    """A warning where the skill says that a program reads its result; else a note on its name."""
    own = (fact for fact in analysis.facts(Consumer) if fact.at.source is analysis.skill.source)
    reader = next((fact for fact in own if fact.reads), None)
    return Hit(reader.at, severity="warning") if reader else Hit(analysis.field("name"))
