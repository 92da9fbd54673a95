"""The blockers that a skill inherits from the skills that it calls, one for each cause."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

from ..flow.analysis import Analysis
from ..flow.calls import Calls, SkillCall
from ..load.source import Span
from ..read.prose.facts import Asks
from .registry import Hit, Result

_WAITS, _CANNOT_RUN = "interactive/delegated", "context/delegated"
Blockers = Callable[[Analysis], list[Result]]


class _Cause(NamedTuple):
    chain: list[SkillCall]
    blocker: Result
    always: bool


def inherited_hits(analysis: Analysis, blockers: Blockers) -> Iterator[tuple[str, Hit]]:
    """The inherited hits, each with its rule's id. `blockers` gives a skill's critical findings."""
    calls = analysis.result_of(Calls)
    if not calls.found(blockers):
        return
    grouped: dict[tuple[Span, str], list[_Cause]] = {}
    for call in calls.direct:
        surest = _nearest(calls, call, blockers, sure=True) if call.always else None
        if cause := surest or _nearest(calls, call, blockers, sure=False):
            hit, finding = cause.blocker
            grouped.setdefault((hit.at, finding.rule), []).append(cause)
    for causes in grouped.values():
        first, *others = sorted(causes, key=lambda cause: not cause.always)
        waits = first.blocker.finding.category == "interactive"
        yield _WAITS if waits else _CANNOT_RUN, _hit(first, others)


def _nearest(calls: Calls, first: SkillCall, blockers: Blockers, sure: bool) -> _Cause | None:
    """The nearest blocker that a call leads to. With `sure`, only one that every run meets."""
    came_after: dict[SkillCall, SkillCall | None] = {}
    for call, before in calls.onward(first, sure=sure):
        came_after.setdefault(call, before)
        for blocker in call.callee.result_of(blockers):
            if (blocker.finding.always or not sure) and _applies(blocker.hit, call):
                chain = [call]
                while earlier := came_after[chain[-1]]:
                    chain.append(earlier)
                return _Cause(chain[::-1], blocker, sure)
    return None


def _applies(hit: Hit, call: SkillCall) -> bool:
    if call.caller.skill.name in hit.unless_callers:
        return False
    if any(map(call.step.passes, hit.unless_flags)):
        return False
    return not (isinstance(hit.where, Asks) and hit.where.if_missing and call.step.passes_input)


def _hit(cause: _Cause, others: list[_Cause]) -> Hit:
    hit, finding = cause.blocker
    names = tuple(call.callee.skill.name for call in cause.chain)
    return Hit(
        cause.chain[0].step,
        names[0],
        fields={
            "callee": names[-1],
            "which": "which" if len(names) == 1 else f"which leads to `{names[-1]}`, and that",
            "blocker": f"{finding.rule} at {finding.path}:{finding.line}",
            "flag": hit.unless_flags[0] if hit.unless_flags else "",
        },
        doubtful=hit.doubtful or any(call.step.doubtful for call in cause.chain),
        fix="fix-flag" if hit.unless_flags else "fix",
        related=[
            (hit.at, f"`{names[-1]}` stops here"),
            *((other.chain[0].step.at, "this call leads there too") for other in others),
        ],
        always=cause.always,
        via=names,
    )
