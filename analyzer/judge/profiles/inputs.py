"""What whoever starts a run passes to it: arguments, flags and answers."""

from collections.abc import Sequence
from dataclasses import dataclass

from ...checks.engine import Result
from ...checks.registry import Hit
from ...flow.analysis import Analysis
from ...flow.inputs import unmet_needs
from ...load.source import Span
from ...read.document import Block
from ...read.prose.facts import Absence, Asks, DeclaresMode, Guard, Needs
from ...read.prose.lexicon import content_words
from ...read.prose.quoting import in_full, input_name, question_of, quoted
from ..walk import fewest_flags

ARGUMENTS = "$ARGUMENTS"
ONE_OF = "one of: "


@dataclass(frozen=True)
class RunInput:
    name: str
    at: Span
    words: frozenset[str]
    required: bool
    is_arguments: bool = False
    """It stands for all that follows the skill's name."""
    note: str = ""
    """What happens without it."""


def inputs_of(analysis: Analysis) -> list[RunInput]:
    unmet = set(analysis.result_of(unmet_needs))
    handled = analysis.facts(Absence)
    needs = [
        need for need in analysis.facts(Needs) if not need.doubtful and need.kind != "declared"
    ]
    whole = [need for need in needs if "ARGUMENTS" in need.name]
    usage = analysis.overview.usage
    found: dict[str, RunInput] = {}
    if (hint := usage.written) or whole:
        at = analysis.field(usage.field) if hint else whole[0].at
        without = next((f for f in handled if f.states_a_lack), None)
        optional = usage.opens_as_optional or any(need.optional for need in whole)
        if without:
            optional = not without.stops
        unhandled = not optional and not unmet.isdisjoint(whole)
        name, note = hint or ARGUMENTS, _note(without, unhandled)
        found[name] = RunInput(
            name, at, content_words(f"{name} arguments"), not optional, True, note
        )
    by_block = {fact.block: fact for fact in reversed(handled)}
    choices: dict[Block, list[Needs]] = {}
    for need in needs:
        if need.choice:
            choices.setdefault(need.choice, []).append(need)
    for first, *others in choices.values():
        name = ONE_OF + "; ".join(need.name for need in [first, *others][:5])
        words = first.words.union(*(need.words for need in others))
        found[name] = RunInput(name, first.at, words, True, note=_note(None, first in unmet))
    for need in needs:
        in_choice = need.block in choices or need.block.parent in choices
        if "ARGUMENTS" not in need.name and not in_choice and not need.is_a_case:
            without = by_block.get(need.block)
            required = not need.is_called_optional and not (without and not without.stops)
            name, note = input_name(need), _note(without, need in unmet)
            found.setdefault(name, RunInput(name, need.at, need.words, required, False, note))
    return list(found.values())


def _note(without: Absence | None, unhandled: bool) -> str:
    if unhandled:
        return "no default, and no error if it is missing"
    return quoted(in_full(without)) if without else ""


def mode_flags(analysis: Analysis, results: Sequence[Result]) -> dict[str, list[Result]]:
    """The flags that turn the questions off, or else the mode that the skill declares."""
    declared = analysis.facts(DeclaresMode)
    return fewest_flags(results) or {fact.flag: [] for fact in declared[:1]}


def flag_place(analysis: Analysis, flag: str) -> Span:
    stating: list[Guard | DeclaresMode] = [*analysis.facts(DeclaresMode), *analysis.facts(Guard)]
    return next((fact.at for fact in stating if fact.flag == flag), analysis.field("name"))


def asked_words(hit: Hit) -> str:
    return question_of(hit.where) if isinstance(hit.where, Asks) else hit.subject
