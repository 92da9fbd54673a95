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


def test_loose_words_count_in_a_step_and_not_among_principles(analyze):
    text = "# Rota\n\n## {}\n\n- Clarify the goal.\n"
    assert analyze(text.format("Step 1")).verdict == "blocked"
    assert analyze(text.format("Philosophy")).verdict == "ready"


@pytest.mark.parametrize(
    ("title", "verdict"), [("Failure analysis", "blocked"), ("Troubleshooting", "risky")]
)
def test_a_heading_about_failures_is_a_case_only_if_it_names_one(analyze, title, verdict):
    text = f"# Logs\n\nRead the logs.\n\n## {title}\n\nAsk the user which service to look at.\n"
    assert analyze(text).verdict == verdict


def rules(report):
    return [finding.rule for finding in report.findings if finding.severity != "info"]


def steps(*texts):
    return "".join(f"{number}. {text}\n" for number, text in enumerate(texts, 1))


ASK, COUNT = "Ask the user which version to tag.", "Count the files."


@pytest.mark.parametrize(
    ("before", "jump", "after", "is_met"),
    [
        (COUNT, "Go to step 4.", COUNT, False),
        (COUNT, "Then skip to step 4.", COUNT, False),
        (COUNT, "Print the total, then go to step 4.", COUNT, False),
        (COUNT, "Print the total. Go to step 4.", COUNT, False),
        (COUNT, "The tag is there. Go to step 4.", COUNT, True),
        (COUNT, "Tag found, go to step 4.", COUNT, True),
        (COUNT, "Go to step 4 on success.", COUNT, True),
        (COUNT, "Already tagged: go to step 4.", COUNT, True),
        (COUNT, "Is it tagged? Go to step 4.", COUNT, True),
        ("If it is tagged, print the tag.", "Go to step 4.", COUNT, True),
        (COUNT, "Go to step 4.", "If there is no tag, go back to step 3.", True),
        (COUNT, "Go to step 4.", "Print the version from step 3.", True),
    ],
)
def test_only_a_jump_that_is_certain_hides_a_step(analyze, before, jump, after, is_met):
    found = rules(analyze(steps(before, jump, ASK, after)))
    assert any(rule.startswith("interactive/") for rule in found) == is_met


@pytest.mark.parametrize(
    ("text", "verdict"),
    [
        (steps(COUNT, "Stop here.", ASK), "ready"),
        (steps(COUNT, "End the run.", ASK), "ready"),
        (steps(COUNT, "Print the total, then end the run.", ASK), "ready"),
        (steps(COUNT, "Stop.", COUNT, COUNT, ASK), "ready"),
        (f"## Step 1\n\n{COUNT}\n\n## Step 2\n\nStop here.\n\n## Step 3\n\n{ASK}", "ready"),
        (f"## Step 1\n\n{COUNT}\n\nEnd the run.\n\n## Step 2\n\n{ASK}", "ready"),
        (steps("If no tag is on file, go to step 4.", COUNT, "Stop here.", ASK), "risky"),
        (f"## If the build fails\n\n{steps(COUNT, 'Stop here.', ASK)}", "risky"),
        (steps(COUNT, "Stop here.", "Wait for the user to approve the plan.", COUNT), "blocked"),
        (steps(COUNT, "End the run.", f"If the count failed:\n   - {ASK}"), "risky"),
        (steps("Step 3 is for a new project.", "End the run.", ASK), "blocked"),
        (steps(COUNT, "**Finish here.**", ASK), "ready"),
        (steps(COUNT, "Use `kill` to stop the run.", ASK), "blocked"),
        (steps(COUNT, "**STOP.**", ASK), "blocked"),
        (steps(COUNT, "If there are none, end the run.", ASK), "blocked"),
        (steps(COUNT, "Never end the run.", ASK), "blocked"),
        (steps("Stop.", ASK), "blocked"),
        (steps(COUNT, "Stop the server.", ASK), "blocked"),
        (steps(COUNT, "Stop here.") + f"\n## Tag\n\n{ASK}", "blocked"),
    ],
)
def test_a_step_after_a_stop_blocks_nothing(analyze, text, verdict):
    assert analyze(text).verdict == verdict


@pytest.mark.parametrize(
    "text",
    [
        steps("If `tag.txt` exists, skip step 2.", ASK, COUNT),
        steps("If `tag.txt` exists, skip steps 2 and 3.", COUNT, ASK, COUNT),
        steps("If `tag.txt` exists, skip steps 2-4.", COUNT, ASK, COUNT),
        steps("If `tag.txt` exists, skip the next step.", ASK, COUNT),
        steps("If `tag.txt` exists, continue with step 3.", ASK, COUNT),
        f"## Step 1: Tag (skip if `tag.txt` exists)\n\n{ASK}\n\n## Step 2\n\n{COUNT}",
        f"## Step 1\n\nOnly run this step when no tag exists.\n\n{ASK}\n\n## Step 2\n\n{COUNT}",
        steps("Look for `tag.txt`.\n   - Found → Step 3\n   - Not found → Step 2", ASK, COUNT),
        steps(COUNT, f"With `--pick`:\n   - {ASK}", COUNT),
        f"## Step 1\n\nSkip this step if `tag.txt` exists.\n\n{ASK}\n\n## Step 2\n\n{COUNT}",
        f"## Look\n\nIf a tag exists, skip to **Count**.\n\n## Tag\n\n{ASK}\n\n## Count\n\n{COUNT}",
    ],
)
def test_a_step_that_some_runs_leave_out_is_only_a_risk(analyze, text):
    assert analyze(text).verdict == "risky"


@pytest.mark.parametrize(
    ("first", "verdict"), [(COUNT, "blocked"), ("If a tag exists, go to step 3.", "risky")]
)
def test_a_bundled_page_has_its_own_jumps(analyze, first, verdict):
    files = {"main/references/tag.md": steps(first, ASK, COUNT)}
    assert analyze("Follow `references/tag.md`.", files).verdict == verdict


RETRY = "If the upload fails, go back to step 1."


@pytest.mark.parametrize(
    ("text", "is_found"),
    [
        (steps(COUNT, "Upload them.", RETRY), True),
        (steps(COUNT, "Upload them.", "If the upload times out, go back to step 1."), True),
        (steps(COUNT, "Upload them.", "Go back to step 1."), True),
        (steps(COUNT, "Upload them.\n   - Error → Step 1", COUNT), True),
        (steps(COUNT, "Upload them.", "If the upload fails, start again from step 1."), True),
        (steps(COUNT, "Upload them.", "If the upload fails:\n   - Go back to step 1."), True),
        (steps(COUNT, "If the upload succeeds, print it. Otherwise, go back to step 1."), True),
        (steps(COUNT, "Upload them, in at most three attempts.", RETRY), False),
        (steps(COUNT, "Upload them.", RETRY, "After three failures, stop with an error."), False),
        (steps(COUNT, "Upload them.", "If a folder remains, go back to step 1."), False),
        (steps(COUNT, "If none is left, say so and stop.", "Go back to step 1."), False),
    ],
)
def test_a_cycle_needs_a_bound(analyze, text, is_found):
    assert rules(analyze(text)).count("silent/unbounded-retry") == is_found


USE = 'Run `curl -fsS -H "Authorization: Bearer $DEPLOY_TOKEN" https://api.example.com/v1`.'
CHECK = "If `DEPLOY_TOKEN` is not set, stop with an error."


@pytest.mark.parametrize(
    ("text", "is_found"),
    [
        (steps(CHECK, USE), False),
        (steps(USE) + f"\n## Rules\n\n- {CHECK}", False),
        (steps(USE, CHECK), True),
        (steps(COUNT, f"If it is Monday:\n   1. {CHECK}\n   2. {USE}"), False),
        (steps(f"If it is Monday:\n   - {CHECK}", f"Otherwise:\n   - {CHECK}", USE), False),
        (steps(f"If it is Monday:\n   - {CHECK}", f"Otherwise:\n   - {COUNT}", USE), True),
        (steps("If the site is built, go to step 3.", CHECK, USE), True),
        (f"## If you are on Windows\n\n{CHECK}\n\n## Deploy\n\n{steps(USE)}", True),
    ],
)
def test_a_check_excuses_a_use_that_it_comes_before_on_every_path(analyze, text, is_found):
    assert ("context/credential-variable" in rules(analyze(text))) == is_found


@pytest.mark.parametrize(
    ("early", "is_found"),
    [
        ("If there are none, say so and stop.", True),
        ('If there are none:\n   - Reply "No orders" and stop.', True),
        ('If there are none, reply with `{"orders": []}` and stop.', False),
        ("If `orders.csv` is missing, stop with an error.", False),
    ],
)
def test_exits_agree_on_their_shape(analyze, early, is_found):
    text = steps("List the orders.", early, 'Reply with JSON only: `{"orders": [...]}`.')
    assert rules(analyze(text)).count("output/conflicting-formats") == is_found


def test_json_and_nothing_else_binds_every_exit(analyze):
    text = steps("List the orders.", "If there are none, say so and stop.")
    text += "\n## Output\n\nRespond with a single JSON object and nothing else."
    assert "output/conflicting-formats" in rules(analyze(text))
