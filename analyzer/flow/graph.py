"""The phase graph: phases and steps joined by sequence, branch, jump, loop, error and exit."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from functools import cached_property
from itertools import groupby, takewhile

import networkx as nx

from ..model import EdgeKind
from ..read.document import Block, Document, Section
from ..read.facts import Fact
from ..read.markdown.roles import opening_condition
from ..read.prose.facts import Exits, Jumps, Repeats
from .steps import Case, Cases, Phase, Step, find_phases

START, END, FAILED, EARLY = "start", "end", "failed", "early"
_Turn = Jumps | Exits | Repeats
Part = Phase | Step


class Flow:
    """A skill's phase graph: plain sequence, with other edges only where the text states them."""

    def __init__(
        self, document: Document, facts: Iterable[Fact], selected: Mapping[Section, Case]
    ) -> None:
        turns = [f for f in facts if isinstance(f, _Turn) and f.at.source is document.source]
        self.phases = find_phases(document, {turn.block for turn in turns}, selected)
        self._line: list[Part] = []
        for phase in self.phases:
            self._line += [phase, *phase.steps]
        self.parts = {part.id: part for part in self._line}
        self.places = {node: place for place, node in enumerate([START, *self.parts])}
        self._nodes = {b: s.id for p in self.phases for s in p.steps for b in s.blocks}
        self._phase_of = {phase.section: phase for phase in self.phases}
        placed = [(turn, node) for turn in turns if (node := self.node(turn.block))]
        self._set_aside: set[str] = set()
        for turn, node in placed:
            if isinstance(turn, Exits) and turn.certain:
                self._set_aside_rest(node, f"past the stop at line {turn.at.line}")
        self.jumps = {
            turn: (node, target)
            for turn, node in placed
            if isinstance(turn, Jumps) and (target := self._target(turn))
        }
        self.graph: nx.DiGraph[str] = nx.DiGraph()
        self._join(self._chain([START], self._line, 0, None), END, "exit")
        self._add_turns(placed)

    def node(self, block: Block) -> str | None:
        """The step that holds a block; for a heading, its phase."""
        phase = self._phase_of.get(block.section)
        return self._nodes.get(block) or (phase.id if phase else None)

    def numbers(self, block: Block) -> Iterator[str]:
        """The numbers of the list items and phases that a block stands in."""
        item: Block | None = block
        while item:
            yield item.marker.rstrip(".)")
            item = item.parent
        section: Section | None = block.section
        while section:
            yield Phase("", section).number or ""
            section = section.parent

    def cases(self, node: str | None) -> Cases:
        return self.parts[node].cases if node in self.parts else ()

    def reachable(self, stopping_at: Collection[str]) -> set[str]:
        """The nodes that a run gets to, if it goes no further than any of `stopping_at`."""
        cut = nx.restricted_view(self.graph, [], list(self.graph.out_edges(stopping_at)))
        return {START, *nx.descendants(cut if stopping_at else self.graph, START)}

    @cached_property
    def jumped_over(self) -> set[str]:
        """The nodes that no run gets to."""
        return self.parts.keys() - self.reachable(()) if self.jumps else set()

    def always_meets(self, node: str | None) -> bool:
        """Whether it is on every path to the normal end, which no error or early exit is."""
        return node in self._main_line

    def dominators(self, node: str) -> Iterator[str]:
        """A node, and then those that every path to it has met, the nearest first."""
        while node != START:
            yield node
            node = self._dominator.get(node, START)
        yield START

    def leads_back(self, jump: Jumps) -> bool:
        node, target = self.jumps[jump]
        return self.places[target] <= self.places[node]

    def is_passed_by(self, node: str, goal: str) -> bool:
        """Whether a jump leads past a node on the way to `goal`."""
        at = self.places
        return any(at[a] < at[node] < at[b] <= at[goal] for a, b in self.jumps.values())

    def cycle_through(self, node: str) -> set[str]:
        """The nodes that a run can leave this one for and come back from."""
        return self._cycles.get(node, set())

    @cached_property
    def _dominator(self) -> dict[str, str]:
        return nx.immediate_dominators(self.graph, START)

    @cached_property
    def _main_line(self) -> set[str]:
        return set(self.dominators(END))

    @cached_property
    def _cycles(self) -> dict[str, set[str]]:
        groups = nx.strongly_connected_components(self.graph)
        return {n: g for g in groups for n in g if len(g) > 1 or self.graph.has_edge(n, n)}

    def _chain(
        self, fork: list[str], parts: Sequence[Part], depth: int, entry: str | None
    ) -> list[str]:
        """Joins parts that share `depth` cases, and returns the nodes at which they end.

        Those with a further case fan out from `fork`, and may be passed by.
        """
        arms: list[str] = []
        alternatives = 0
        for further, run in groupby(parts, lambda part: part.cases[depth : depth + 1]):
            if not further:
                for part in run:
                    self._join(fork, part.id, "branch" if entry else "sequence", entry)
                    self._join(arms, part.id, "sequence")
                    fork, arms, entry, alternatives = [part.id], [], None, 0
                continue
            case = further[0]
            alternatives += bool(case.one_of)
            is_else = bool(arms) and case.condition.lower().startswith(("otherwise", "else"))
            arms += self._chain(fork, list(run), depth + 1, case.condition)
            if is_else or 0 < case.one_of == alternatives:  # one of the arms is always taken
                fork, arms = arms, []
            if len(fork) > 8:  # keeps the number of edges linear
                self._join(fork[:-1], fork[-1], "sequence")
                fork = fork[-1:]
        return list(dict.fromkeys(fork + arms))

    def _join(
        self, sources: Iterable[str], target: str, kind: EdgeKind, condition: str | None = None
    ) -> None:
        for source in sources:
            self.graph.add_edge(source, target, kind=kind, condition=condition)

    def _add_turns(self, turns: list[tuple[_Turn, str]]) -> None:
        for turn, node in turns:
            condition = turn.condition or turn.block.condition
            if isinstance(turn, Repeats):
                self._join([node], node, "loop", condition)
            elif isinstance(turn, Exits) and condition:
                if turn.failure or "failure" in turn.block.topics:
                    self._join([node], FAILED, "error", condition)
                else:
                    self._join([node], EARLY, "exit", condition)
        for jump, (node, target) in self.jumps.items():
            if jump.certain and self._may_cut(node, target):
                self.graph.remove_edges_from(list(self.graph.out_edges(node)))
            if not self.graph.has_edge(node, target):
                kind: EdgeKind = "loop" if self.leads_back(jump) else "jump"
                self._join([node], target, kind, jump.condition or jump.block.condition)

    def _may_cut(self, node: str, target: str) -> bool:
        """Whether a jump leads past its own siblings, with no "if" beside it to qualify it."""
        siblings = self._rest_of_sequence(node)
        passed = list(takewhile(lambda part: part.id != target, siblings))
        around = [*self._line[max(self.places[node] - 3, 0) : self.places[node]], *passed[:2]]
        steps = [part for part in around if isinstance(part, Step)]
        is_qualified = any(opening_condition(step.blocks[0]) for step in steps)
        is_one_arm = len({part.cases for part in around}) == 1
        return 0 < len(passed) < len(siblings) and is_one_arm and not is_qualified

    def _set_aside_rest(self, node: str, condition: str) -> None:
        """Makes the steps after a stop a branch, which a person's answer may still resume."""
        depth = len(self.cases(node))
        rest = [] if node in self._set_aside else self._rest_of_sequence(node)
        for part in rest:
            part.cases = (*part.cases[:depth], Case(condition, True), *part.cases[depth:])
            self._set_aside.add(part.id)

    def _rest_of_sequence(self, node: str) -> list[Part]:
        """What follows in a numbered list, or after a numbered phase that is one step long."""
        step, following = self.parts[node], self._line[self.places[node] :]
        if not isinstance(step, Step):
            return []
        if len(step.phase.steps) == 1 and step.phase.number:
            level = step.phase.section.level
            return list(takewhile(lambda part: _is_numbered_phase(part, level), following))
        if step.number in (None, "1"):  # "1. Stop. 2. Ask …" is a way to say "ask first"
            return []
        return list(takewhile(lambda part: _is_later_item(part, step), following))

    def _target(self, jump: Jumps) -> str | None:
        """The numbered step that a jump names. Of several, one in the same phase is meant."""
        phase = self._phase_of.get(jump.block.section)
        headed = self._numbered.get((None, jump.target))
        listed = self._numbered.get((phase, jump.target)) if jump.word == "step" and phase else None
        candidates = (headed if phase and phase.number else listed) or listed or headed
        if not candidates:
            return None
        return candidates[min(bisect_left(candidates, (jump.at.start,)), len(candidates) - 1)][1]

    @cached_property
    def _numbered(self) -> dict[tuple[Phase | None, str | None], list[tuple[int, str]]]:
        found = defaultdict[tuple[Phase | None, str | None], list[tuple[int, str]]](list)
        for phase in self.phases:
            found[None, phase.number].append((phase.section.at.start, phase.id))
            for step in phase.steps:
                found[phase, step.number].append((step.blocks[0].at.start, step.id))
        return found


def _is_numbered_phase(part: Part, level: int) -> bool:
    phase = part.phase if isinstance(part, Step) else part
    return phase.section.level > level or (phase.section.level == level and bool(phase.number))


def _is_later_item(part: Part, step: Step) -> bool:
    """A sibling of a numbered item, or something nested in one."""
    block = part.blocks[0] if isinstance(part, Step) else None
    while block and block.parent is not step.blocks[0].parent:
        block = block.parent
    return bool(block and block.marker[:1].isdigit() and block.marker.rstrip(".)") != "1")
