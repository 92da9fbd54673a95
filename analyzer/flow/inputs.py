"""Which inputs a skill declares, and which of them nothing stands in for."""

from ..read.prose.facts import Asks, Handles, Needs
from ..read.prose.lexicon import content_words
from .analysis import Analysis

_GENERIC = content_words("arguments input parameter")


def declared_words(analysis: Analysis) -> frozenset[str]:
    """The words by which the frontmatter names the skill's arguments."""
    frontmatter = analysis.skill.frontmatter
    return content_words(f"{frontmatter.text('argument-hint')} {frontmatter.text('arguments')}")


def is_given(analysis: Analysis, words: frozenset[str]) -> bool:
    """Whether `--given` names the input that some words are about, or the argument they mean."""
    if not analysis.settings.given:
        return False
    if analysis.given(words):
        return True
    return not words.isdisjoint(_GENERIC) and analysis.given(declared_words(analysis) | _GENERIC)


def unmet_needs(analysis: Analysis) -> list[Needs]:
    """The inputs with no default, no way to find them, no question and no explicit failure."""
    needs = analysis.facts(Needs)
    if not needs:
        return []
    handled = [fact for fact in analysis.facts(Handles) if fact.about_input]
    if _is_asked_for(analysis, needs[0]) or any(
        f.outcome != "substitute" or f.condition for f in handled
    ):
        return []
    defaulted = {fact.block for fact in handled}
    return [
        need
        for need in needs
        if not (need.optional or need.block in defaulted or is_given(analysis, need.words))
    ]


def _is_asked_for(analysis: Analysis, need: Needs) -> bool:
    """Where a skill asks for its input, the fault is the question, and is reported as that."""
    return any(
        ask.if_missing
        or ask.block.section is need.block.section
        or analysis.order(ask) < analysis.order(need)
        for ask in analysis.facts(Asks)
        if ask.kind == "ask"
        and not ask.offer
        and not ask.doubtful
        and (ask.if_missing or not ask.condition or ask.block is need.block.parent)
    )
