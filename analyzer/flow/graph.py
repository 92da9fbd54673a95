"""The phase graph: phases and steps joined by sequence, branch, jump, loop, error and exit."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence
from functools import cached_property
from typing import TYPE_CHECKING

from ..model import EdgeKind
from ..read.document import Block, Document, Section
from ..read.facts import Fact
from ..read.markdown.roles import opening_condition
from ..read.prose.facts import Exits, Jumps, Repeats
from .paths import Successors, on_every_path, search
from .steps import Phase, Step, find_phases

# Importing networkx takes longer than analysing ten skills, and only a full report needs it.
if TYPE_CHECKING:
    import networkx as nx

START, END, FAILED, EARLY = "start", "end", "failed", "early"
_Turn = Jumps | Exits | Repeats


class Flow:
    """The default is plain sequence. Any other edge is there because the text states it."""

    def __init__(self, document: Document, facts: Iterable[Fact]) -> None:
        self._turns: dict[Block, list[_Turn]] = defaultdict(list)
        for fact in facts:
            if isinstance(fact, _Turn) and fact.at.source is document.source:
                self._turns[fact.block].append(fact)
        opens = {b: stated for b in document.blocks if (stated := opening_condition(b))}
        self.phases = find_phases(document, self._turns.keys(), opens)
        self._nodes = {b: s.id for p in self.phases for s in p.steps for b in s.blocks}
        self._phase_of = {phase.section: phase for phase in self.phases}
        self._edges: dict[tuple[str, str], dict[str, str | None]] = {}

    @cached_property
    def graph(self) -> "nx.DiGraph[str]":
        import networkx as nx

        graph: nx.DiGraph[str] = nx.DiGraph()
        graph.add_nodes_from((START, END))
        graph.add_edges_from((*ends, data) for ends, data in self._all_edges.items())
        return graph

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

    def always_meets(self, node: str | None) -> bool:
        return node is not None and (node in self._main_line or node in self._dominators)

    def reachable(self, stopping_at: Collection[str]) -> set[str]:
        """The nodes that a run gets to, if it goes no further than any of `stopping_at`."""
        return set(search(self._successors, START, stopping_at))

    def conditions_into(self, node: str) -> list[str]:
        return self._conditions[node]

    @cached_property
    def _all_edges(self) -> dict[tuple[str, str], dict[str, str | None]]:
        for last in self._connect([START], self.phases):
            self._edge(last, END, "exit", None)
        self._add_turns()
        return self._edges

    @cached_property
    def _successors(self) -> Successors:
        successors = defaultdict(list)
        for source, target in self._all_edges:
            successors[source].append(target)
        return successors

    @cached_property
    def _conditions(self) -> dict[str, list[str]]:
        conditions = defaultdict(list)
        for (_, target), data in self._all_edges.items():
            conditions[target].append(data["condition"] or "")
        return conditions

    @cached_property
    def _main_line(self) -> set[str]:
        """Dominators that need no graph: with no jump, nothing passes by an unconditional part."""
        if any(isinstance(turn, Jumps) for turns in self._turns.values() for turn in turns):
            return set()
        phases = [phase for phase in self.phases if phase.condition is None]
        steps = [step for phase in phases for step in phase.steps if step.condition is None]
        return {phase.id for phase in phases} | {step.id for step in steps}

    @cached_property
    def _dominators(self) -> set[str]:
        """The nodes on every path to the normal end. Error exits and early exits are not normal."""
        return on_every_path(self._successors, START, END)

    def _connect(self, entries: list[str], parts: Sequence[Phase] | Sequence[Step]) -> list[str]:
        """Chains parts after `entries`; conditional ones fan out, and may be passed by."""
        fork, arms = entries, list[str]()
        previous: str | None = None
        for part in parts:
            condition = part.condition
            if condition is None:
                sources, kind = fork + arms, "sequence"
            elif condition == previous:
                sources, kind = arms[-1:], "sequence"
                arms = arms[:-1]
            else:
                sources, kind = fork, "branch"
            for source in sources:
                if kind == "branch":
                    self._edge(source, part.id, "branch", condition)
                else:
                    self._edge(source, part.id, "sequence", None)
            exits = self._connect([part.id], part.steps) if isinstance(part, Phase) else [part.id]
            if condition is None:
                fork, arms = exits, []
            elif arms and condition.lower().startswith(("otherwise", "else")):
                fork, arms = arms + exits, []  # one of the arms is always taken
            else:
                arms += exits
            if len(fork) > 8:  # keeps the number of edges linear
                fork = self._merge(fork)
            previous = condition if arms else None
        return fork + arms

    def _merge(self, nodes: list[str]) -> list[str]:
        for node in nodes[:-1]:
            self._edge(node, nodes[-1], "sequence", None)
        return nodes[-1:]

    def _edge(self, source: str, target: str, kind: EdgeKind, condition: str | None) -> None:
        self._edges[source, target] = {"kind": kind, "condition": condition}

    def _add_turns(self) -> None:
        for block, turns in self._turns.items():
            node = self.node(block)
            for turn in turns if node else ():
                assert node is not None
                condition = turn.condition or block.condition
                if isinstance(turn, Exits):
                    if condition:
                        failed = turn.failure or "failure" in block.topics
                        self._edge(
                            node,
                            FAILED if failed else EARLY,
                            "error" if failed else "exit",
                            condition,
                        )
                elif isinstance(turn, Repeats):
                    self._edge(node, node, "loop", condition)
                elif (target := self._target(turn)) and (node, target[1]) not in self._edges:
                    kind: EdgeKind = "loop" if target[0] <= turn.at.start else "jump"
                    self._edge(node, target[1], kind, condition)

    def _target(self, jump: Jumps) -> tuple[int, str] | None:
        """Where a numbered step starts, and its id. Of several, one in the same phase is meant."""
        phase = self._phase_of.get(jump.block.section)
        headed = self._numbered.get((None, jump.target))
        listed = self._numbered.get((phase, jump.target)) if jump.word == "step" and phase else None
        candidates = (headed if phase and phase.number else listed) or listed or headed
        if not candidates:
            return None
        return candidates[min(bisect_left(candidates, (jump.at.start,)), len(candidates) - 1)]

    @cached_property
    def _numbered(self) -> dict[tuple[Phase | None, str | None], list[tuple[int, str]]]:
        found = defaultdict[tuple[Phase | None, str | None], list[tuple[int, str]]](list)
        for phase in self.phases:
            found[None, phase.number].append((phase.section.at.start, phase.id))
            for step in phase.steps:
                found[phase, step.number].append((step.blocks[0].at.start, step.id))
        return found
