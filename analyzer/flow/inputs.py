"""Which inputs a skill declares, and which of them nothing stands in for."""

import re

from ..read.prose.facts import Asks, Handles, Needs
from ..read.prose.tokens import content_words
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
    handled = [fact for fact in analysis.facts(Handles) if fact.about_input]
    asked = any(
        ask.kind == "ask"
        and not ask.doubtful
        and not ask.offer
        and (ask.if_missing or not ask.condition)
        for ask in analysis.facts(Asks)
    )
    if asked or any(fact.outcome != "substitute" or fact.condition for fact in handled):
        return []
    defaulted = {fact.block for fact in handled}
    return [
        need
        for need in analysis.facts(Needs)
        if not (need.optional or need.block in defaulted or is_given(analysis, need.words))
    ]


def required_hint(analysis: Analysis) -> str | None:
    """The first argument of `argument-hint`, unless it is marked as optional."""
    first = re.match(r"\s*<([^>]+)>", analysis.skill.frontmatter.text("argument-hint"))
    return first[1] if first else None
