"""The graph of calls between skills. The skills of one search share it, so each is read once."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, replace
from functools import lru_cache
from threading import Lock
from typing import Any, TypeVar

import networkx as nx

from ..errors import InputError
from ..load.settings import Settings
from ..load.skill import Skill
from ..read.prose.facts import Invokes
from .analysis import Analysis

T = TypeVar("T")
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


class _Downstream:
    """A skill and all that it leads to. Skills that call each other share one."""

    def __init__(self, skills: dict[str, Analysis]) -> None:
        self._skills = skills
        self._found: dict[object, dict[str, Any]] = {}

    def found(self, flow_pass: Callable[[Analysis], T]) -> dict[str, T]:
        if flow_pass not in self._found:
            results = ((path, skill.result_of(flow_pass)) for path, skill in self._skills.items())
            self._found[flow_pass] = {path: result for path, result in results if result}
        return self._found[flow_pass]


class CallGraph:
    """The calls between skills. A node is a skill's path."""

    def __init__(self) -> None:
        self.lock = Lock()  # a batch may run on threads
        self.graph: nx.DiGraph[str] = nx.DiGraph()
        self.skills: dict[str, Analysis] = {}
        self.made: dict[str, _CallsMade] = {}
        self._unfollowed: list[Analysis] = []
        self._downstream: dict[str, _Downstream] = {}

    def follow(self, caller: Analysis, settings: Settings) -> _CallsMade:
        """The calls that a skill makes. All that they lead to is then in the graph."""
        made = self._resolve(caller, settings)
        while self._unfollowed:
            callee = self._unfollowed.pop()
            path = callee.skill.source.path
            self.made[path] = self._resolve(callee, settings)
            self.graph.add_edges_from((path, call.path) for call in self.made[path].calls)
        return made

    def downstream(self, start: str) -> _Downstream:
        if start not in self._downstream:
            paths = {start, *nx.descendants(self.graph, start)}
            shared = _Downstream({path: self.skills[path] for path in sorted(paths)})
            cycle = nx.ancestors(self.graph, start) & paths
            self._downstream |= dict.fromkeys([start, *cycle], shared)
        return self._downstream[start]

    def failures(self, callee: Analysis) -> list[tuple[Invokes, str]]:
        return self.made[callee.skill.source.path].failed

    def _resolve(self, caller: Analysis, settings: Settings) -> _CallsMade:
        made = _CallsMade()
        for step in caller.facts(Invokes):
            if step.attended_only or (step.doubtful and not settings.pedantic):
                continue
            try:
                skill = caller.skill.surroundings.skill(step.name)
                if skill and skill.source.path != caller.skill.source.path:
                    callee = self._analysis(skill, settings)
                    always = caller.reach(step).always
                    made.calls.append(SkillCall(step, caller, callee, skill.source.path, always))
            except InputError as error:
                note = f"the skill `{step.name}` was not analysed: {error.message}"
                made.failed.append((step, note))
                caller.gathered.unread.add(step)
        return made

    def _analysis(self, skill: Skill, settings: Settings) -> Analysis:
        path = skill.source.path
        if path not in self.skills:
            self.skills[path] = Analysis(skill, settings)
            self._unfollowed.append(self.skills[path])
            self.graph.add_node(path)
        return self.skills[path]


class Calls:
    """The call graph as one skill sees it. A cycle ends where it comes back to that skill."""

    def __init__(self, analysis: Analysis) -> None:
        self._path = analysis.skill.source.path
        settings = replace(analysis.settings, given=())
        self._shared = _call_graph(analysis, settings)
        with self._shared.lock:
            own = self._shared.follow(analysis, settings)
            starts = (call.path for call in own.calls)
            self._downstream = dict.fromkeys(map(self._shared.downstream, starts))
        self.direct = own.calls
        for failed in (own.failed, *self.found(self._shared.failures)):
            for step, note in failed:
                analysis.gathered.note(step, note)

    def found(self, flow_pass: Callable[[Analysis], T]) -> list[T]:
        """What a pass gives for each skill that the calls lead to, if it gives anything."""
        found: dict[str, T] = {}
        for part in self._downstream:
            found |= part.found(flow_pass)
        found.pop(self._path, None)
        return list(found.values())

    def onward(
        self, first: SkillCall, *, sure: bool
    ) -> Iterator[tuple[SkillCall, SkillCall | None]]:
        """`first` and the calls that follow from it, nearest first, each with the one before.

        With `sure`, only those that always follow.
        """
        made, seen = self._shared.made, {first.path}
        yield first, None
        entering = [first]
        for before in entering:
            for call in made[before.path].calls:
                if call.path != self._path and (call.always or not sure):
                    yield call, before
                    if call.path not in seen:
                        seen.add(call.path)
                        entering.append(call)


def _call_graph(analysis: Analysis, settings: Settings) -> CallGraph:
    if not (analysis.skill.cache_key and analysis.facts(Invokes)):
        return CallGraph()
    graph = _shared_graph(analysis.skill.cache_key, repr(settings))
    if len(graph.skills) > _MOST_SKILLS:
        _shared_graph.cache_clear()
    return graph


@lru_cache(maxsize=4)
def _shared_graph(cache_key: str, settings: str) -> CallGraph:
    """The one graph for the skills of a run that have the same settings."""
    return CallGraph()
