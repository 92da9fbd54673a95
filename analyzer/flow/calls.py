"""The skills that a skill invokes, directly or through others."""

import threading
from collections import deque
from dataclasses import dataclass, replace

from ..errors import InputError
from ..load import limits
from ..load.settings import Settings
from ..load.skill import Skill
from ..read.prose.facts import Invokes
from .analysis import Analysis

_MOST_SHARED = 128
_shared = threading.local()  # a batch may run on threads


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
    queued: set[str] = set()
    pending: deque[tuple[Skill, Analysis, Call | None]] = deque([(analysis.skill, analysis, None)])
    while pending and len(queued) <= limits.MAX_BUNDLED_FILES:
        calling, caller, before = pending.popleft()
        for invokes in caller.facts(Invokes):
            if not (found := _callee(calling, invokes, analysis)):
                continue
            skill, callee = found
            call = Call(
                chain=(*(before.chain if before else ()), callee.skill.name),
                first=before.first if before else invokes,
                last=invokes,
                caller=caller,
                callee=callee,
                always=caller.reach(invokes).always and (before is None or before.always),
            )
            calls.append(call)
            if skill.source.path not in queued:
                queued.add(skill.source.path)
                pending.append((skill, callee, call))
    return calls


def _callee(caller: Skill, invokes: Invokes, top: Analysis) -> tuple[Skill, Analysis] | None:
    if invokes.attended_only:
        return None
    try:
        skill = caller.surroundings.skill(invokes.name)
        if skill is None or skill.source.path in (caller.source.path, top.skill.source.path):
            return None
        return skill, _analysis(skill, replace(top.settings, given=()))
    except InputError as error:
        top.gathered.note(invokes, f"the skill `{invokes.name}` was not analysed: {error.message}")
        return None


def _analysis(skill: Skill, settings: Settings) -> Analysis:
    """The skills of one search share their callees. Nothing outlives the search's name."""
    recent: dict[object, Analysis] = vars(_shared).setdefault("recent", {})
    key = (skill.search or skill, skill.source.path, repr(settings))
    recent[key] = analysis = recent.pop(key, None) or Analysis(skill, settings)
    if len(recent) > _MOST_SHARED:
        del recent[next(iter(recent))]
    return analysis
