"""The graph of calls between skills. The skills of one search share it, so each is read once."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from functools import lru_cache

from ..errors import InputError
from ..read.prose.facts import Invokes
from .analysis import Analysis

_MOST_SKILLS = 2000  # bounds memory: a graph that is dropped is built again


@dataclass(frozen=True, eq=False, slots=True)
class SkillCall:
    step: Invokes
    caller: Analysis
    callee: Analysis
    path: str
    """The callee's, which is its node in the graph."""
    always: bool
    """Whether every normal run of the caller makes it."""


@dataclass
class _CallsMade:
    """One skill's calls, and those that could not be followed, with the reason."""

    calls: list[SkillCall] = field(default_factory=list)
    failed: list[tuple[Invokes, str]] = field(default_factory=list)


class _Callees:
    """The skills that the calls of one run have led to, by path."""

    def __init__(self) -> None:
        self.skills: dict[str, Analysis] = {}

    def calls_of(self, caller: Analysis) -> _CallsMade:
        made = _CallsMade()
        for step in caller.facts(Invokes):
            if step.attended_only or (step.doubtful and not caller.settings.pedantic):
                continue
            try:
                skill = caller.skill.surroundings.skill(step.name)
                if skill and (path := skill.source.path) != caller.skill.source.path:
                    if path not in self.skills:
                        callee = Analysis(skill, replace(caller.settings, given=()))
                        self.skills.setdefault(path, callee)  # another thread may be first
                    always = caller.reach(step).always
                    made.calls.append(SkillCall(step, caller, self.skills[path], path, always))
            except InputError as error:
                note = f"the skill `{step.name}` was not analysed: {error.message}"
                made.failed.append((step, note))
                caller.gathered.unread.add(step)
        return made


class Calls:
    """The call graph as one skill sees it. A cycle ends where it comes back to that skill."""

    def __init__(self, analysis: Analysis) -> None:
        self._path = analysis.skill.source.path
        self._calls_of = _callees_for(analysis).calls_of
        self.direct = analysis.result_of(self._calls_of).calls
        reached = (call.callee for call, _ in self.onward(*self.direct, sure=False))
        self.callees = list(dict.fromkeys(reached))
        """Every skill that its calls lead to, the nearest first."""
        for skill in (analysis, *self.callees):
            for step, note in skill.result_of(self._calls_of).failed:
                analysis.gathered.note(step, note)

    def onward(self, *first: SkillCall, sure: bool) -> Iterator[tuple[SkillCall, SkillCall | None]]:
        """The `first` calls and those that follow, nearest first, each with the one before.

        With `sure`, only those that always follow.
        """
        yield from ((call, None) for call in first)
        entering, seen = list(first), {call.path for call in first}
        for before in entering:
            for call in before.callee.result_of(self._calls_of).calls:
                if call.path != self._path and (call.always or not sure):
                    yield call, before
                    if call.path not in seen:
                        seen.add(call.path)
                        entering.append(call)


def _callees_for(analysis: Analysis) -> _Callees:
    if not (analysis.skill.cache_key and analysis.facts(Invokes)):
        return _Callees()
    callees = _shared(analysis.skill.cache_key, repr(replace(analysis.settings, given=())))
    if len(callees.skills) > _MOST_SKILLS:
        _shared.cache_clear()
    return callees


@lru_cache(maxsize=4)
def _shared(cache_key: str, settings: str) -> _Callees:
    """The same for all the skills of a run that have the same settings."""
    return _Callees()
