"""Which of the things that a skill takes for granted it never tests for."""

from ..read.code.facts import Command
from ..read.facts import Checks
from ..read.prose.facts import Assumes
from ..read.prose.things import vendor
from .analysis import Analysis

_MOST = 80
_BESIDE = 2
_IN_SIGHT = 40
_KINDRED = {
    "service": ("service", "server", "credential"),
    "server": ("service", "server"),
    "credential": ("credential",),
}


def unchecked_assumptions(analysis: Analysis) -> list[Assumes]:
    """Each distinct thing once, where it is first assumed."""
    things: list[list[Assumes]] = []
    for fact in sorted(analysis.facts(Assumes)[:_MOST], key=lambda f: (f.doubtful, not f.listed)):
        if same := next((thing for thing in things if _is_same(thing, fact)), None):
            same.append(fact)
        else:
            things.append([fact])
    return [
        _best_place(thing)
        for thing in things
        if not (_is_checked(analysis, thing) or analysis.given(thing[0].words))
    ]


def _best_place(thing: list[Assumes]) -> Assumes:
    """Its entry among the prerequisites, unless a step comes to it long before."""
    first = thing[0]
    earlier = (
        fact
        for fact in thing
        if fact.at.source is first.at.source and first.block.index - fact.block.index > _IN_SIGHT
    )
    return next((fact for fact in earlier if not fact.doubtful), first)


def _is_same(thing: list[Assumes], fact: Assumes) -> bool:
    """Two entries in a list of prerequisites are two things, unless they have one owner."""
    first = thing[0]
    if any(fact.owners & other.owners for other in thing):
        return True
    are_named = bool(first.owners and fact.owners)
    are_entries = first.listed and fact.listed and first.block.section is fact.block.section
    return first.kind == fact.kind and not (are_named and (are_entries or fact.kind == "service"))


def _is_checked(analysis: Analysis, thing: list[Assumes]) -> bool:
    return _is_tried_first(analysis, thing[0]) or any(
        any(_is_about(check, fact) for fact in thing[:8]) and _is_in_time(analysis, check, thing[0])
        for check in analysis.facts(Checks)
    )


def _is_tried_first(analysis: Analysis, fact: Assumes) -> bool:
    """`gh issue list || echo FAILED` tests a GitHub login as well as `gh auth status` does."""
    if fact.kind != "credential":
        return False
    uses = (c.call.place for c in analysis.facts(Command) if vendor(c.program) in fact.owners)
    first = next(uses, None)
    return first is not None and bool(first.fallback)


def _is_about(check: Checks, fact: Assumes) -> bool:
    if any(word.isupper() and word in check.names for word in fact.words):
        return True
    if check.owners is None:  # a command, such as `gh auth status`
        return fact.kind == "credential" and any(
            vendor(name) in fact.owners for name in check.names
        )
    if check.owners & fact.owners:
        return not check.names.isdisjoint(_KINDRED.get(fact.kind, ())) or _is_beside(check, fact)
    is_remote = (
        check.at.source is fact.at.source and check.block.index - fact.block.index > _IN_SIGHT
    )
    if is_remote and not check.condition:  # a late step that verifies something of the same kind
        return False
    return fact.kind in check.names and not (check.owners and fact.owners)


def _is_in_time(analysis: Analysis, check: Checks, fact: Assumes) -> bool:
    """A list of prerequisites uses nothing, and what to do without a thing may be said anywhere."""
    if fact.listed or check.condition or _is_beside(check, fact):
        return True
    return analysis.order(check) < analysis.order(fact)


def _is_beside(check: Checks, fact: Assumes) -> bool:
    return (
        check.at.source is fact.at.source and 0 <= check.block.index - fact.block.index <= _BESIDE
    )
