"""Which inputs a skill declares, and which of them nothing stands in for."""

from ..read.prose.absences import REACH
from ..read.prose.facts import Absence, Asks, Needs
from ..read.prose.lexicon import content_words
from .analysis import Analysis

_GENERIC = content_words("arguments input parameter")
_MOST_NEEDS = 60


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


def input_absences(analysis: Analysis) -> list[Absence]:
    """The sentences that say what happens when the caller leaves an input out."""
    needs = analysis.facts(Needs)[:_MOST_NEEDS]
    return [
        absence
        for absence in analysis.facts(Absence)
        if absence.of_request
        or absence.of_supply
        or "inputs" in absence.block.topics
        or any(_follows(absence, need) for need in needs)
    ]


def unmet_needs(analysis: Analysis) -> list[Needs]:
    """The inputs with no default, no way to find them, no question and no explicit failure."""
    needs = analysis.facts(Needs)[:_MOST_NEEDS]
    if not needs or _is_asked_for(analysis, needs[0]):
        return []
    return [
        need
        for need in needs
        if not (need.optional or is_given(analysis, need.words))
        and not any(_covers(absence, need) for absence in analysis.facts(Absence))
    ]


def _covers(absence: Absence, need: Needs) -> bool:
    if absence.condition is None:  # a default belongs to one input
        return absence.block is need.block or (_follows(absence, need) and not need.block.marker)
    return (
        absence.of_request
        or absence.of_supply
        or _follows(absence, need)
        or "inputs" in absence.block.topics
        or not absence.words.isdisjoint(content_words(need.name))
    )


def _follows(absence: Absence, need: Needs) -> bool:
    same_file = absence.at.source is need.at.source
    return same_file and 0 <= absence.block.index - need.block.index <= REACH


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
