"""The phase graph as Mermaid or DOT."""

from ..model import Node, PhaseGraph, SkillReport
from . import escape, wording
from .diagram import with_stops_named
from .terminal import cut_to_width

_MERMAID_MAX_EDGES, _MERMAID_MAX_CHARACTERS = 500, 50_000
_MERMAID_CLASSES = {
    "stops": "fill:#fde8e6,stroke:#c0271d,stroke-width:2px,color:#7a1710",
    "mayStop": "fill:#fdf2d6,stroke:#a86500,color:#5f3a00",
    "unreached": "fill:#f4f4f5,stroke:#9a9aa2,stroke-dasharray:4 3,color:#66666e",
}
_DOT_STYLES = {
    "stops": 'fillcolor="#fde8e6", color="#c0271d", penwidth=2',
    "mayStop": 'fillcolor="#fdf2d6", color="#a86500"',
    "unreached": 'style="rounded,dashed", color="#9a9aa2", fontcolor="#66666e"',
}
_STATES = {"stops": "agent stops here", "mayStop": "agent may stop", "unreached": "never reached"}


def render_mermaid(skill: SkillReport) -> str:
    """The graph as Mermaid, without its steps if it would be past Mermaid's limits."""
    graph = _graph(skill)
    text = _mermaid(graph, _title(skill))
    if len(graph.edges) < _MERMAID_MAX_EDGES and len(text) < _MERMAID_MAX_CHARACTERS:
        return text
    text = _mermaid(_phases_alone(graph), _title(skill))
    return text + "  %% Steps are left out to fit Mermaid's limits; --format dot has them all.\n"


def _phases_alone(graph: PhaseGraph) -> PhaseGraph:
    owner = {node.id: node.phase or node.id for node in graph.nodes}
    stopping = sorted((n for n in graph.nodes if n.stops), key=lambda n: n.stops == "always")
    stops = {owner[node.id]: node.stops for node in stopping}
    edges = {
        (source, target): edge.model_copy(update={"source": source, "target": target})
        for edge in graph.edges
        for source, target in [(owner[edge.source], owner[edge.target])]
        if source != target or edge.kind == "loop"
    }
    nodes = [n.model_copy(update={"stops": stops.get(n.id)}) for n in graph.nodes if not n.phase]
    return PhaseGraph(nodes=nodes, edges=list(edges.values()))


def _mermaid(graph: PhaseGraph, title: str) -> str:
    ids = _ids(graph)
    rows = ["flowchart TD", f"  accTitle: {escape.mermaid(title)}"]
    for node in graph.nodes:
        label = "<br>".join(map(escape.mermaid, _label(node)))
        left, right = {"phase": ("[", "]"), "step": ("(", ")")}.get(node.kind, ("([", "])"))
        style = f":::{state}" if (state := _state(node)) else ""
        rows.append(f'  {ids[node.id]}{left}"{label}"{right}{style}')
    for edge in graph.edges:
        arrow = "-.->" if edge.kind in ("error", "loop", "jump") else "-->"
        text = _edge_label(edge.kind, edge.condition)
        label = f'|"{escape.mermaid(text)}"|' if text else ""
        rows.append(f"  {ids[edge.source]} {arrow}{label} {ids[edge.target]}")
    if phases := [ids[node.id] for node in graph.nodes if node.kind == "phase"]:
        rows += ["  classDef phase font-weight:bold", f"  class {','.join(phases)} phase"]
    used = set(map(_state, graph.nodes))
    rows += [f"  classDef {name} {css}" for name, css in _MERMAID_CLASSES.items() if name in used]
    return "\n".join(rows) + "\n"


def render_dot(skill: SkillReport) -> str:
    graph = _graph(skill)
    ids = _ids(graph)
    rows = [
        "digraph skill {",
        f'  graph [label="{escape.dot(_title(skill))}", labelloc=t, fontname="Helvetica"];',
        '  node [shape=box, style="rounded,filled", fillcolor=white, fontname="Helvetica"];',
        '  edge [fontname="Helvetica", fontsize=10];',
    ]
    for node in graph.nodes:
        label = "\\n".join(map(escape.dot, _label(node)))
        shape = {"phase": 'fontname="Helvetica-Bold"', "step": "fontsize=11"}.get(
            node.kind, "shape=oval"
        )
        attributes = [f'label="{label}"', shape, _DOT_STYLES.get(_state(node), "")]
        rows.append(f"  {ids[node.id]} [{', '.join(filter(None, attributes))}];")
    for edge in graph.edges:
        text = _edge_label(edge.kind, edge.condition)
        dashed = ", style=dashed" if edge.kind in ("error", "loop", "jump") else ""
        label = f' [label="{escape.dot(text)}"{dashed}]' if text else ""
        rows.append(f"  {ids[edge.source]} -> {ids[edge.target]}{label};")
    return "\n".join([*rows, "}"]) + "\n"


def _graph(skill: SkillReport) -> PhaseGraph:
    if skill.graph is None:
        raise ValueError(f"{skill.path}: only a full report has a phase graph")
    return with_stops_named(skill.graph, skill)


def _ids(graph: PhaseGraph) -> dict[str, str]:
    """A new id for each node, which is no keyword in either language, as `end` is in Mermaid."""
    return {node.id: f"n{index}" for index, node in enumerate(graph.nodes)}


def _title(skill: SkillReport) -> str:
    return f"{_plain(skill.name)}: {wording.verdict(skill)}".replace("`", "")


def _plain(text: str) -> str:
    return cut_to_width(text.replace("`", ""), 64)


def _state(node: Node) -> str:
    if not node.reached:
        return "unreached"
    return {"always": "stops", "sometimes": "mayStop", None: ""}[node.stops]


def _label(node: Node) -> list[str]:
    lines = (
        f"lines {node.line}-{node.end_line}" if node.end_line > node.line else f"line {node.line}"
    )
    details = [lines if node.kind in ("phase", "step") else "", _STATES.get(_state(node), "")]
    return list(filter(None, [_plain(node.label), ", ".join(filter(None, details))]))


def _edge_label(kind: str, condition: str | None) -> str:
    if condition:
        return _plain(condition)
    return {"error": "on error", "loop": "repeat", "jump": "jump"}.get(kind, "")
