"""Works out which of a callee's blockers apply to a particular call."""

from ..flow.analysis import Analysis
from ..flow.calls import Call, find_calls
from ..model import Category
from ..read.prose.facts import Asks, Invokes
from .engine import Result, run_checks
from .registry import Hit

_DELEGATION = ("interactive/delegated", "context/delegated")


def inherited_blockers(analysis: Analysis) -> list[tuple[Category, Hit]]:
    """For each step that calls a skill, the worst blocker that the call leads to."""
    worst: dict[Invokes, tuple[bool, Call, Result]] = {}
    for call in analysis.result_of(find_calls):
        for result in call.callee.result_of(_own_blockers):
            always = call.always and result.finding.always
            if _applies(result.hit, call) and (
                call.first not in worst or always > worst[call.first][0]
            ):
                worst[call.first] = always, call, result
    once = {
        (call.chain[0], always): (always, call, result)
        for always, call, result in reversed(worst.values())
    }
    return [
        (result.finding.category, _hit(always, call, result))
        for always, call, result in once.values()
    ]


def _own_blockers(analysis: Analysis) -> list[Result]:
    results = run_checks(analysis, leave_out=_DELEGATION)
    return [result for result in results if result.finding.severity == "critical"]


def _applies(hit: Hit, call: Call) -> bool:
    if call.caller.skill.name in hit.unless_callers:
        return False
    passed = f"{call.last.arguments} {call.last.block.text[:1000]}"
    if any(flag in passed for flag in hit.unless_flags):
        return False
    return not (isinstance(hit.where, Asks) and hit.where.if_missing and call.last.passes_input)


def _hit(always: bool, call: Call, result: Result) -> Hit:
    finding, flags = result.finding, result.hit.unless_flags
    return Hit(
        call.first,
        call.chain[0],
        fields={
            "callee": call.chain[-1],
            "which": "which"
            if len(call.chain) == 1
            else f"which leads to `{call.chain[-1]}`, and that",
            "blocker": f"{finding.rule} at {finding.path}:{finding.line}",
            "flag": flags[0] if flags else "",
        },
        fix="fix-flag" if flags else "fix",
        related=[(result.hit.at, f"`{call.chain[-1]}` stops here")],
        always=always,
        via=call.chain,
    )
