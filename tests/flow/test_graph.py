import pytest


def edges(report, kind):
    line = {node.id: node.line for node in report.graph.nodes}
    return [(line[e.source], line[e.target]) for e in report.graph.edges if e.kind == kind]


def test_jumps_loops_and_error_paths_have_their_lines(analyze):
    report = analyze(
        "1. Read the rota. If it is missing, stop with an error.\n"
        "2. If nothing changed, go to step 5.\n"
        "3. Fill the gaps.\n"
        "4. If a clash remains, go back to step 3.\n"
        "5. Print the rota.\n"
    )
    assert edges(report, "jump") == [(2, 5)]
    assert edges(report, "loop") == [(4, 3)]
    assert [source for source, _ in edges(report, "error")] == [1]
    assert edges(report, "branch") == [(1, 2), (3, 4)]


@pytest.mark.parametrize(
    "text",
    [
        "## Read\n\nRead it.\n\n## Write\n\nWrite it.",
        "Read\n----\n\nRead it.\n\nWrite\n-----\n\nWrite it.",
        "<read>\nRead it.\n</read>\n<write>\nWrite it.\n</write>",
        "**Step 1: Read**\n\nRead it.\n\n**Step 2: Write**\n\nWrite it.",
    ],
)
def test_phases_come_from_headings_tags_and_bold_lead_ins(analyze, text):
    phases = [node.label for node in analyze(text).graph.nodes if node.kind == "phase"]
    assert [label.split()[-1].lower() for label in phases] == ["read", "write"]


def test_a_question_on_every_path_blocks_and_hides_what_follows(analyze):
    report = analyze("## Plan\n\nAsk the user for a date.\n\n## Book\n\nBook the hall.")
    assert report.verdict == "blocked"
    assert [n.label for n in report.graph.nodes if n.kind == "phase" and not n.reached] == ["Book"]


def test_a_question_that_a_jump_passes_by_is_only_a_risk(analyze):
    report = analyze(
        "1. If a date is on file, skip to step 3.\n2. Ask the user for a date.\n3. Book the hall."
    )
    assert report.verdict == "risky"
    assert not next(f for f in report.findings if f.severity == "critical").always


def test_an_error_exit_is_not_a_way_around_a_question(analyze):
    report = analyze("1. If the rota is missing, stop with an error.\n2. Ask the user for a date.")
    assert report.verdict == "blocked"


def test_a_question_in_each_arm_blocks_though_neither_is_always_met(analyze):
    both = "If the hall is free, ask the user for a time.\n\nOtherwise, ask the user for a date."
    one = "If the hall is free, ask the user for a time.\n\nOtherwise, book the annex."
    assert (analyze(both).verdict, analyze(one).verdict) == ("blocked", "risky")


@pytest.mark.parametrize(
    "text",
    [
        "- **The upload fails** → **Halt.** Ask the user where else to put it.",
        "Ask the user for the date. If they have already given it, skip this.",
        "Find the date, in order of preference:\n\n1. Read the rota.\n2. Ask the user.",
        "1. **Scope** — for monorepos, ask which service is meant.",
        "## Mode B: Pasted notes\n\nAsk the user to paste the notes.",
        "## Safety\n\n- Ask the user to confirm any deletion.",
    ],
)
def test_a_question_for_some_runs_only_is_a_risk(analyze, text):
    report = analyze(f"# Rota\n\n{text}\n\n## Book\n\nBook the hall.")
    assert report.verdict == "risky"
    assert all(f.condition for f in report.findings if f.severity == "critical")


def test_a_rule_that_always_asks_blocks(analyze):
    text = "# Rota\n\n## Rules\n\n- Always confirm the plan with the user.\n\n## Book\n\nBook it."
    assert analyze(text).verdict == "blocked"


def test_a_weak_reading_counts_in_a_step_and_is_doubtful_among_principles(analyze):
    text = "# Rota\n\n## {}\n\n- Clarify the goal.\n"
    assert analyze(text.format("Step 1")).verdict == "blocked"
    assert analyze(text.format("Philosophy")).verdict == "ready"
    pedantic = analyze(text.format("Philosophy"), pedantic=True).findings
    assert [f.confidence for f in pedantic if f.category == "interactive"] == ["low"]
