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
