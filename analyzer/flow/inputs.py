"""Which inputs a skill declares, and which of them nothing stands in for."""

from collections import defaultdict
from collections.abc import Iterable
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
        # Of those that say the same in one section, the last reaches all that the others do.
        last: dict[object, Absence] = {}
        for each in absences:
            entry = next((b for b in (each.block, each.block.parent) if b in self._entries), None)
            self._in_entry[entry].append(each)
            last[each.block.section, each.words, each.stops, entry is None] = each
        outside = set(self._in_entry[None])
        self._anywhere = _Index(last.values())
        self._outside = _Index(each for each in last.values() if each in outside)

    def cover(self, need: Needs) -> bool:
        """Whether the skill says what to do when this input is missing."""
        if need.block not in self._entries:
            return self._anywhere.cover(need)
        if any(own.stops or not need.required for own in self._in_entry[need.block]):
            return True
        return (self._anywhere if need.kind == "argument" else self._outside).cover(need)


class _Sort(NamedTuple):
    """All that matters of an absence, besides its words and its place."""

    stops: bool
    is_bare: bool
    is_default: bool
    is_general: bool
    of_an_option: bool
    of_a_setting: bool


def _sort_of(absence: Absence) -> _Sort:
    return _Sort(
        absence.stops,
        absence.is_bare,
        is_default=absence.condition is None,
        is_general=absence.of_request or absence.of_supply or "inputs" in absence.block.topics,
        of_an_option=absence.of_an_option,
        of_a_setting=absence.of_a_setting,
    )


class _Index:
    """Absences by sort, so that a need is not held against every one of them."""

    def __init__(self, absences: Iterable[Absence]) -> None:
        self._words: dict[_Sort, set[str]] = defaultdict(set)
        self._last: dict[tuple[_Sort, Section], int] = {}
        for each in sorted(absences, key=lambda absence: absence.at.start):
            sort = _sort_of(each)
            self._words[sort] |= each.words
            self._last[sort, each.block.section] = each.at.start

    def cover(self, need: Needs) -> bool:
        name = need.naming_words
        for sort, words in self._words.items():
            follows = self._last.get((sort, need.block.section), -1) >= need.at.start
            # A token is known by the words around it: "the scope", and later "Default scope: all".
            is_its_default = need.kind == "argument" and sort.is_default and sort.is_bare
            is_named = not words.isdisjoint(need.words if is_its_default else name)
            if _covers(sort, need, is_named=is_named, follows=follows):
                return True
        return False


def _covers(absence: _Sort, need: Needs, *, is_named: bool, follows: bool) -> bool:
    if need.required and not absence.stops:
        return False
    if is_named:
        return True
    is_implicit = need.kind == "implicit"
    # What happens without `--output` says nothing of the argument itself.
    if absence.of_an_option and not (is_implicit or absence.stops):
        return False
    # A token does not say what it stands for, so any case after it may be about it.
    is_about_it = follows and (absence.is_bare or not is_implicit)
    if absence.is_default:  # a default belongs to one input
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
