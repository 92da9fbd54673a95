"""The skills that a skill invokes, directly or through others."""

from collections import deque
from dataclasses import dataclass, replace

from ..errors import InputError
from ..load import limits
from ..read.prose.facts import Invokes
from .analysis import Analysis


@dataclass(frozen=True)
class Call:
    """One skill's call of another, and how the skill under analysis comes to make it."""

    chain: tuple[str, ...]
    """The names of the skills called on the way, ending in the callee."""
    first: Invokes
    """The step of the skill under analysis that starts the chain."""
    last: Invokes
    caller: Analysis
    callee: Analysis
    always: bool


def find_calls(analysis: Analysis) -> list[Call]:
    """Breadth first, so that each chain is a shortest one. A cycle ends where it closes."""
    if not analysis.facts(Invokes):
        return []
    calls: list[Call] = []
    analysed = {analysis.skill.source.path: analysis}
    queued: set[Analysis] = set()
    pending: deque[tuple[Analysis, Call | None]] = deque([(analysis, None)])
    while pending and len(analysed) <= limits.MAX_BUNDLED_FILES:
        caller, before = pending.popleft()
        for invokes in caller.facts(Invokes):
            callee = _callee(caller, invokes, analysis, analysed)
            if callee is None or callee is analysis:
                continue
            call = Call(
                chain=(*(before.chain if before else ()), callee.skill.name),
                first=before.first if before else invokes,
                last=invokes,
                caller=caller,
                callee=callee,
                always=caller.reach(invokes).always and (before is None or before.always),
            )
            calls.append(call)
            if callee not in queued:
                queued.add(callee)
                pending.append((callee, call))
    return calls


def _callee(
    caller: Analysis, invokes: Invokes, top: Analysis, analysed: dict[str, Analysis]
) -> Analysis | None:
    if invokes.attended_only:
        return None
    try:
        skill = caller.skill.surroundings.skill(invokes.name)
        if skill is None or skill.source.path == caller.skill.source.path:
            return None
        if skill.source.path not in analysed:
            analysed[skill.source.path] = Analysis(skill, replace(top.settings, given=()))
        return analysed[skill.source.path]
    except InputError as error:
        top.gathered.note(invokes, f"the skill `{invokes.name}` was not analysed: {error.message}")
        return None
