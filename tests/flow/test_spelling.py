"""The `Unattended:` line works in any layout, and only where it is meant."""

import pytest

WAITS = {
    "ask": "Ask the user which printer to use",
    "approval": "Wait for the user's approval before deleting the old sheets",
    "handoff": "Ask the user to load the tray, and wait until they have done so",
}
LAYOUTS = {
    "same line": "1. Sort.\n2. {wait}. {line}\n3. Print.",
    "no full stop": "1. Sort.\n2. {wait}\n   {line}\n3. Print.",
    "not indented": "1. Sort.\n2. {wait}\n{line}\n3. Print.",
    "nested": "1. {wait}.\n   - {line}\n2. Print.",
    "next bullet": "- {wait}.\n- {line}\n- Print.",
    "next paragraph": "{wait}.\n\n{line}\n\nPrint.",
    "after its list": "{wait}:\n\n1. Upstairs\n2. Downstairs\n\n{line}\n\nPrint.",
    "in its list": "1. {wait}:\n   1. Upstairs\n   2. Downstairs\n   {line}\n2. Print.",
    "after its fence": "{wait}:\n\n```\nUpstairs or downstairs\n```\n\n{line}\n\nPrint.",
    "after a remark": "{wait}.\n\nThe tray holds 50 sheets.\n\n{line}",
    "under a subheading": "{wait}.\n\n### Notes\n\nThe tray holds 50 sheets.\n\n{line}",
    "callout": "{wait}.\n\n> {line}",
    "next cell": "| Step | Do | Note |\n|---|---|---|\n| 1 | {wait} | {line} |\n| 2 | Print | |",
    "same cell": "| Step | Action |\n|---|---|\n| 1 | {wait}<br>{line} |\n| 2 | Print |",
}
LINES = {
    "Unattended: go on with the first one": "ready",
    "**Unattended:** skip this. Do not ask. The user can review it later.": "ready",
    "**Unattended**: frobnicate the tray, guess the rest and say nothing.": "ready",
    "Unattended, with `--yes`: go on. Note it.": "ready with `--yes`, blocked without",
    "**Unattended, with `mode:auto`:** go on. Without it, stop with an error.": (
        "ready with `mode:auto`, blocked without"
    ),
    "Unattended: go on if `--yes` is set; otherwise stop.": "ready with `--yes`, blocked without",
    "Unattended: stop unless `--yes` was passed.": "ready with `--yes`, blocked without",
    "Unattended: print the plan and stop with an error.": "blocked",
}
HEAD = "# Labels\n\n## Steps\n\n"


def serious(report):
    return [f for f in report.findings if f.severity != "info"]


def verdict(report):
    return report.verdict_text.removesuffix(" (reference material)")


@pytest.mark.parametrize("layout", LAYOUTS)
@pytest.mark.parametrize("kind", WAITS)
def test_a_line_works_in_any_layout(analyze, kind, layout):
    def judged(line):
        return analyze(HEAD + LAYOUTS[layout].format(wait=WAITS[kind], line=line))

    assert judged("Take care.").verdict == "blocked"
    assert {line: verdict(judged(line)) for line in LINES} == LINES


def test_a_line_works_in_a_bundled_file(analyze):
    page = f"1. {WAITS['approval']}.\n   Unattended, with `--yes`: go on.\n2. Print."
    report = analyze("Follow `references/print.md`.", {"main/references/print.md": page})
    assert verdict(report) == "ready with `--yes`, blocked without"


@pytest.mark.parametrize(
    ("text", "why"),
    [
        ("Unattended: TODO", "only planned"),
        ("Unattended: use <a default>", "only planned"),
        ("TODO: add a line like this\nUnattended: use the first one.", "only planned"),
        ("TODO:\n\n- Unattended: use the first one.", "only planned"),
        ('Other skills say "Unattended: use the first one."', "quoted"),
        ("`Unattended: use the first one.`", "quoted"),
        ("~~Unattended: use the first one.~~", "quoted"),
        ("Unattended: wait for the answer all the same.", "does not say what to do"),
        ("Other skills say:\n\n> Unattended: use the first one.", "a quotation"),
        ("```\nUnattended: use the first one.\n```", "an example"),
        ("2. Print.\n   Unattended: skip the test page.", "another step"),
        ("Unattended, with `--strict`: stop with an error.", "without the flag"),
    ],
)
def test_a_line_that_clears_nothing_is_pointed_at(analyze, text, why):
    report = analyze(f"{HEAD}1. {WAITS['ask']}.\n\n{text}")
    assert verdict(report) == "blocked"
    assert any(why in related.note for related in serious(report)[0].related)


def test_a_default_approves_nothing_that_is_hard_to_undo(analyze):
    [finding] = serious(analyze(f"{HEAD}{WAITS['approval']}.\nUnattended: use the defaults."))
    assert "hard to undo" in finding.related[0].note


@pytest.mark.parametrize("gap", [" ", "\n", "\n\n"])
def test_a_line_does_not_cover_the_next_wait(analyze, gap):
    text = f"{HEAD}{WAITS['ask']}.\nUnattended: use the first one.{gap}{WAITS['approval']}."
    assert [f.rule for f in serious(analyze(text))] == ["interactive/approval"]


def test_a_general_guard_does_not_take_a_flag_away(analyze):
    general = "If nobody can answer, never ask: use the defaults.\n\n"
    text = f"{general}{HEAD}{WAITS['approval']}.\nUnattended, with `--yes`: go on."
    assert verdict(analyze(text)) == "ready with `--yes`, blocked without"


@pytest.mark.parametrize(
    ("line", "expected"),
    [
        ("Unattended: skip this step.", "ready"),
        ("Unattended, with `--ci`: skip this step.", "ready with `--ci`, risky without"),
        ("Unattended: use port 3000.", "risky"),
        ("Unattended: skip the confirmation.", "risky"),
    ],
)
def test_a_line_can_skip_a_command(analyze, line, expected):
    text = f"{HEAD}1. Run:\n\n   ```bash\n   npm run dev\n   ```\n\n   {line}\n\n2. Print."
    assert verdict(analyze(text)) == expected


@pytest.mark.parametrize("gap", ["\n", "\n\n"])
def test_a_line_between_a_question_and_its_list_covers_the_list(analyze, gap):
    items = "- Which printer should I use?\n- How many copies do you want?"
    text = f"{HEAD}Ask the user:{gap}Unattended: use the request.\n\n{items}\n\nPrint."
    assert verdict(analyze(text)) == "ready"


QUESTIONS = (
    "## Questions to ask the user\n\n"
    "1. Which printer do you want to use? Please give its name.\n"
    "2. How many copies do you need? Please give a number.\n"
    "3. Which paper size do you prefer?\n"
)


@pytest.mark.parametrize("gap", ["   ", "\n"])
def test_a_list_of_questions_is_one_finding_and_takes_one_line(analyze, gap):
    assert len(serious(analyze(HEAD + QUESTIONS))) == 1
    assert verdict(analyze(f"{HEAD}{QUESTIONS}{gap}Unattended: use the request.")) == "ready"


def test_one_line_serves_all_the_questions_of_a_fence(analyze):
    fence = f"```\n{WAITS['ask']}.\n\n\nAsk the user how many copies they need.\n```"
    assert verdict(analyze(f"{HEAD}{fence}")) == "blocked"
    assert verdict(analyze(f"{HEAD}{fence}\n\nUnattended: use the request.")) == "ready"


def test_a_line_in_another_section_is_not_pointed_at(analyze):
    text = (
        f"{HEAD}{WAITS['ask']}.\nUnattended: use the first one.\n\n## Tidy\n\n{WAITS['approval']}."
    )
    [finding] = serious(analyze(text))
    assert finding.related == []


def test_an_approval_in_a_list_of_questions_needs_its_own_line(analyze):
    text = (
        f'{HEAD}1. Ask the user: "Which printer should I use?"\n   Unattended: use the first one.\n'
        '2. Wait for the user to approve the deletion: "May I delete all the old sheets?"'
    )
    assert [f.rule for f in serious(analyze(text))] == ["interactive/approval"]
