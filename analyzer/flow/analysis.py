"""One skill's facts and graph, with the questions that checks ask of them."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from functools import cached_property
from typing import NamedTuple, TypeVar, cast

import networkx as nx

from ..load.settings import Settings
from ..load.skill import Skill
from ..load.source import Source, Span
from ..read.cases import Case
from ..read.code.facts import Command, SetsVariable
from ..read.document import Block
from ..read.facts import Checks, Fact, UsesFile
from ..read.gather import Gathered, gather
from ..read.hosts import NO_HOST, host_profiles, infer_host
from ..read.modes import Selector
from ..read.prose.lexicon import content_words
from .graph import END, Flow
from .steps import Place

F = TypeVar("F", bound=Fact)
T = TypeVar("T")
_STANDING = ("rules", "failure", "prerequisites", "set-up")


class Reach(NamedTuple):
    always: bool
    condition: str | None


class Analysis:
    """A skill's graph, and the facts that some run meets. With `mode`, some run in that mode."""

    def __init__(
        self,
        skill: Skill,
        settings: Settings,
        gathered: Gathered | None = None,
        mode: Selector | None = None,
    ) -> None:
        self.skill = skill
        self.settings = settings
        self.mode = mode
        self.host_name = settings.host or infer_host(skill)
        self.host = host_profiles()[self.host_name] if self.host_name else NO_HOST
        self.is_forked = self.host.forks and skill.frontmatter.text("context") == "fork"
        self.gathered = gathered or gather(skill, settings)
        self.overview = self.gathered.overview
        self.document = self.gathered.documents[0]
        self._order = {fact: index for index, fact in enumerate(self.gathered.facts)}
        self._passes: dict[object, object] = {}
        self._by_kind: dict[type[Fact], list[Fact]] = defaultdict(list)
        others = [s for s in self.overview.selectors if not (mode and s.name == mode.name)]
        branches = _branches(others, is_chosen=bool(mode and not mode.is_flag))
        self.flow = Flow(self.document, self.gathered.facts, branches)
        self._flows: dict[Source, Flow] = {self.document.source: self.flow}
        # A flag goes with any subcommand, so it shuts out only the other flags.
        rivals = [s for s in others if mode and (s.is_flag or not mode.is_flag)]
        shut = {branches[section] for s in rivals for section in s.sections}
        self._unmet = self.flow.unreachable | {
            node for node in self.flow.parts if not shut.isdisjoint(self.flow.cases(node))
        }
        for fact in self._met_facts() if self._unmet else self.gathered.facts:
            self._by_kind[type(fact)].append(fact)

    def _met_facts(self) -> Iterator[Fact]:
        """The facts of the steps that a run gets to, and of the files that those steps load."""
        own = self.skill.source.path
        loads: nx.DiGraph[str] = nx.DiGraph()
        loads.add_node(own)
        for path, uses in self.gathered.loaders.items():
            loads.add_edges_from((use.at.source.path, path) for use in uses if self._is_met(use))
        loaded = nx.descendants(loads, own)
        for fact in self.gathered.facts:
            if self._is_met(fact) if fact.at.source.path == own else fact.at.source.path in loaded:
                yield fact

    def _is_met(self, fact: Fact) -> bool:
        return self.flow.node(fact.block) not in self._unmet

    def facts(self, kind: type[F]) -> list[F]:
        """The facts of one kind from all of the skill's files, in the order of the run."""
        return cast(list[F], self._by_kind.get(kind, []))

    def own(self, kind: type[F]) -> list[F]:
        """The facts of one kind in the main file, the only file that a host fills in."""
        return [fact for fact in self.facts(kind) if fact.at.source is self.skill.source]

    def result_of(self, flow_pass: Callable[["Analysis"], T]) -> T:
        """Runs a pass once, however many checks query it."""
        if flow_pass not in self._passes:
            self._passes.setdefault(flow_pass, flow_pass(self))  # another thread may be first
        return cast(T, self._passes[flow_pass])

    def order(self, fact: Fact) -> int:
        return self._order[fact]

    def field(self, key: str) -> Span:
        """The line of a frontmatter key, or else the file's first line."""
        return self.skill.source.line_span(self.skill.frontmatter.lines.get(key, 1))

    def trail(self, fact: Fact) -> list[Fact]:
        """The fact, then each use of a file that led to it, ending in the skill's own file."""
        trail = [fact]
        while loaders := self.gathered.loaders.get(trail[-1].at.source.path):
            trail.append(self._most_certain(loaders))
        return trail

    def _most_certain(self, loaders: list[UsesFile]) -> UsesFile:
        own = [u for u in loaders[:20] if u.at.source is self.skill.source and self._is_met(u)]
        sure = (u for u in own if not (u.condition or self.flow.cases(self.flow.node(u.block))))
        return next(sure, loaders[0] if self._is_met(loaders[0]) or not own else own[0])

    def anchor(self, fact: Fact) -> Block:
        """The block of the skill's own file that a fact is attached to."""
        return self.trail(fact)[-1].block

    def reach(self, fact: Fact) -> Reach:
        """Whether every normal path meets a fact, and if not, under what condition one does."""
        trail = self.trail(fact)
        for link in trail:
            flow = self._flow_of(link.block)
            # The "when" that opens a step is the fact's own to state: "when done, ask" is always.
            if condition := link.condition or flow.condition(link.block):
                return Reach(False, condition)
            node = flow.node(link.block)
            if flow is not self.flow and node and flow.is_passed_by(node, END):
                return Reach(False, "unless a jump passes it by")
        return Reach(self.flow.always_meets(node), None)

    def _flow_of(self, block: Block) -> Flow:
        """The graph of a block's file. That of a bundled page is built on first use."""
        source = block.at.source
        if source not in self._flows:
            page = next((d for d in self.gathered.documents if d.source is source), None)
            self._flows[source] = Flow(page, self.gathered.facts, {}) if page else self.flow
        return self._flows[source]

    def is_standing_rule(self, fact: Fact) -> bool:
        """Whether a fact applies to the whole run, as under "Rules", and not to one step."""
        block = self.anchor(fact)
        is_a_step = "procedure" in block.topics and any(self.flow.numbers(block))
        return not is_a_step and not block.topics.isdisjoint(_STANDING)

    def comes_first(self, checks: Iterable[Checks], use: Fact) -> bool:
        """Whether every path to a use has met one of the checks, or the two are one step."""
        flow, forks = self.flow, set()
        used_at = flow.node(self.anchor(use))
        for check in checks:
            node = flow.node(self.anchor(check))
            if node is None or used_at is None or node == used_at or self.is_standing_rule(check):
                return True
            if flow.places[node] < flow.places[used_at] and not flow.is_passed_by(node, used_at):
                # "If it is unset" is the test itself, which is made where the branch forks.
                cases = flow.cases(node)
                while cases and cases[-1].is_the_test_of(check):
                    cases = cases[:-1]
                forks.add(
                    next(n for n in flow.dominators(node) if len(flow.cases(n)) <= len(cases))
                )
        if used_at is None or not forks:
            return False
        is_above = not forks.isdisjoint(flow.dominators(used_at))
        return is_above or (len(forks) > 1 and used_at not in flow.reachable(forks))

    def defined(self, name: str) -> bool:
        """Whether an assignment or the caller gives a name its value."""
        return name.lower() in self._defined_names or self.given(content_words(name))

    def given(self, words: frozenset[str]) -> bool:
        """Whether `--given` names an input that these words are about."""
        return any(name and name <= words for name in map(content_words, self.settings.given))

    @cached_property
    def commands(self) -> dict[Span, Command]:
        """The commands by their span, which each shares with the other facts about it."""
        return {command.at: command for command in self.facts(Command)}

    @cached_property
    def checks(self) -> dict[str, list[Checks]]:
        """The skill's tests, by each name that they test for."""
        by_name: dict[str, list[Checks]] = {}
        for check in self.facts(Checks):
            for name in check.names:
                by_name.setdefault(name, []).append(check)
        return by_name

    @cached_property
    def _defined_names(self) -> set[str]:
        return {fact.name.lower() for fact in self.facts(SetsVariable)}


def _branches(selectors: list[Selector], is_chosen: bool) -> dict[Place, Case]:
    """The case of each mode's sections. The default subcommand has one only if `is_chosen`."""
    commands = [selector for selector in selectors if not selector.is_flag]
    one_of = 0 if is_chosen or any(c.is_default for c in commands) else len(commands)
    return {
        section: Case(f"with `{selector.name}`", True, 0 if selector.is_flag else one_of)
        for selector in selectors
        if is_chosen or not selector.is_default
        for section in selector.sections
    }
