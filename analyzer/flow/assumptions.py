"""Which of the things that a skill takes for granted it never tests for."""

from ..read.code.facts import Command
from ..read.facts import Checks
from ..read.prose.facts import Assumes
from ..read.prose.products import vendor
from .analysis import Analysis

_RELATED_KINDS = {
    "service": ("service", "server", "credential"),
    "server": ("service", "server"),
    "credential": ("credential",),
}


def unchecked_assumptions(analysis: Analysis) -> list[Assumes]:
    """The first mention of each thing that the skill assumes, and neither tests nor is given."""
    things: list[list[Assumes]] = []
    for fact in sorted(analysis.facts(Assumes), key=lambda f: (f.doubtful, not f.listed)):
        if same := next((thing for thing in things if _is_same(thing, fact)), None):
            same.append(fact)
        else:
            things.append([fact])
    return [
        thing[0]
        for thing in things
        if not (_is_checked(analysis, thing) or analysis.given(thing[0].words))
    ]


def _is_same(thing: list[Assumes], fact: Assumes) -> bool:
    """Whether a fact is about the same thing as a group of earlier ones."""
    first = thing[0]
    if fact.owners and any(fact.owners & other.owners for other in thing):
        return True
    are_named = bool(first.owners and fact.owners)
    are_entries = first.listed and fact.listed and first.block.section is fact.block.section
    return first.kind == fact.kind and not (are_named and (are_entries or fact.kind == "service"))


def _is_checked(analysis: Analysis, thing: list[Assumes]) -> bool:
    return _is_tried_first(analysis, thing[0]) or any(
        any(_is_about(analysis, check, fact) for fact in thing[:8])
        and _is_in_time(analysis, check, thing[0])
        for check in analysis.facts(Checks)
    )


def _is_tried_first(analysis: Analysis, fact: Assumes) -> bool:
    """Whether the login's first use handles its failure, as `gh issue list || echo FAILED` does."""
    if fact.kind != "credential":
        return False
    uses = (c.call.place for c in analysis.facts(Command) if vendor(c.program) in fact.owners)
    first = next(uses, None)
    return first is not None and bool(first.fallback)


def _is_about(analysis: Analysis, check: Checks, fact: Assumes) -> bool:
    if any(word.isupper() and word in check.names for word in fact.words):
        return True
    if check.owners is None:  # a command, such as `gh auth status`
        return fact.kind == "credential" and any(
            vendor(name) in fact.owners for name in check.names
        )
    if check.owners & fact.owners:
        is_related = not check.names.isdisjoint(_RELATED_KINDS.get(fact.kind, ()))
        return is_related or _is_beside(analysis, check, fact)
    return fact.kind in check.names and not (check.owners and fact.owners)


def _is_in_time(analysis: Analysis, check: Checks, fact: Assumes) -> bool:
    """Whether the check comes before the use. For a listed prerequisite, any step will do."""
    return fact.listed or _is_beside(analysis, check, fact) or analysis.comes_first([check], fact)


def _is_beside(analysis: Analysis, check: Checks, fact: Assumes) -> bool:
    """Whether a check follows its fact in one step, or in one section outside a numbered step."""
    ours, theirs = check.block, fact.block
    if ours.section is not theirs.section or ours.index < theirs.index:
        return False
    is_one_step = analysis.flow.node(ours) == analysis.flow.node(theirs)
    return is_one_step or not ours.number
