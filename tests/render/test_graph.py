import json
import re
import shutil
import subprocess
from itertools import pairwise

import pytest
from bs4 import BeautifulSoup

from asymmetry.model import Edge, Node, PhaseGraph


@pytest.fixture
def draw(make, on_report):
    return lambda skill, *options: on_report(make.report(skill), "graph", *options).out


@pytest.fixture
def diagram(make, on_report):
    """The diagram in the skill's HTML report."""

    def run(skill):
        page = on_report(make.report(skill), "report", "--format", "html").out
        return BeautifulSoup(page, "html.parser").select_one(".diagram")

    return run


def texts(element, selector):
    return [found.get_text().strip() for found in element.select(selector)]


def boxes(diagram):
    """Each one's title, what it says of an unattended run, and the numbers of its findings."""
    return [
        (texts(box, "p > b")[0], "".join(texts(box, "em")), texts(box, "a"))
        for box in diagram.select(".box")
    ]


def test_mermaid_marks_the_stop_and_what_follows(draw, make):
    lines = [line.strip() for line in draw(make.full()).splitlines()]
    assert lines[0] == "flowchart TD"
    assert 'n3("Ask which branch<br>lines 5-7, agent stops here"):::stops' in lines
    assert 'n4["Publish<br>lines 8-10, never reached"]:::unreached' in lines
    assert 'n3 -.->|"until approved"| n1' in lines
    assert sum("->" in line for line in lines) == 7


def test_hostile_text_stays_inside_mermaid_labels(draw, make):
    hostile = draw(make.hostile(1).skills[0])

    def skeleton(text):
        return re.sub(r'"[^"\n]*"|accTitle:.*', "", text)

    assert skeleton(hostile) == skeleton(draw(make.full()))
    assert "<" not in hostile.replace("<br>", "")


@pytest.mark.skipif(not shutil.which("dot"), reason="Graphviz's dot is not on PATH")
def test_graphviz_reads_the_same_graph_whatever_the_labels(draw, make):
    for skill in (make.full(), make.hostile(1).skills[0]):
        dot = draw(skill, "--format", "dot").encode()
        done = subprocess.run(["dot", "-Tjson"], input=dot, capture_output=True, check=True)
        drawn = json.loads(done.stdout)
        assert (len(drawn["objects"]), len(drawn["edges"])) == (6, 7)


def test_dot_marks_the_stop(draw, make):
    dot = draw(make.full(), "--format", "dot")
    assert 'n3 [label="Ask which branch\\nlines 5-7, agent stops here"' in dot
    assert 'n1 -> n5 [label="if there is no tag", style=dashed];' in dot


def test_the_diagram_folds_steps_into_phases_and_keeps_arcs_apart(diagram, make):
    drawn = diagram(make.full())
    assert boxes(drawn) == [
        ("Start", "", []),
        ("Gather", "", ["2"]),
        ("Draft", "agent stops here", ["1"]),
        ("Publish", "never reached", []),
        ("Done", "never reached", []),
    ]
    # Box n, counted from 1, has its middle on grid line 2n.
    arcs = [arc["style"] for arc in drawn.select(".arc")]
    assert arcs == ["grid-row:6/4;--lane:1", "grid-row:4/10;--lane:2"]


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


def test_a_graph_past_mermaids_limits_keeps_its_phases_and_its_stop(draw, make):
    text = draw(chain(make, phases=30, steps=20, stop="3.7"))
    assert text.count("-->") == 29
    assert 'n3["3.0<br>line 64, agent stops here"]:::stops' in text
    assert "Steps are left out" in text


def test_uneventful_phases_share_a_box(diagram, make):
    drawn = diagram(chain(make, phases=20, steps=2, stop="8.1"))
    assert boxes(drawn) == [
        ("8 phases", "", []),
        ("8.0", "agent stops here", []),
        ("10 phases", "never reached", []),
        ("19.0", "never reached", []),
    ]
    assert texts(drawn.select(".box")[1], "li") == ["8.1"]


def test_a_phase_whose_stop_can_be_passed_by_only_may_stop(diagram, make):
    skill = chain(make, phases=2, steps=1, stop="0.1")
    skill.graph.edges.append(Edge(source="0.0", target="1.0", kind="sequence"))
    assert boxes(diagram(skill))[0] == ("0.0", "agent may stop", [])


def test_a_step_that_stops_further_down_is_labelled_with_what_stops_it(draw, make):
    findings = [make.finding(line=7, subject="Confirm the tag")]
    skill = make.full().model_copy(update={"findings": findings})
    assert 'n3("Confirm the tag<br>lines 5-7, agent stops here")' in draw(skill)


def test_a_box_repeats_neither_a_route_nor_its_heading(diagram, make):
    skill = chain(make, phases=2, steps=2)
    skill.graph.edges.extend(Edge(source=s, target=s, kind="loop") for s in ("0.1", "0.2"))
    skill.graph.edges.append(Edge(source="0.1", target="1.0", kind="branch", condition='in "1.0"'))
    first, second = diagram(skill).select(".box")
    assert texts(first, ".route") == ["repeats"]
    assert texts(second, ".branch") == ["only on some runs"]
