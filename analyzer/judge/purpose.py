"""What a skill is for: whether it holds a procedure, and whether it is meant for a person."""

from ..flow.analysis import Analysis
from ..load.skill import TRUE_WORDS
from ..read.document import Role
from ..read.prose import gives_order
from ..read.prose.facts import Asks, Consumer, Needs, Shapes


def is_reference_material(analysis: Analysis) -> bool:
    """Knowledge to draw on, with no steps to take, input to work on or result to deliver."""
    if any(analysis.facts(kind) for kind in (Shapes, Asks, Needs)):
        return False
    blocks = [block for block in analysis.document.blocks if block.role is Role.INSTRUCTION]
    if any("procedure" in block.topics for block in blocks):
        return False
    # A short page of orders is a procedure, though nothing in it is numbered or titled as one.
    if sum(block.kind == "heading" for block in blocks) <= 3:
        return not any(map(gives_order, blocks))
    return not any(block.marker == "2." and block.section.level <= 1 for block in blocks)


def is_interactive_by_design(analysis: Analysis) -> bool:
    frontmatter = analysis.skill.frontmatter
    metadata = frontmatter.fields.get("metadata")
    marked = isinstance(metadata, dict) and str(metadata.get("interactive")).lower() in TRUE_WORDS
    if marked or analysis.settings.interactive:
        return True
    started_by_agents = any(not fact.reads for fact in analysis.facts(Consumer))
    return frontmatter.is_true("disable-model-invocation") and not started_by_agents
