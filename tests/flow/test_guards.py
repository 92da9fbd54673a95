import pytest

STEPS = """
## Step 1: Size

Ask the user for the paper size.

## Step 2: Print

Wait for approval before printing.
"""


def critical(report):
    return [finding.rule for finding in report.findings if finding.severity == "critical"]


@pytest.mark.parametrize(
    ("guard", "flag"),
    [
        ("With `mode:pipeline`, never ask: use the defaults.", "mode:pipeline"),
        ("If `--headless` is passed, skip all questions and use the defaults.", "--headless"),
        ("When `CI=true`, do not prompt; proceed with the defaults.", "CI=true"),
        ("With `interactive=false`, ask nothing and use the defaults.", "interactive=false"),
        ("`FLOW_AUTONOMOUS=1`: no prompts, use the defaults.", "FLOW_AUTONOMOUS=1"),
        ("With `headless: true`, never ask, and list your assumptions.", "headless: true"),
    ],
)
def test_an_opt_in_mode_is_named_in_the_verdict(analyze, guard, flag):
    report = analyze(guard + "\n" + STEPS)
    assert critical(report) == []
    assert report.verdict_text == f"ready with `{flag}`, blocked without"


@pytest.mark.parametrize(
    "guard",
    [
        "If no one can answer, infer the value, proceed, and record the assumption.",
        "When running as a subagent, never ask: use the defaults.",
        "## Unattended runs\n\nDo not ask questions. Use the defaults.",
    ],
)
def test_a_guard_that_needs_no_flag(analyze, guard):
    assert analyze(guard + "\n" + STEPS).verdict_text == "ready"


@pytest.mark.parametrize(
    ("guard", "left"),
    [
        ("With `--yes`, skip all confirmations.", ["interactive/ask"]),
        ("With `--ci`, skip step 1.", ["interactive/approval"]),
        ("`--ci` is the non-interactive mode.", ["interactive/ask", "interactive/approval"]),
        ("Spawn each helper as a subagent.", ["interactive/ask", "interactive/approval"]),
    ],
)
def test_a_guard_cuts_only_the_questions_that_it_covers(analyze, guard, left):
    assert critical(analyze(guard + "\n" + STEPS)) == left


def test_a_question_that_escapes_a_guard_points_at_it(analyze):
    report = analyze(
        "In headless mode, never ask: use the defaults.\n\n## Print\n\n"
        "Ask the user before printing, even in headless mode."
    )
    [finding] = [f for f in report.findings if f.severity == "critical"]
    assert (finding.line, [related.line for related in finding.related]) == (5, [1])


def test_falling_back_to_chat_is_still_a_question(analyze):
    report = analyze(
        "Use `AskUserQuestion` for the size. "
        "If `AskUserQuestion` is unavailable, show numbered options in chat."
    )
    assert report.verdict == "blocked"


def test_a_guard_in_a_loaded_file_covers_the_main_file(analyze):
    modes = {"main/references/modes.md": "If nobody can answer, never ask: use the defaults."}
    assert critical(analyze("Read `references/modes.md` first.\n" + STEPS, modes)) == []


def test_given_removes_only_the_question_about_that_input(analyze):
    text = "If no venue is given, ask for it.\n\nIf no date is given, ask for it."
    report = analyze(text, given=("venue",))
    assert [f.line for f in report.findings if f.severity == "critical"] == [3]


LABELS = """# Labels

1. Read `parcels.csv`.
2. Ask the user which paper size to use.
3. Print the labels.

"""


@pytest.mark.parametrize(
    ("guard", "flag"),
    [
        ("```\nlabels [-q]\n\n  -q   skip the question and use A4\n```", "-q"),
        ("## Examples\n\n```bash\n/labels --quick   # do not ask, use A4\n```", "--quick"),
        ("With `/labels quick`, skip the question and use A4.", "quick"),
    ],
)
def test_a_flag_may_be_stated_as_usage_text(analyze, guard, flag):
    assert analyze(LABELS + guard).verdict_text == f"ready with `{flag}`, blocked without"


@pytest.mark.parametrize(
    ("guard", "left"),
    [
        ("If nobody can answer, use A4 and go from step 1 straight to step 3.", []),
        ("If nobody can answer, skip step 3.", ["interactive/ask"]),
        ("## Wishlist\n\n- If nobody can answer, skip step 2 and use A4.", ["interactive/ask"]),
    ],
)
def test_a_guard_covers_the_steps_that_it_skips_or_jumps_over(analyze, guard, left):
    assert critical(analyze(LABELS + guard)) == left


def test_a_guard_may_name_a_phase_by_its_letter(analyze):
    phases = STEPS.replace("Step 1", "Phase A").replace("Step 2", "Phase B")
    assert critical(analyze("With `--ci`, skip phase A.\n" + phases)) == ["interactive/approval"]


def test_asking_is_no_wait_where_it_is_listed_as_a_mistake(analyze):
    text = "Sort the names.\n\n## Mistakes to avoid\n\n- Stopping to ask the user for the order"
    assert critical(analyze(text)) == []
