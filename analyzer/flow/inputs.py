"""Which inputs a skill declares, and which of them nothing stands in for."""

from ..read.document import Block
from ..read.prose.facts import Absence, Asks, Needs
from ..read.prose.lexicon import content_words, says
from .analysis import Analysis

_GENERIC = content_words("arguments input parameter")
_GIVING = content_words("provided given specified supplied")
_MOST_NEEDS = 60
_SOON = 12
REACH = 2
"""For how many blocks after an input "if it is empty" is still about that input."""
LONGEST_LIST = 16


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
    # A hint or a usage line only names the argument that a token stands for.
    if any(need.kind == "argument" for need in needs):
        needs = [need for need in needs if need.kind != "declared"]
    if not needs or _is_asked_for(analysis, needs[0]):
        return []
    entries = {need.block for need in needs if need.block.marker or need.block.kind == "row"}
    met = {
        need
        for need in needs
        if need.optional
        or is_given(analysis, need.words)
        or any(_covers(absence, need, entries) for absence in analysis.facts(Absence))
    }
    # What one line says of a token holds wherever else it stands.
    spare = {need.name for need in met if need.kind == "argument"}
    met |= {need for need in needs if need.name in spare}
    chosen = {need.choice for need in met if need.choice and not need.optional}
    return [need for need in needs if need not in met and not chosen & {need.choice, need.block}]


def _covers(absence: Absence, need: Needs, entries: set[Block]) -> bool:
    """What one entry in a list of inputs says of itself does not hold for the others."""
    if need.required and not absence.stops:
        return False
    # An entry that is put as a question, or a detail under an entry.
    is_item = bool(absence.block.marker) and "?" in absence.block.text
    is_item |= absence.block.parent in entries and absence.block.parent is not need.block
    if (absence.block in entries or is_item) and need.block in entries:
        return absence.block is need.block
    if absence.condition is None:  # a default belongs to one input
        is_beside = _follows(absence, need) and need.block not in entries
        is_beside &= need.kind != "implicit" or absence.at.text.lstrip("*").startswith("Default")
        is_named = need.kind != "argument" and _names(absence, need)
        is_named |= (
            need.kind == "argument"
            and absence.at.text.lstrip("*").startswith("Default")
            and not absence.words.isdisjoint(need.words)
        )
        return is_beside or is_named
    # "If no tone is given, be plain" says nothing of the draft that the caller must hand over.
    if _is_of_a_setting(absence) and need.kind == "implicit":
        return _names(absence, need)
    is_general = absence.of_request or absence.of_supply or "inputs" in absence.block.topics
    # A token does not say what it stands for, so any case beside it may be about it.
    is_beside = _follows(absence, need) and (absence.is_bare or need.kind != "implicit")
    return is_general or is_beside or _names(absence, need)


def _names(absence: Absence, need: Needs) -> bool:
    return not absence.words.isdisjoint(content_words(need.name) - _GIVING)


def _is_of_a_setting(absence: Absence) -> bool:
    return not absence.stops and says(" ".join(absence.words), "side-setting")


def _follows(absence: Absence, need: Needs) -> bool:
    same_section = absence.block.section is need.block.section
    is_a_case = need.kind == "argument" and (absence.block.marker or absence.block.kind == "row")
    reach = LONGEST_LIST if is_a_case else REACH
    return same_section and 0 <= absence.block.index - need.block.index <= reach


def _is_asked_for(analysis: Analysis, need: Needs) -> bool:
    """Where a skill asks for its input, the fault is the question, and is reported as that."""
    place = analysis.anchor(need).index
    for ask in analysis.facts(Asks):
        if ask.kind != "ask" or ask.offer or ask.doubtful:
            continue
        distance = analysis.anchor(ask).index - place
        is_beside = distance < 0 or ask.block.section is need.block.section
        is_soon = distance < _SOON and (ask.if_missing or need.kind != "argument")
        is_named = ask.if_missing and ask.words & (content_words(need.name) | _GENERIC)
        is_met = ask.if_missing or not ask.condition or ask.block is need.block.parent
        is_met |= (
            0 <= distance <= REACH
            and ask.block.section is need.block.section
            and need.kind == "argument"
        )
        if is_met and (is_beside or is_soon or is_named):
            return True
    return False
