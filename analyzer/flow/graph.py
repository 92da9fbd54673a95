"""The phase graph: phases and steps joined by sequence, branch, jump, loop, error and exit."""

from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from functools import cached_property
from itertools import groupby, takewhile

import networkx as nx

from ..model import EdgeKind
from ..read.cases import Case
from ..read.document import Block, Document, Section
from ..read.facts import Fact
from ..read.prose.facts import Exits, Jumps, Repeats, Skips
from .steps import Cases, Phase, Place, Step, find_cases, find_phases

START, END, FAILED, EARLY = "start", "end", "failed", "early"
_Turn = Jumps | Exits | Repeats
Part = Phase | Step


class Flow:
    """A file's phase graph: plain sequence, with other edges only where the text states them."""

    def __init__(
        self, document: Document, facts: Iterable[Fact], selected: Mapping[Place, Case]
    ) -> None:
        own = [fact for fact in facts if fact.at.source is document.source]
        turns = [fact for fact in own if isinstance(fact, _Turn)]
        skipped = {fact.target: Case(fact.otherwise) for fact in own if isinstance(fact, Skips)}
        self._cases = find_cases(document, {**skipped, **selected})
        self.phases = find_phases(document, {turn.block for turn in turns}, self._cases)
        self._line: list[Part] = []
        for phase in self.phases:
            self._line += [phase, *phase.steps]
        self.parts = {part.id: part for part in self._line}
        self.places = {node: place for place, node in enumerate([START, *self.parts])}
        self._nodes: dict[Place, str] = {phase.section: phase.id for phase in self.phases}
        self._nodes |= {b: s.id for p in self.phases for s in p.steps for b in s.blocks}
        placed = [(turn, node) for turn in turns if (node := self.node(turn.block))]
        self.jumps = {
            turn: (node, self._nodes[turn.target])
            for turn, node in placed
            if isinstance(turn, Jumps) and turn.target in self._nodes
        }
        self.graph: nx.DiGraph[str] = nx.DiGraph()
        self._join(self._chain([START], self._line, 0, None), END, "exit")
        self._is_cut = False
        self._add_turns(placed)

    def node(self, block: Block) -> str | None:
        """The step that holds a block; for a heading, its phase."""
        return self._nodes.get(block) or self._nodes.get(block.section)

    def numbers(self, block: Block) -> list[str]:
        """The numbers of the list items and phases that a block stands in."""
        items = (item.marker.rstrip(".)") for item in block.outwards())
        return [*items, *(section.number or "" for section in block.section.outwards())]

    def condition(self, block: Block) -> str | None:
        """The condition of the innermost branch that leads to a block."""
        return next((case.condition for case in self._cases.get(block, ())[-1:]), None)

    def cases(self, node: str | None) -> Cases:
        return self.parts[node].cases if node in self.parts else ()

    def reachable(self, stopping_at: Collection[str]) -> set[str]:
        """The nodes that a run gets to, if it goes no further than any of `stopping_at`."""

        def onward(node: str) -> Iterator[str]:
            return iter(()) if node in stopping_at else self.graph.successors(node)

        return {START, *(node for _, node in nx.generic_bfs_edges(self.graph, START, onward))}

    @cached_property
    def unreachable(self) -> set[str]:
        """The nodes that no run gets to, since it has stopped or jumped."""
        return self.parts.keys() - self.reachable(()) if self._is_cut else set()

    def always_meets(self, node: str | None) -> bool:
        """Whether a node is on every path to the normal end, errors and early exits aside."""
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
        at, last = self.places, self.places.get(goal, len(self.places))
        return any(at[a] < at[node] < at[b] <= last for a, b in self.jumps.values())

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
            is_else = bool(arms) and case.is_else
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
        stopped_to = 0
        for turn, node in turns:
            condition = turn.condition or self.condition(turn.block)
            if isinstance(turn, Repeats):
                self._join([node], node, "loop", condition)
            elif isinstance(turn, Exits) and condition:
                if turn.failure or "failure" in turn.block.topics:
                    self._join([node], FAILED, "error", condition)
                else:
                    self._join([node], EARLY, "exit", condition)
            elif isinstance(turn, Exits) and turn.certain and self.places[node] > stopped_to:
                rest = self._rest_of_sequence(node)
                stopped_to = self.places[rest[-1].id] if rest else 0
                # A later step with a case of its own may be a remedy, which that case enters.
                if rest and all(part.cases == self.cases(node) for part in rest):
                    # Another section may still apply, so the run goes on behind the sequence.
                    behind = self._line[stopped_to:]
                    self._cut(node)
                    self._join([node], behind[0].id if behind else END, "exit")
        for jump, (node, target) in self.jumps.items():
            if jump.certain and self._may_cut(node, target):
                self._cut(node)
            if not self.graph.has_edge(node, target):
                kind: EdgeKind = "loop" if self.leads_back(jump) else "jump"
                self._join([node], target, kind, jump.condition or self.condition(jump.block))

    def _cut(self, node: str) -> None:
        self.graph.remove_edges_from(list(self.graph.out_edges(node)))
        self._is_cut = True

    def _may_cut(self, node: str, target: str) -> bool:
        """Whether a jump leads past its own siblings, with no "if" beside it to qualify it."""
        siblings = self._rest_of_sequence(node)
        passed = list(takewhile(lambda part: part.id != target, siblings))
        around = [*self._line[max(self.places[node] - 3, 0) : self.places[node]], *passed[:2]]
        is_qualified = any(isinstance(p, Step) and p.blocks[0].opening_case for p in around)
        is_one_arm = len({part.cases for part in around}) == 1
        return 0 < len(passed) < len(siblings) and is_one_arm and not is_qualified

    def _rest_of_sequence(self, node: str) -> list[Part]:
        """What follows in a numbered list, or after a numbered phase that has no branch."""
        step, following = self.parts[node], self._line[self.places[node] :]
        if not isinstance(step, Step):
            return []
        section, first = step.phase.section, step.blocks[0]
        if first.number and (items := [*takewhile(lambda p: _is_later_item(p, first), following)]):
            return items
        is_last = step is step.phase.steps[-1] and not (first.parent or first.marker)
        is_straight = not any(b.opening_case or b.case or b.kind == "row" for b in section.blocks)
        if is_last and is_straight and (section.number or "").isdigit():
            return list(takewhile(lambda part: _is_later_phase(part, section), following))
        return []


def _is_later_phase(part: Part, section: Section) -> bool:
    """Whether a part is in a numbered sibling of a section. "Step 2b" is a branch, so is not."""
    own = (part.phase if isinstance(part, Step) else part).section
    sibling = next((outer for outer in own.outwards() if outer.parent is section.parent), section)
    return sibling is not section and (sibling.number or "").isdigit() and sibling.number != "1"


def _is_later_item(part: Part, item: Block) -> bool:
    """Whether a part is, or is nested in, a sibling of a numbered item."""
    around = part.blocks[0].outwards() if isinstance(part, Step) else ()
    sibling = next((block for block in around if block.parent is item.parent), None)
    return sibling is not None and sibling.number not in (None, "1")
