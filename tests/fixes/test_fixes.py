"""Which edits are drafted, where they go, and which are withheld."""

import json
import re
import subprocess
from types import SimpleNamespace

import pytest

from asymmetry import analyze_text
from asymmetry.tables import rule_table

HEAD = "---\nname: labels\ndescription: {description}\n{fields}---\n\n# Labels\n\n"
QUESTION = "Ask the user which printer to use."
APPROVAL = "Wait for the user's approval before printing."
TEMPLATES = rule_table("fixes")


def skill(body, description="Prints labels.", fields=""):
    return HEAD.format(description=description, fields=fields) + body


@pytest.fixture
def suggest(workspace):
    """What `suggest` says, and the body with its diff applied. Its prediction is checked too."""

    def said(*options):
        return json.loads(workspace.run("suggest", "--format", "json", *options).out)

    def run(body, *options, **head):
        file = workspace.write("labels/SKILL.md", skill(body, **head))
        first = said(*options)
        if first["diff"]:
            subprocess.run(["git", "apply"], input=first["diff"].encode(), check=True)
        (before,), (after,) = first["skills"], said(*options)["skills"]
        assert after["score"] == before["score_after"]
        assert after["verdict"] == before["verdict_after"]
        assert not after["fixes"], "a second run has nothing to add"
        report = json.loads(json.dumps(before), object_hook=lambda each: SimpleNamespace(**each))
        return report, file.read_text().partition("# Labels\n\n")[2]

    return run


def reasons(report):
    rules = {finding.fingerprint: finding.rule for finding in report.findings}
    return {rules[d.fingerprint]: d.reason for d in report.decisions}


def step(command):
    return f"## Steps\n\n1. Run:\n\n   ```bash\n   {command}\n   ```\n\n2. Print the labels.\n"


@pytest.mark.parametrize(
    ("body", "rule", "expected"),
    [
        (f"{QUESTION}\n", "interactive/ask", f"{QUESTION}\nUnattended: take the answer"),
        (
            "If no file was given, ask the user for one.\n",
            "interactive/ask-if",
            "for one.\nUnattended: stop with an error that names what is missing.",
        ),
        (
            "If the size is unclear, ask the user.\n",
            "interactive/ask-if",
            "stop with an error that names the open question.",
        ),
        (
            "Ask the user for:\n\n- the printer\n- the size (default: A6)\n\nPrint them.\n",
            "interactive/ask",
            "(default: A6)\n\nUnattended: take the answer from the request, or else",
        ),
        (
            "## Troubleshooting\n\n| Problem | Fix |\n|---|---|\n"
            "| No printer found | Ask the user for its address |\n",
            "interactive/ask-if",
            "its address. Unattended: stop with an error that names the open question |",
        ),
        (
            "If the tray is empty, ask the user to open it and add paper.\n",
            "interactive/handoff",
            "\nUnattended: stop with an error that says what a person has to do.",
        ),
        (step("git commit --amend"), "interactive/command", "git commit --amend --no-edit\n"),
        (step("git rebase --continue"), "interactive/command", "   GIT_EDITOR=true git rebase"),
        (
            step('curl -H "Authorization: $PRINT_TOKEN" https://example.com/jobs'),
            "context/credential-variable",
            '   : "${PRINT_TOKEN:?is not set}"\n   curl',
        ),
        (step("npm test || true"), "silent/swallow", "   npm test\n"),
        (
            step("pytest | tail -5 && echo passed"),
            "silent/swallow-pipe",
            "   set -o pipefail\n   pytest | tail",
        ),
        (
            "## Prerequisites\n\n- GitHub CLI (`gh`) authenticated\n- A printer\n",
            "context/credential",
            "printer\n\nBefore starting, check that the CLI is authenticated (`gh auth status`)",
        ),
        (
            "Assumes you are logged in to the GitHub CLI.\n\n1. Print the open issues.\n",
            "context/credential",
            "(`gh auth status`)",
        ),
        (
            "## Prerequisites\n\nThis skill requires an API key in `PRINT_KEY`.\n",
            "context/credential",
            "check that `PRINT_KEY` is set",
        ),
        (
            "## Prerequisites\n\n- The Postage MCP server must be configured\n",
            "context/credential-service",
            "check that the Postage MCP server is connected",
        ),
        (
            "## Steps\n\n1. If an address has no postcode, guess it from the town.\n",
            "silent/guess",
            "Mark each guess or estimate as such in the result.",
        ),
        ("Print a label for $ARGUMENTS today.\n", "input/argument", "If no argument was given"),
        (
            "## Inputs\n\n- The address list\n- The paper size\n\n## Steps\n\nPrint them.\n",
            "input/implicit",
            "- The paper size\n\nIf a required input is missing",
        ),
        (
            "## Steps\n\n1. If the address lookup fails, skip this step.\n2. Print.\n",
            "silent/fallback",
            "skip this step. Say in the result what was skipped, and why.",
        ),
        (
            "## Steps\n\n1. Sort the addresses.\n2. Save the sheet to `out/labels.pdf`.\n",
            "output/no-contract",
            "## Final status\n\nEnd the last message",
        ),
    ],
)
def test_an_edit_removes_its_finding(suggest, body, rule, expected):
    report, after = suggest(body)

    assert expected in after
    removed = {each for fix in report.fixes for each in fix.removes}
    assert rule in {f.rule for f in report.findings if f.fingerprint in removed}


def test_a_skill_that_a_program_starts_gets_a_failure_path(suggest):
    report, after = suggest(step("sort addresses.txt"), description="Run nightly by the scheduler.")

    assert "reply with `ERROR:`" in after
    assert report.score_after > report.score


def test_a_scheduled_job_with_no_reply_gets_a_status(suggest):
    body = "## Steps\n\n1. Sort the addresses.\n2. Remove the duplicates.\n"

    report, after = suggest(body, description="Run nightly by the scheduler.")

    assert "Status: <done | failed>\nSummary:" in after
    assert report.score_after == 10


def test_a_template_is_left_alone(suggest):
    body = f"1. Write a plan.\n\n<plan_template>\n\n## Step 1\n\n{QUESTION}\n\n</plan_template>\n"

    assert suggest(body)[1] == body


def test_a_positional_token_is_respelt_so_that_it_means_the_same(suggest):
    body = step("awk '{ print $1 }' addresses.txt")

    assert "print $(1)" in suggest(body, "--host=claude-code", fields="argument-hint: <list>\n")[1]


@pytest.mark.parametrize("others", ["", f"## Step 2\n\n{QUESTION}\n"])
def test_an_approval_only_becomes_a_loud_stop(suggest, others):
    report, after = suggest(f"## Step 1\n\n{APPROVAL}\n\n{others}")

    (fix,) = (fix for fix in report.fixes if fix.stops)
    approval = next(f for f in report.findings if f.rule == "interactive/approval")
    assert fix.stops == [approval.fingerprint]
    assert fix.verdict_after == report.verdict_after == "blocked"
    assert "your decision" in reasons(report)["interactive/approval"]
    assert APPROVAL in after


@pytest.mark.parametrize("others", ["", f"2. {QUESTION}\n"])
@pytest.mark.parametrize(
    "question",
    [
        'Ask the user: "Which old sheets should I delete?"',
        "Ask the user for a review of it.",
        "Show the sheet, then stop and wait for user input.",
        'Ask the user: "Send them to the depot now?"',
        "Ask the user whether to force-push the branch.",
        'Use AskUserQuestion: "Shred the sheets?" with options Yes (default) and No.',
    ],
)
def test_a_question_that_seeks_consent_only_becomes_a_loud_stop(suggest, question, others):
    report, after = suggest(f"## Steps\n\n1. {question}\n{others}")

    assert re.search(re.escape(question) + r"\n   Unattended: stop ", after)
    assert report.verdict_after == "blocked"


@pytest.mark.parametrize(
    "body",
    [
        "1. Ask the user which printer to use, or infer it from the paper and confirm.\n",
        "Ask the user to pick one:\n\n- Add a logo\n- Go on without one\n",
        'Ask the user: "Are there any other addresses to add?"\n',
        "1. Weigh the parcel (ask the user if unknown).\n2. Print.\n",
        "Ask the user these questions, one at a time:\n\n- Which printer?\n- Which size?\n",
        f"{QUESTION}\n\nIf they have no view, infer it from the paper.\n",
        "Ask the user for:\n\n- a list\n- a size\n\nIf no list is given, print them all.\n",
        f"## Interactive mode\n\n1. {QUESTION}\n",
        "".join(f"## Step {n}\n\nAsk the user which {n}0 labels to use.\n\n" for n in "123"),
        "If an address comes with the request, it is: $ARGUMENTS\n",
    ],
)
def test_no_edit_is_made_where_it_would_work_against_the_author(suggest, body):
    assert suggest(body)[1] == body


def test_several_questions_share_one_fix_and_each_gets_its_line(suggest):
    body = f"1. {QUESTION}\n2. Ask the user to choose a size:\n   - A5\n   - A6\n3. Print.\n"

    report, after = suggest(body)

    line = TEMPLATES["line"]["answer"]
    assert after == body.replace("\n2.", f"\n   {line}\n2.").replace("\n3.", f"\n\n   {line}\n\n3.")
    assert (len(report.fixes), report.verdict_after) == (1, "ready")


@pytest.mark.parametrize("stop", ["", "\n   " + TEMPLATES["line"]["approval"]])
def test_opting_in_keeps_the_gate_for_a_caller_without_the_flag(suggest, stop):
    report, after = suggest(f"1. {QUESTION}\n2. {APPROVAL}{stop}\n3. Print.\n", "--opt-in=--go")

    assert "Unattended, with `--go`: take this as approved" in after
    assert after.count("stop with an error that says what needs approval") == 1
    assert (report.verdict_after, report.mode_after.flag) == ("ready", "--go")
    assert report.mode_after.verdict_without == "blocked"


@pytest.mark.parametrize(
    "wait",
    [
        QUESTION,
        APPROVAL,
        "If the size is unclear, ask the user.",
        "If no file was given, ask the user for one.",
        "Wait for the user's approval before deleting the old sheets.",
        "Ask the user to load the tray, and wait until they have done so.",
        f"{APPROVAL} Unattended: stop with an error.",
    ],
)
def test_the_line_that_a_fix_shows_removes_its_finding(wait):
    def waits(line):
        report = analyze_text(skill(f"1. {wait}\n   {line}\n2. Print.\n"))
        return [finding for finding in report.findings if finding.severity != "info"]

    [finding] = waits("")

    assert finding.subject not in finding.fix
    assert waits(finding.fix[finding.fix.index("Unattended") :]) == []


def test_a_new_section_is_in_the_authors_style(suggest):
    body = "## Step 1: Sort the Names\nSort them.\n\n---\n\n## Step 2: Drop the Twins\nDrop them.\n"

    _, after = suggest(body, description="Run nightly by the scheduler.")

    assert "Drop them.\n\n---\n\n## Final Status\nEnd the last message" in after


def test_new_text_is_wrapped_as_the_page_is(suggest):
    wrapped = "Sort the addresses by postcode and then by street, so that the round is\nshort.\n\n"

    _, after = suggest(wrapped * 3 + f"- {QUESTION}\n- Print.\n")

    assert max(map(len, after.splitlines())) <= 72
    assert re.search(r"\n  .*names it\.\n- Print\.", after)


@pytest.mark.parametrize(
    ("body", "head", "rule", "reason"),
    [
        (step("terraform destroy"), {}, "interactive/command", "consenting"),
        (
            "Print.\n",
            {"fields": "disable-model-invocation: true\n"},
            "context/invocation",
            "never widened",
        ),
        (
            "Print a label for $ARGUMENTS today.\n",
            {"fields": "argument-hint: '[address]'\n"},
            "input/argument",
            "default",
        ),
        (QUESTION, {"description": "Interviews the user."}, "interactive/ask", "a conversation"),
        (
            QUESTION,
            {"fields": 'metadata:\n  interactive: "true"\n'},
            "interactive/ask",
            "meant for a person",
        ),
        ("If the lookup fails, silently skip it.\n", {}, "silent/fallback", "only you"),
        ("Retry until it succeeds.\n", {}, "silent/unbounded-retry", "invented"),
    ],
)
def test_the_author_decides(suggest, body, head, rule, reason):
    report, after = suggest(body, **head)

    assert after == body
    assert reason in reasons(report)[rule]


def test_one_pipefail_serves_a_whole_block(suggest):
    _, after = suggest(step("npm test | tail && echo ok\n   pytest | tail && echo ok"))

    assert after.count("pipefail") == 1
    assert after.index("pipefail") < after.index("npm")


def test_fixes_are_ranked_by_gain(suggest):
    body = f"## Prerequisites\n\n- GitHub CLI (`gh`) authenticated\n\n{step('git commit --amend')}"

    report, _ = suggest(body)

    first, second = report.fixes
    assert "--no-edit" in first.summary
    assert report.score <= second.score_after < first.score_after < report.score_after


@pytest.mark.parametrize(
    ("body", "addition", "reason"),
    [
        (QUESTION, " Be brief.", "did not remove"),
        (QUESTION, " If nobody can answer, use the default.\n\nRetry until it works.", "would add"),
        (APPROVAL, " If nobody can answer, proceed without asking.", "letting an approval pass"),
    ],
)
def test_an_edit_that_fails_its_trial_is_withheld(suggest, monkeypatch, body, addition, reason):
    for name in ("answer", "approval"):
        monkeypatch.setitem(TEMPLATES["line"], name, addition.strip())

    report, after = suggest(body)

    assert after == body
    assert any(reason in said for said in reasons(report).values())


def test_a_finding_that_only_moves_is_neither_removed_nor_added(suggest):
    report, after = suggest(f"{QUESTION}\n\nRetry until it succeeds.\n")

    asks, retry = (f for f in report.findings if f.severity != "info")
    assert after.index("Unattended") < after.index("Retry")
    assert asks.fingerprint in report.fixes[0].removes
    assert retry.fingerprint not in report.fixes[0].removes
    assert retry.rule in reasons(report)


def test_the_number_of_trials_is_bounded():
    steps = "".join(
        f"{n}. Run:\n\n   ```bash\n   curl -u $SITE{n}_TOKEN https://example.com\n   ```\n\n"
        for n in range(1, 10)
    )
    body = f"## Steps\n\n{steps}## More steps\n\n{steps.replace('SITE', 'SHOP')}"

    suggestions = analyze_text(skill(body)).suggestions

    assert len(suggestions.fixes) == 12
    assert sum("run again" in decision.reason for decision in suggestions.decisions) == 6


def test_what_goes_into_a_skill_is_ascii_and_holds_no_number():
    for table in ("line", "check", "code", "result"):
        for text in TEMPLATES[table].values():
            assert text.isascii()
            assert not re.search(r"\d", text)


@pytest.mark.parametrize(
    "body",
    [
        f"{QUESTION}\n\nMark anything that stays open as `TBD`.\n",
        f"{QUESTION}\n\nUse this to set the margins.\n",
        f"{QUESTION}\n\n> For a single label, choose the nearest without asking.\n".replace(
            "use.", "use:"
        ),
    ],
)
def test_a_question_that_the_author_carries_on_from_gets_no_edit(suggest, body):
    report, edited_body = suggest(body)
    assert any(finding.category == "interactive" for finding in report.findings)
    assert edited_body == body


def test_no_login_check_is_offered_while_every_run_hangs(suggest):
    needs = "## Prerequisites\n\n- GitHub CLI (`gh`) authenticated\n\n## Steps\n\n"
    _, alone = suggest(f"{needs}1. Print the labels.\n")
    _, hanging = suggest(f"{needs}1. Interview the user about each label.\n")
    assert "gh auth status" in alone
    assert "gh auth status" not in hanging


def test_a_skill_that_never_asks_is_not_given_a_question(suggest):
    _, body = suggest("Print `${input:Label}`. Work without further clarification.\n")
    assert "If `Label` was not provided, stop with an error" in body


@pytest.mark.parametrize(("options", "verdict"), [(["--opt-in=--go"], "ready"), ([], "blocked")])
def test_opting_in_lets_a_caller_see_to_a_hand_off_in_advance(suggest, options, verdict):
    wait = "Ask the user to load the tray, and wait until they have done so."
    report, after = suggest(f"1. {wait}\n2. Print.\n", *options)

    assert "stop with an error that says what a person has to do" in after
    assert report.verdict_after == verdict


def test_a_list_of_bare_questions_gets_one_line_after_it(suggest):
    items = "1. Which printer do you want to use?\n2. How many copies do you need?\n"
    _, after = suggest(f"## Questions to ask the user\n\n{items}")

    assert after.endswith(f"{items}\n{TEMPLATES['line']['answer']}\n")
