import json
import re
import shutil
import subprocess
from itertools import pairwise

import pytest

from asymmetry.model import Edge, Node, PhaseGraph
from asymmetry.render.diagram import lay_out
from asymmetry.render.graph import render_dot, render_mermaid


def test_mermaid_marks_the_stop_and_what_follows(make):
    lines = [line.strip() for line in render_mermaid(make.full()).splitlines()]
    assert lines[0] == "flowchart TD"
    assert 'n3("Ask which branch<br>lines 5-7, agent stops here"):::stops' in lines
    assert 'n4["Publish<br>lines 8-10, never reached"]:::unreached' in lines
    assert 'n3 -.->|"until approved"| n1' in lines
    assert sum("->" in line for line in lines) == 7


def test_hostile_text_stays_inside_mermaid_labels(make):
    hostile = render_mermaid(make.hostile(1).skills[0])

    def skeleton(text):
        return re.sub(r'"[^"\n]*"|accTitle:.*', "", text)

    assert skeleton(hostile) == skeleton(render_mermaid(make.full()))
    assert "<" not in hostile.replace("<br>", "")


@pytest.mark.skipif(not shutil.which("dot"), reason="Graphviz's dot is not on PATH")
def test_graphviz_reads_the_same_graph_whatever_the_labels(make):
    for skill in (make.full(), make.hostile(1).skills[0]):
        dot = render_dot(skill).encode()
        done = subprocess.run(["dot", "-Tjson"], input=dot, capture_output=True, check=True)
        drawn = json.loads(done.stdout)
        assert (len(drawn["objects"]), len(drawn["edges"])) == (6, 7)


def test_dot_marks_the_stop(make):
    dot = render_dot(make.full())
    assert 'n3 [label="Ask which branch\\nlines 5-7, agent stops here"' in dot
    assert 'n1 -> n5 [label="if there is no tag", style=dashed];' in dot


def test_the_diagram_folds_steps_into_phases_and_keeps_arcs_apart(make):
    skill = make.full()
    diagram = lay_out(skill.graph, skill)
    assert [(box.node.label, box.stops, [n for n, _ in box.findings]) for box in diagram.boxes] == [
        ("Start", None, []),
        ("Gather", None, [2]),
        ("Draft", "always", [1]),
        ("Publish", None, []),
        ("Done", None, []),
    ]
    assert [(arc.source, arc.target, arc.lane) for arc in diagram.arcs] == [(2, 1, 1), (1, 4, 2)]


def chain(make, phases, steps, stop=None):
    """Phases of steps in plain sequence. An agent stops at the node named `stop`."""
    nodes, reached = [], True
    for phase in range(phases):
        for step in range(steps + 1):
            name, line = f"{phase}.{step}", len(nodes) + 1
            kind = {"kind": "step", "phase": f"{phase}.0"} if step else {"kind": "phase"}
            state = {"stops": "always" if name == stop else None, "reached": reached}
            nodes.append(Node(id=name, label=name, line=line, end_line=line, **kind, **state))
            reached = reached and name != stop
    edges = [Edge(source=a.id, target=b.id, kind="sequence") for a, b in pairwise(nodes)]
    return make.skill(graph=PhaseGraph(nodes=nodes, edges=edges))


def test_a_graph_past_mermaids_limits_keeps_its_phases_and_its_stop(make):
    text = render_mermaid(chain(make, phases=30, steps=20, stop="3.7"))
    assert text.count("-->") == 29
    assert 'n3["3.0<br>line 64, agent stops here"]:::stops' in text
    assert "Steps are left out" in text


def test_uneventful_phases_share_a_box(make):
    skill = chain(make, phases=20, steps=2, stop="8.1")
    boxes = lay_out(skill.graph, skill).boxes
    assert [(len(box.run), box.stops, box.node.reached) for box in boxes] == [
        (8, None, True),
        (0, "always", True),
        (10, None, False),
        (0, None, False),
    ]
    assert [step.label for step in boxes[1].steps] == ["8.1"]


def test_a_phase_whose_stop_can_be_passed_by_only_may_stop(make):
    skill = chain(make, phases=2, steps=1, stop="0.1")
    skill.graph.edges.append(Edge(source="0.0", target="1.0", kind="sequence"))
    assert lay_out(skill.graph, skill).boxes[0].stops == "sometimes"


def test_a_step_that_stops_further_down_is_labelled_with_what_stops_it(make):
    findings = [make.finding(line=7, subject="Confirm the tag")]
    skill = make.full().model_copy(update={"findings": findings})
    assert 'n3("Confirm the tag<br>lines 5-7, agent stops here")' in render_mermaid(skill)


def test_a_box_repeats_neither_a_route_nor_its_heading(make):
    skill = chain(make, phases=2, steps=2)
    skill.graph.edges.extend(Edge(source=s, target=s, kind="loop") for s in ("0.1", "0.2"))
    skill.graph.edges.append(Edge(source="0.1", target="1.0", kind="branch", condition='in "1.0"'))
    first, second = lay_out(skill.graph, skill).boxes
    assert [(route.kind, route.target) for route in first.routes] == [("loop", None)]
    assert second.condition == "only on some runs"
