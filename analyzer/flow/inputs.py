"""Which inputs a skill declares, and which of them nothing stands in for."""

from collections import defaultdict
from typing import NamedTuple

from ..read.document import Block, Section
from ..read.prose.facts import Absence, Asks, Needs
from ..read.prose.lexicon import content_words
from .analysis import Analysis

_GENERIC = content_words("arguments input parameter")


def is_given(analysis: Analysis, words: frozenset[str]) -> bool:
    """Whether `--given` names the input that some words are about, or the argument they mean."""
    if not analysis.settings.given:
        return False
    if analysis.given(words):
        return True
    return not words.isdisjoint(_GENERIC) and analysis.given(
        analysis.overview.usage.words | _GENERIC
    )


def unmet_needs(analysis: Analysis) -> list[Needs]:
    """The inputs with no default, no way to find them, no question and no explicit failure."""
    needs = analysis.facts(Needs)
    # A hint or a usage line only names the argument that a token stands for.
    if any(need.kind == "argument" for need in needs):
        needs = [need for need in needs if need.kind != "declared"]
    if not needs or _is_asked_for(analysis, min(needs, key=lambda need: need.doubtful)):
        return []
    absences = _Absences(analysis.facts(Absence), needs)
    met = {n for n in needs if n.optional or is_given(analysis, n.words) or absences.cover(n)}
    # What one line says of a token holds wherever else it stands.
    spare = {need.name for need in met if need.kind == "argument"}
    met |= {need for need in needs if need.name in spare}
    chosen = {need.choice for need in met if need.choice and not need.optional}
    return [need for need in needs if need not in met and not chosen & {need.choice, need.block}]


class _Absences:
    def __init__(self, absences: list[Absence], needs: list[Needs]) -> None:
        self._entries = {n.block for n in needs if n.block.marker or n.block.kind == "row"}
        self._in_entry: dict[Block | None, list[Absence]] = defaultdict(list)
        for each in absences:
            entry = next((b for b in (each.block, each.block.parent) if b in self._entries), None)
            self._in_entry[entry].append(each)
        self._anywhere, self._outside = _merged(absences), _merged(self._in_entry[None])

    def cover(self, need: Needs) -> bool:
        """Whether the skill says what to do when this input is missing."""
        is_an_entry = need.block in self._entries
        if is_an_entry and any(
            own.stops or not need.required for own in self._in_entry[need.block]
        ):
            return True
        others = self._outside if is_an_entry and need.kind != "argument" else self._anywhere
        return any(_covers(alike, need) for alike in others)


class _Alike(NamedTuple):
    """Absences that differ only in words and place, so that a need is held against them once."""

    first: Absence
    words: set[str]
    last_in: dict[Section, int]


def _merged(absences: list[Absence]) -> list[_Alike]:
    groups: dict[object, _Alike] = {}
    for each in sorted(absences, key=lambda absence: absence.at.start):
        sort = each.stops, each.is_bare, each.is_general, each.of_an_option, each.of_a_setting
        alike = groups.setdefault((sort, each.condition is None), _Alike(each, set(), {}))
        alike.words.update(each.words)
        alike.last_in[each.block.section] = each.at.start
    return list(groups.values())


def _covers(alike: _Alike, need: Needs) -> bool:
    absence, is_default = alike.first, alike.first.condition is None
    if need.required and not absence.stops:
        return False
    # A token is known by the words around it: "the scope", and later "Default scope: all".
    is_its_default = need.kind == "argument" and is_default and absence.is_bare
    if not alike.words.isdisjoint(need.words if is_its_default else need.naming_words):
        return True
    is_implicit = need.kind == "implicit"
    # What happens without `--output` says nothing of the argument itself.
    if absence.of_an_option and not (is_implicit or absence.stops):
        return False
    # A token does not say what it stands for, so any case after it may be about it.
    follows = alike.last_in.get(need.block.section, -1) >= need.at.start
    is_about_it = follows and (absence.is_bare or not is_implicit)
    if is_default:  # a default belongs to one input
        return is_about_it
    # "If no tone is given, be plain" says nothing of the draft that the caller must hand over.
    return not (absence.of_a_setting and is_implicit) and (absence.is_general or is_about_it)


def _is_asked_for(analysis: Analysis, need: Needs) -> bool:
    """Whether the skill asks for the input. If so, the question is what gets reported."""
    place = analysis.anchor(need)
    for ask in analysis.facts(Asks):
        if ask.kind != "ask" or ask.offer or ask.doubtful:
            continue
        is_beside = ask.block.section is need.block.section
        is_in_time = is_beside or analysis.anchor(ask).index < place.index
        if ask.if_missing or (is_in_time and (not ask.condition or need.kind == "argument")):
            return True
    return False
