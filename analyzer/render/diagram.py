"""Lays a phase graph out as one column of boxes, with arcs beside it for edges that leave it."""

from bisect import bisect_right
from dataclasses import dataclass, field

from ..model import Edge, Finding, Node, PhaseGraph, SkillReport
from .sections import numbered

MAX_LANES = 5
MAX_STEPS = 24
"""In a graph with more steps than this, only those where an agent stops are listed."""


@dataclass
class Route:
    """An edge in words, under the box that it leaves."""

    edge: Edge
    target: Node


@dataclass
class Box:
    """A phase with its steps, or a node that belongs to no phase."""

    node: Node
    steps: list[Node] = field(default_factory=list)
    unlisted: int = 0
    routes: list[Route] = field(default_factory=list)
    findings: list[tuple[int, Finding]] = field(default_factory=list)
    leads_on: bool = False
    """Whether an edge joins it to the box below."""

    @property
    def stops(self) -> str | None:
        stops = {node.stops for node in [self.node, *self.steps] if node.reached}
        return next((kind for kind in ("always", "sometimes") if kind in stops), None)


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
    boxes: list[Box] = []
    row: dict[str, int] = {}
    crowded = sum(node.kind == "step" for node in graph.nodes) > MAX_STEPS
    for node in graph.nodes:
        if node.kind == "phase" or node.phase not in row:
            row[node.id] = len(boxes)
            boxes.append(Box(node))
            continue
        row[node.id] = row[node.phase]
        box = boxes[row[node.id]]
        if not crowded or (node.stops and node.reached):
            box.steps.append(node)
        else:
            box.unlisted += 1

    nodes = {node.id: node for node in graph.nodes}
    links: dict[tuple[int, int], str] = {}
    for edge in graph.edges:
        source, target = row[edge.source], row[edge.target]
        if target == source + 1:
            boxes[source].leads_on = True
        elif target != source:
            links.setdefault((source, target), edge.kind)
        if edge.kind in ("loop", "jump") or (target != source and edge.condition):
            boxes[source].routes.append(Route(edge, nodes[edge.target]))
    _pin_findings(boxes, skill)
    return Diagram(boxes, _arcs(links))


def _pin_findings(boxes: list[Box], skill: SkillReport) -> None:
    placed = sorted(
        (box for box in boxes if box.node.kind in ("phase", "step")), key=lambda b: b.node.line
    )
    starts = [box.node.line for box in placed]
    for number, finding in numbered(skill):
        index = bisect_right(starts, finding.line) - 1
        if finding.severity == "info" or finding.path != skill.path or index < 0:
            continue
        if finding.line <= placed[index].node.end_line:
            placed[index].findings.append((number, finding))


def _arcs(links: dict[tuple[int, int], str]) -> list[Arc]:
    """Short arcs take the inner lanes. Arcs that overlap share a lane only to share a target."""
    lanes: list[dict[int, int]] = [{} for _ in range(MAX_LANES)]
    arcs = []
    for (source, target), kind in sorted(links.items(), key=lambda x: abs(x[0][0] - x[0][1])):
        rows = range(min(source, target), max(source, target) + 1)
        free = (
            n for n, taken in enumerate(lanes) if all(taken.get(r, target) == target for r in rows)
        )
        lane = next(free, MAX_LANES - 1)
        lanes[lane].update(dict.fromkeys(rows, target))
        arcs.append(Arc(source, target, kind, lane + 1))
    return arcs
