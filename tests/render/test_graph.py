import json
import re
import shutil
import subprocess

import pytest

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
