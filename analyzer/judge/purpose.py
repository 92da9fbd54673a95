"""What a skill is for: whether it holds a procedure, and whether it is meant for a person."""

from ..flow.analysis import Analysis
from ..load.skill import TRUE_WORDS
from ..read.prose.facts import Consumer


def is_reference_material(analysis: Analysis) -> bool:
    """Knowledge to draw on, with no steps to take, input to work on or result to deliver."""
    return analysis.document.odds.get("procedure", 0) < 0


def is_interactive_by_design(analysis: Analysis) -> bool:
    frontmatter = analysis.skill.frontmatter
    metadata = frontmatter.fields.get("metadata")
    marked = isinstance(metadata, dict) and str(metadata.get("interactive")).lower() in TRUE_WORDS
    if marked or analysis.settings.interactive:
        return True
    started_by_agents = any(not fact.reads for fact in analysis.facts(Consumer))
    return frontmatter.is_true("disable-model-invocation") and not started_by_agents
