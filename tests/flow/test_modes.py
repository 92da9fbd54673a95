import pytest

ASK = "Ask the user which two builds to compare."
BUILD = "## Build\n\nCount the files in `dist`.\n\n"
STATUS, RESET = "## `status`\n\nPrint `state.txt`.\n\n", f"## `reset`\n\n{ASK}\n\n"


def skill(body, hint=""):
    return f'---\nname: main\nargument-hint: "{hint}"\n---\n\n# Job\n\n{body}'


def verdicts(report):
    return {mode.argument: mode.verdict for mode in report.modes}


@pytest.mark.parametrize(
    "title",
    ["Compare mode (`--compare`)", "Compare (--compare)", "With `--compare`", "`--compare`"],
)
def test_a_question_behind_a_flag_does_not_block_the_run_without_it(analyze, title):
    report = analyze(skill(f"{BUILD}## {title}\n\n### Pick\n\n{ASK}", "[--compare]"))
    assert (report.verdict, verdicts(report)) == ("risky", {"": "ready", "--compare": "blocked"})
    assert [f.condition for f in report.findings if f.severity == "critical"] == [
        "with `--compare`"
    ]


@pytest.mark.parametrize(
    ("title", "hint"),
    [
        ("Compare mode (`--compare`)", ""),
        ("Confirm (`--yes`)", "[--yes]"),
        ("Review (`--no-review`)", "[--no-review]"),
        ("Guided mode (without `--fast`)", "[--fast]"),
        ("Compare mode", "[--compare]"),
    ],
)
def test_a_heading_is_no_mode_unless_the_caller_turns_it_on(analyze, title, hint):
    report = analyze(skill(f"{BUILD}## {title}\n\n{ASK}", hint))
    assert (report.verdict, report.modes) == ("blocked", [])


@pytest.mark.parametrize(
    ("opening", "hint", "verdict"),
    [
        ("Dispatch on the first argument; with none, do `status`.", "", "risky"),
        ("Dispatch on the first argument; with none, do `reset`.", "", "blocked"),
        ("Keeps the state.", "[status|reset]", "risky"),
        ("Call it as `/main status` or `/main reset`.", "", "risky"),
    ],
)
def test_each_subcommand_has_its_verdict(analyze, opening, hint, verdict):
    report = analyze(skill(f"{opening}\n\n{STATUS}{RESET}", hint))
    assert (report.verdict, verdicts(report)) == (verdict, {"status": "ready", "reset": "blocked"})


def test_headings_in_code_style_are_no_subcommands_by_themselves(analyze):
    report = analyze(skill(f"{STATUS}{RESET}"))
    assert (report.verdict, report.modes) == ("blocked", [])


def test_a_skill_whose_every_subcommand_asks_is_blocked(analyze):
    body = f"## `status`\n\nAsk the user which file to print.\n\n{RESET}"
    assert analyze(skill(body, "status|reset")).verdict == "blocked"


def test_a_fault_that_is_reported_once_counts_in_each_mode_that_has_it(analyze):
    step = "```bash\ngit rebase -i HEAD~3\n```\n\n"
    body = f"{STATUS}## `squash`\n\n{step}## `reword`\n\n{step}"
    report = analyze(skill(body, "status|squash|reword"))
    assert verdicts(report) == {"status": "ready", "squash": "blocked", "reword": "blocked"}


def test_a_skill_is_not_ready_when_none_of_its_modes_is(analyze):
    body = "## `up`\n\nRun `ruby scripts/up.rb`.\n\n## `down`\n\nRun `ruby scripts/down.rb`."
    files = {"main/scripts/up.rb": "gets", "main/scripts/down.rb": "gets"}
    assert analyze(skill(body, "up|down"), files).verdict == "unknown"


@pytest.mark.parametrize("title", ["/main {}", "{} — empty the queue", "Mode: {}"])
def test_a_subcommand_is_found_in_a_longer_title(analyze, title):
    body = (
        f"## {title.format('status')}\n\nPrint `state.txt`.\n\n## {title.format('reset')}\n\n{ASK}"
    )
    assert verdicts(analyze(skill(body, "[status|reset]"))) == {
        "status": "ready",
        "reset": "blocked",
    }


@pytest.mark.parametrize(("default", "verdict"), [("Status", "risky"), ("Reset", "blocked")])
def test_a_table_names_the_subcommand_for_no_argument(analyze, default, verdict):
    table = f"| Argument | Section |\n|---|---|\n| (none) | {default} |\n\n"
    assert analyze(skill(table + STATUS + RESET, "[status|reset]")).verdict == verdict


def test_a_flag_that_turns_questions_on_is_no_unattended_mode(analyze):
    body = f"{BUILD}## Interactive mode (`--interactive`)\n\n{ASK}"
    assert analyze(skill(body, "[--interactive]")).mode is None
