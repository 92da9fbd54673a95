"""What a skill is for: whether it holds a procedure, and whether it is meant for a person."""

from ..flow.analysis import Analysis
from ..load.skill import TRUE_WORDS
from ..read.code.facts import Command
from ..read.effects.commands import effect_of
from ..read.prose.facts import Consumer

_FEW_SECTIONS = 4
_LASTING = ("commits", "pushes", "posts", "publishes")


def is_reference_material(analysis: Analysis) -> bool:
    """Whether the skill is only knowledge, with no steps to take or result to deliver."""
    document = analysis.document
    is_only_topics = len(document.sections) > _FEW_SECTIONS and not any(
        block.marker or any(sentence.acts for sentence in block.sentences)
        for block in document.blocks
    )
    # The tagger learnt this from long skills, and a short one gives it little to go on.
    is_only_steps = len(document.sections) <= _FEW_SECTIONS and any(
        block.marker[:1].isdigit() and "procedure" in block.topics for block in document.blocks
    )
    if is_only_steps or (document.odds.get("procedure", 0) >= 0 and not is_only_topics):
        return False
    steps = (command for command in analysis.facts(Command) if command.snippet.step)
    return not any(effect_of(command.call) in _LASTING for command in steps)


def is_interactive_by_design(analysis: Analysis) -> bool:
    frontmatter = analysis.skill.frontmatter
    metadata = frontmatter.fields.get("metadata")
    marked = isinstance(metadata, dict) and str(metadata.get("interactive")).lower() in TRUE_WORDS
    if marked or analysis.settings.interactive:
        return True
    started_by_agents = any(not fact.reads for fact in analysis.facts(Consumer))
    return frontmatter.is_true("disable-model-invocation") and not started_by_agents
