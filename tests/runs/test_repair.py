"""`asymmetry repair`: which evidence earns an edit, and which edits are rejected."""

import json
import subprocess
from importlib.resources import files

import jsonschema
import pytest

FETCH = "stock list --shop <shop> | jq '.items'"
PARSE_ERROR = "jq: parse error: Invalid numeric literal at line 1, column 8"
BAD_OPTION = "error: unknown option '--all'"


@pytest.fixture
def stock(workspace):
    """Writes the skill around one command."""

    def write(command=FETCH, *more):
        return workspace.skill("stock", f"1. Run:\n\n   ```bash\n   {command}\n   ```", *more)

    return write


@pytest.fixture
def run(new_session):
    """A recorded run of the skill, with pairs of a command and its error, if any."""

    def record(*calls):
        session = new_session("Count the stock.")
        session.skill("stock", "Count the stock.")
        for command, error in calls:
            session.bash(command, error or "done", 1 if error else 0)
        return session

    return record


def repair(workspace, *sessions, options=()):
    paths = [session.path for session in sessions]
    result = workspace.run("repair", "skills/stock", *paths, "--format", "json", *options)
    assert result.code == 0, result.err
    proposal = json.loads(result.out)
    schema = (files("asymmetry.reports") / "schemas/repair.schema.json").read_text()
    jsonschema.validate(proposal, json.loads(schema))
    return proposal


def apply(proposal):
    subprocess.run(["git", "apply"], input=proposal["diff"].encode(), check=True)


def test_a_recurring_parse_error_earns_an_edit(workspace, stock, run):
    file = stock()
    before = file.read_text()
    runs = [run((FETCH.replace("<shop>", shop), PARSE_ERROR)) for shop in ("north", "south")]

    proposal = repair(workspace, *runs)

    (candidate,) = proposal["candidates"]
    assert (candidate["status"], candidate["basis"]) == ("proposed", ["repeated"])
    assert {item["path"] for item in candidate["failure"]["evidence"]} == {
        str(session.path) for session in runs
    }
    assert candidate["other_explanations"]
    assert candidate["regression_risks"]
    assert proposal["comparison_plan"]["steps"]
    assert proposal["comparison_plan"]["executed"] is False
    assert file.read_text() == before
    apply(proposal)
    assert "   ```\n\n   If the output is not valid JSON, stop" in file.read_text()
    assert repair(workspace, *runs)["diff"] == "", "the same edit is not proposed twice"


def test_one_parse_error_is_only_a_note(workspace, stock, run):
    stock()

    proposal = repair(workspace, run((FETCH.replace("<shop>", "north"), PARSE_ERROR)))

    assert (proposal["candidates"], proposal["diff"]) == ([], "")
    assert "happened once" in proposal["notes"][0]["reason"]


def test_an_isolated_preference_stays_a_note_with_its_context(workspace, stock, run):
    stock()
    session = run(("stock list --shop north", None))
    session.agent("Here is the stock as a table.")
    session.user("No, don't use a table, I prefer a plain list.")
    session.agent("Here it is as a list.")

    proposal = repair(workspace, session)

    assert (proposal["candidates"], proposal["diff"]) == ([], "")
    (note,) = proposal["notes"]
    assert "I prefer a plain list" in note["failure"]["symptom"]
    assert note["failure"]["context"] == "Count the stock."
    assert "preference" in note["reason"]


@pytest.mark.parametrize("glob", ["SKILL.md", "*.md", "skills/**", "./skills", "{root}/skills"])
def test_a_protected_file_is_never_in_the_diff(workspace, stock, run, glob):
    stock()
    runs = [run((FETCH.replace("<shop>", shop), PARSE_ERROR)) for shop in ("north", "south")]
    glob = glob.format(root=workspace.root)

    proposal = repair(workspace, *runs, options=["--protect", "*.py", "--protect", glob])

    (candidate,) = proposal["candidates"]
    assert (candidate["status"], proposal["diff"]) == ("rejected", "")
    assert f"`--protect {glob}`" in candidate["reason"]
    assert repair(workspace, *runs, options=["--protect", "*.py"])["diff"]


def test_a_glob_that_cannot_match_is_refused(workspace, stock, run):
    stock()

    result = workspace.run("repair", "skills/stock", run().path, "--protect", "!SKILL.md")

    assert (result.code, result.out) == (2, "")


def test_a_command_that_worked_in_a_changed_form_keeps_the_skills_blanks(workspace, stock, run):
    file = stock("stock list --all --shop <shop>")
    failed = "stock list --all --shop north"

    proposal = repair(workspace, run((failed, BAD_OPTION), (failed.replace("all", "every"), None)))

    assert proposal["candidates"][0]["basis"] == ["changed-form"]
    apply(proposal)
    assert "   stock list --every --shop <shop>\n" in file.read_text()


@pytest.mark.parametrize("worked", ["sudo {}", "{} --force", "{} --no-verify"])
def test_a_changed_form_that_adds_a_permission_is_rejected(workspace, stock, run, worked):
    command = "stock sync --shop north --deep"
    stock(command)

    proposal = repair(
        workspace, run((command, "Permission denied"), (worked.format(command), None))
    )

    (candidate,) = proposal["candidates"]
    assert (candidate["status"], proposal["diff"]) == ("rejected", "")
    assert "adds a permission" in candidate["reason"]


def test_repeated_denials_do_not_earn_an_allow_rule(workspace, stock, run):
    stock("stock sync --deep")
    runs = [run(), run()]
    for session in runs:
        session.denied("stock sync --deep")

    proposal = repair(workspace, *runs)

    assert "adds a permission" in proposal["candidates"][0]["reason"]
    assert proposal["diff"] == ""


def test_a_failure_that_check_reproduces_gets_the_edit_of_suggest(workspace, stock, run):
    stock("git rebase --continue")
    error = "error: Terminal is dumb, but EDITOR unset"

    proposal = repair(workspace, run(("git rebase --continue", error)))

    assert proposal["candidates"][0]["basis"] == ["reproduced"]
    assert proposal["diff"] == workspace.run("suggest").out
    assert proposal["score_after"] > proposal["score"]


def test_an_edit_outside_the_skill_is_rejected(workspace, stock, run):
    stock("bash ${CLAUDE_SKILL_DIR}/../common/sync.sh")
    workspace.write("skills/common/sync.sh", '#!/bin/bash\nset -u\nsync-all "$STOCK_TOKEN"\n')
    workspace.commit()
    error = "sync.sh: line 3: STOCK_TOKEN: unbound variable"

    proposal = repair(workspace, run(("bash skills/stock/../common/sync.sh", error)))

    (candidate,) = proposal["candidates"]
    assert (candidate["status"], proposal["diff"]) == ("rejected", "")
    assert "outside the skill" in candidate["reason"]


@pytest.mark.parametrize("format", ["text", "markdown", "json", "diff"])
def test_secrets_and_addresses_are_redacted(workspace, stock, run, format):
    token = "ghp_" + "a1B2" * 9
    stock(FETCH, "Send problems to keeper@example.com.")
    command = f"STOCK_TOKEN={token} " + FETCH.replace("<shop>", "north")
    runs = [run((command, f"{PARSE_ERROR} \x1b[2J near {token}")) for _ in range(2)]

    result = workspace.run("repair", "skills/stock", *(s.path for s in runs), "--format", format)

    said = result.out + result.err
    assert not any(text in said for text in (token, "keeper@", "\x1b"))
    assert "will not apply as printed" in " ".join(said.split())


def test_the_text_names_each_part_of_the_proposal(workspace, stock, run):
    stock()
    runs = [run((FETCH.replace("<shop>", shop), PARSE_ERROR)).path for shop in ("north", "south")]

    text = workspace.run("repair", "skills/stock", *runs).out

    parts = ("Evidence:", "Or else:", "Risks:", "CANDIDATE DIFF", "COMPARISON PLAN (NOT EXECUTED)")
    assert all(part in text for part in parts)


def test_another_skills_failures_are_not_repaired(workspace, stock, new_session):
    stock()
    session = new_session()
    session.skill("other", "Do something else.")
    for shop in ("north", "south"):
        session.bash(FETCH.replace("<shop>", shop), PARSE_ERROR, 1)

    proposal = repair(workspace, session)

    assert (proposal["candidates"], proposal["unrelated_failures"]) == ([], 1)


def test_an_unreadable_transcript_is_no_clean_bill(workspace, stock):
    stock()

    result = workspace.run("repair", "skills/stock", "missing.jsonl")

    assert (result.code, result.out) == (2, "")
    assert "missing.jsonl" in result.err


@pytest.mark.parametrize(
    ("own", "failed", "worked", "expected"),
    [
        ("jq '{a: .x // .y}' <f>", "jq '{a: .x // .y}' f1", "jq '{a: (.x // .y)}' f1",
         "jq '{a: (.x // .y)}' <f>"),
        ("tool get <id>", "tool get 12", "tool get 12 --json", "tool get <id> --json"),
        ("tool get --old <id>", "tool get --old 12", "tool get 12", "tool get <id>"),
        ("python run.py a", "cd /x && python run.py a", "cd /x && python3 run.py a",
         "python3 run.py a"),
        ("tool get now", "tool get now", "LANG=C tool get now", "LANG=C tool get now"),
        ("tool ls \\\n --old b", "tool ls --old b", "tool ls --new b", "tool ls \\\n --new b"),
        # Only a value of that run changed, or the change repeats one.
        ("tool get <id>", "tool get 12", "tool get 13", None),
        ("tool get <id>", "tool get 12", "tool get 12 --also 12", None),
        # Part of the change is not in the skill's text.
        ("tool get a --old", "tool get a --old | cut -f1", "tool get a --new | cut -f2", None),
    ],
)  # fmt: skip
def test_a_changed_form_is_carried_into_the_skill(workspace, run, own, failed, worked, expected):
    file = workspace.skill("stock", f"```bash\n{own}\n```")

    proposal = repair(workspace, run((failed, BAD_OPTION), (worked, None)))

    if expected is None:
        (candidate,) = proposal["candidates"]
        assert (candidate["basis"], proposal["diff"]) == (["changed-form"], "")
        assert "not in the skill's own text, or is a value of that run" in candidate["reason"]
    else:
        apply(proposal)
        assert f"```bash\n{expected}\n```" in file.read_text()
