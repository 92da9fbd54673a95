"""Lays a phase graph out as one column of boxes, with arcs beside it for edges that skip a box."""

from bisect import bisect_right
from dataclasses import dataclass, field
from itertools import groupby, pairwise

from ..judge.readiness import serious
from ..model import Finding, Node, PhaseGraph, SkillReport
from .sections import numbered

MAX_LANES = 5
MAX_ARCS = 200
"""More would be one solid band. The boxes still give each condition in words."""
MAX_STEPS = 16
"""In a graph with more steps, only those where an agent stops are listed."""
MAX_BOXES = 12
"""In a graph with more boxes, a run of phases in which nothing happens shares one."""


@dataclass(frozen=True)
class Route:
    """An edge in words, under the box that it leaves."""

    kind: str
    condition: str | None
    target: str | None
    """The label of where it leads. None for a step that repeats itself."""


@dataclass(eq=False)
class Box:
    """A phase with its steps, a run of uneventful phases, or a start or exit."""

    node: Node
    steps: list[Node] = field(default_factory=list)
    run: list[Node] = field(default_factory=list)
    condition: str | None = None
    """That of the branch which leads into it."""
    routes: dict[Route, None] = field(default_factory=dict)
    """An ordered set."""
    findings: list[tuple[int, Finding]] = field(default_factory=list)
    leads_on: bool = False
    """Whether an edge joins it to the box below."""
    passable: bool = False
    """Whether an unattended run can go on from it to another phase, or to the normal end."""

    @property
    def stops(self) -> str | None:
        """Whether runs stop in this box "always" or "sometimes". None if they never do."""
        stops = {node.stops for node in [self.node, *self.steps] if node.reached and node.stops}
        if "always" in stops and not self.passable:
            return "always"
        return "sometimes" if stops else None


@dataclass(frozen=True)
class Arc:
    source: int
    target: int
    kind: str
    lane: int


@dataclass(frozen=True)
class Diagram:
    boxes: list[Box]
    arcs: list[Arc]

    @property
    def lanes(self) -> int:
        return max((arc.lane for arc in self.arcs), default=0)


def lay_out(graph: PhaseGraph, skill: SkillReport) -> Diagram:
    graph = with_stops_named(graph, skill)
    box_of = _boxes(graph)
    boxes = list(dict.fromkeys(box_of.values()))
    links = _connect(graph, boxes, box_of)
    _pin_findings(boxes, skill)
    if len(boxes) > MAX_BOXES:
        boxes = _fold(boxes, {box for ends in links for box in ends})
    row = {box: index for index, box in enumerate(boxes)}
    return Diagram(boxes, _arcs({(row[a], row[b]): kind for (a, b), kind in links.items()}))


def with_stops_named(graph: PhaseGraph, skill: SkillReport) -> PhaseGraph:
    """The graph, with each step that stops an agent labelled by the words that stop it."""
    subjects = {
        finding.line: finding.subject
        for finding in reversed(serious(skill))
        if finding.severity == "critical" and finding.path == skill.path and not finding.via
    }

    def named(node: Node) -> Node:
        lines = range(node.line, node.end_line + 1) if node.stops and node.kind == "step" else ()
        line = next((line for line in lines if subjects.get(line)), node.line)
        return node if line == node.line else node.model_copy(update={"label": subjects[line]})

    return PhaseGraph(nodes=list(map(named, graph.nodes)), edges=graph.edges)


def _boxes(graph: PhaseGraph) -> dict[str, Box]:
    box_of: dict[str, Box] = {}
    crowded = sum(node.kind == "step" for node in graph.nodes) > MAX_STEPS
    for node in graph.nodes:
        if node.phase is None:
            box_of[node.id] = Box(node)
            continue
        box_of[node.id] = box_of[node.phase]
        if not crowded or (node.stops and node.reached):
            box_of[node.id].steps.append(node)
    return box_of


def _connect(
    graph: PhaseGraph, boxes: list[Box], box_of: dict[str, Box]
) -> dict[tuple[Box, Box], str]:
    """Notes each edge on its box. Returns those that need an arc, with their kinds."""
    nodes = {node.id: node for node in graph.nodes}
    below = dict(pairwise(boxes))
    links: dict[tuple[Box, Box], str] = {}
    for edge in graph.edges:
        source, target = box_of[edge.source], box_of[edge.target]
        if edge.kind == "branch":
            if target is not source:
                target.condition = _unless_restated(edge.condition or "", target.node.label)
        elif edge.condition or edge.kind in ("loop", "jump"):
            label = None if edge.source == edge.target else nodes[edge.target].label
            source.routes[Route(edge.kind, edge.condition, label)] = None
        if target is source:
            continue
        if target is below.get(source):
            source.leads_on = True
        else:
            links.setdefault((source, target), edge.kind)
        start = nodes[edge.source]
        aside = edge.kind in ("loop", "error") or (edge.kind == "exit" and edge.condition)
        if start.reached and start.stops != "always" and not aside:
            source.passable = True
    return links


def _unless_restated(condition: str, label: str) -> str:
    """The condition, or "only on some runs" if it would repeat the box's label."""
    restated = condition.lower() in label.lower() or condition.startswith(f'in "{label[:20]}')
    return "only on some runs" if restated else condition


def _pin_findings(boxes: list[Box], skill: SkillReport) -> None:
    """Adds each finding to the box of its line, or of the line that loads its file."""
    phases = [box for box in boxes if box.node.kind in ("phase", "step")]
    starts = [box.node.line for box in phases]
    for number, finding in numbered(skill):
        if finding.severity == "info":
            continue
        places = (finding, *reversed(finding.related))
        line = next((place.line for place in places if place.path == skill.path), 0)
        index = bisect_right(starts, line) - 1
        box = phases[index] if index >= 0 else boxes[0]
        box.findings.append((number, finding))
        # What keeps a run from starting may be written anywhere in the skill.
        if boxes[0].stops and not box.stops and finding.severity == "critical" and index >= 0:
            boxes[0].findings.append((number, finding))


def _fold(boxes: list[Box], linked: set[Box]) -> list[Box]:
    """The boxes, with one in place of each run of phases in which nothing happens."""

    def state(box: Box) -> tuple[bool, bool]:
        eventful = box in linked or box.stops or box.findings or box.routes or box.condition
        return box.node.kind == "phase" and box.leads_on and not eventful, box.node.reached

    folded = []
    for (quiet, _), members in groupby(boxes, state):
        run = list(members)
        if quiet and len(run) > 2:
            folded.append(Box(run[0].node, run=[box.node for box in run], leads_on=True))
        else:
            folded += run
    return folded


def _arcs(links: dict[tuple[int, int], str]) -> list[Arc]:
    """The arcs, short ones on the inner lanes. Two overlap in a lane only to share an end."""
    lanes: list[list[tuple[int, int]]] = [[] for _ in range(MAX_LANES)]
    arcs = []
    shortest = sorted(links, key=lambda link: abs(link[0] - link[1]))
    for link in shortest[:MAX_ARCS]:
        free = (n for n, lane in enumerate(lanes) if not any(_clash(link, other) for other in lane))
        number = next(free, MAX_LANES - 1)
        lanes[number].append(link)
        arcs.append(Arc(*link, links[link], number + 1))
    return arcs


def _clash(one: tuple[int, int], other: tuple[int, int]) -> bool:
    overlap = min(one) <= max(other) and min(other) <= max(one)
    return overlap and one[0] != other[0] and one[1] != other[1]
