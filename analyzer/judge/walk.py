"""The two walks of the phase graph. A person passes each critical finding, and an agent cannot."""

from collections.abc import Sequence
from functools import cached_property

from ..checks.engine import Result
from ..flow.analysis import Analysis
from ..flow.graph import EARLY, END, FAILED, START
from ..flow.steps import Phase, Step
from ..model import Edge, Node, PhaseGraph, Verdict
from ..read.facts import Fact
from ..read.prose.quoting import opening_words
from ..read.shorten import shorten

_EXITS = {END: "Done", EARLY: "Ends early", FAILED: "Fails"}


class AgentWalk:
    def __init__(self, analysis: Analysis, results: Sequence[Result]) -> None:
        self.analysis = analysis
        self._results = results
        self.blockers = [result for result in results if result.finding.severity == "critical"]

    @cached_property
    def stops(self) -> dict[str, bool]:
        """The nodes that hold a critical finding, and whether it stops all runs that get there."""
        stops: dict[str, bool] = {}
        for node, certain in map(self.stop_of, self.blockers):
            stops[node] = stops.get(node, False) or certain
        return stops

    def stop_of(self, result: Result) -> tuple[str, bool]:
        hit, finding = result
        if not isinstance(hit.where, Fact):
            return START, finding.always
        node = self.analysis.flow.node(self.analysis.anchor(hit.where)) or START
        return node, finding.always or (hit.always is None and self._is_whole_arm(hit.where, node))

    @cached_property
    def in_order(self) -> list[Result]:
        places = self.analysis.flow.places
        return sorted(self.blockers, key=lambda result: places[self.stop_of(result)[0]])

    def _is_whole_arm(self, fact: Fact, node: str) -> bool:
        """Whether the fact's only condition is that of a branch that its step is on."""
        condition = self.analysis.reach(fact).condition
        if condition is None:
            return node != START
        return any(case.is_worded(condition) for case in self.analysis.flow.cases(node))

    @cached_property
    def reached(self) -> set[str]:
        return self.analysis.flow.reachable({node for node, sure in self.stops.items() if sure})

    @cached_property
    def left_to_a_person(self) -> set[str]:
        return self.analysis.flow.reachable(()) - self.reached

    @property
    def verdict(self) -> Verdict:
        if self.blockers and (any(f.always for _, f in self.blockers) or END not in self.reached):
            return "blocked"
        if not self.analysis.overview.is_readable:
            return "unknown"
        return "risky" if any(f.severity != "info" for _, f in self._results) else "ready"

    def drawn(self) -> PhaseGraph:
        flow, last_line = self.analysis.flow, self.analysis.skill.source.last_line
        nodes = [self._node(START, kind="start", label="Start", line=1, end_line=1)]
        for phase in flow.phases:
            nodes += [self._phase(phase), *map(self._step, phase.steps)]
        last_line = max(node.end_line for node in nodes) if flow.phases else last_line
        for node, label in _EXITS.items():
            if node in flow.graph:
                nodes.append(
                    self._node(node, kind="exit", label=label, line=last_line, end_line=last_line)
                )
        edges = [Edge(source=a, target=b, **data) for a, b, data in flow.graph.edges(data=True)]
        return PhaseGraph(nodes=nodes, edges=edges)

    def _phase(self, phase: Phase) -> Node:
        at = phase.section.at
        last = phase.section.blocks[-1].at if phase.section.blocks else at
        label = shorten(phase.section.title, 60) or self.analysis.skill.name
        line = at.line if phase.section.title else phase.steps[0].blocks[0].at.line
        return self._node(phase.id, kind="phase", label=label, line=line, end_line=last.end_line)

    def _step(self, step: Step) -> Node:
        first = step.blocks[0]
        return self._node(
            step.id,
            kind="step",
            label=opening_words(first),
            line=first.at.line,
            end_line=max(block.at.end_line for block in step.blocks),
            phase=step.phase.id,
        )

    def _node(self, node: str, **fields: object) -> Node:
        stops = {True: "always", False: "sometimes", None: None}[self.stops.get(node)]
        return Node.model_validate(
            {"id": node, "stops": stops, "reached": node in self.reached, **fields}
        )


def fewest_flags(results: Sequence[Result]) -> dict[str, list[Result]]:
    """The flags that turn the questions off, each with the findings that it removes."""
    flags: dict[str, list[Result]] = {}
    for result in results:
        if offered := result.hit.unless_flags:
            flag = next((flag for flag in offered if flag in flags), offered[0])
            flags.setdefault(flag, []).append(result)
    return flags
