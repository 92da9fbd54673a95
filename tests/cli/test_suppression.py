import pytest

IGNORE = "<!-- asymmetry-ignore interactive: a person is on call -->"
ASK = "Ask the user which branch to deploy."
OTHER = "Ask the user for a release title."


def checked(workspace, *steps, options=()):
    workspace.skill("a", *steps)
    (skill,) = workspace.json(*options)["skills"]
    skill["asks"] = [f["excerpt"][0] for f in skill["findings"] if f["severity"] == "critical"]
    return skill


@pytest.mark.parametrize(
    "text",
    [
        f"{IGNORE}\n{ASK}",
        f"{IGNORE}\n\n{ASK}",
        f"{ASK} {IGNORE}",
        f"List the files.\n{IGNORE}\n{ASK}",
        f"1. List the files.\n{IGNORE}\n2. {ASK}",
        f"1. List the files.\n   {IGNORE}\n2. {ASK}",
        f"{IGNORE}\n1. Prepare:\n   - {ASK}",
        f"{IGNORE}\n## Choose\n\nList the files.\n\n### Then\n\n{ASK}",
        f"<!-- asymmetry-ignore input,\n interactive/ask: a person\n is on call -->\n{ASK}",
    ],
)
def test_a_comment_covers_the_next_block_and_no_more(workspace, text):
    skill = checked(workspace, text, "## Finish", OTHER)
    assert skill["asks"] == [OTHER]
    assert [item["reason"] for item in skill["suppressed"]] == ["a person is on call"]
    assert "1 suppressed" in workspace.run("check").out


def test_a_comment_for_the_file(workspace):
    comment = IGNORE.replace("ignore", "ignore-file")
    skill = checked(workspace, ASK, "## Finish", OTHER, comment)
    assert (skill["verdict"], len(skill["suppressed"]), skill["notes"]) == ("ready", 2, [])


def test_a_comment_on_a_step_covers_the_script_that_it_runs(workspace):
    workspace.write("skills/a/scripts/go.py", "name = input('Name? ')\n")
    step = "Run `python scripts/go.py`."
    assert checked(workspace, step)["asks"]
    skill = checked(workspace, IGNORE, step)
    assert not skill["asks"]
    assert skill["suppressed"][0]["finding"]["path"] == "skills/a/scripts/go.py"


@pytest.mark.parametrize(
    ("comment", "note"),
    [
        ("<!-- asymmetry-ignore interactive -->", "gives no reason"),
        ("<!-- asymmetry-ignore interactive: -->", "gives no reason"),
        ("<!-- asymmetry-ignore interactive/aks: why -->", "did you mean `interactive/ask`"),
        ("<!-- asymmetry-ignore: why -->", "not understood"),
        ("<!-- asymmetry-disable interactive: why -->", "not understood"),
        ("<!-- asymmetry-ignore context: why -->", "unused suppression"),
    ],
)
def test_a_faulty_comment_suppresses_nothing_and_is_reported(workspace, comment, note):
    assert checked(workspace, comment, ASK)["asks"] == [ASK]
    lines = workspace.run("check").out.splitlines()
    assert any(line.startswith("skills/a/SKILL.md:8: note") and note in line for line in lines)


def test_a_comment_is_not_unused_when_its_rule_is_off(workspace):
    assert checked(workspace, IGNORE, ASK, options=["--ignore", "interactive"])["notes"] == []


@pytest.mark.parametrize("shown", ["```html\n{}\n```", "Authors can write `{}`."])
def test_a_comment_shown_as_code_does_nothing(workspace, shown):
    skill = checked(workspace, shown.format(IGNORE.replace("ignore", "ignore-file")), ASK)
    assert (skill["asks"], skill["notes"]) == ([ASK], [])


def test_a_comment_on_a_block_outlives_a_change_of_kind(workspace):
    comment = IGNORE.replace("interactive", "interactive/approval")
    skill = checked(workspace, comment, ASK, "## Finish", OTHER)
    assert (skill["asks"], skill["notes"]) == ([OTHER], [])


@pytest.mark.parametrize(
    "steps",
    [
        [IGNORE.replace("interactive", "interactive/command"), ASK],
        [IGNORE.replace("interactive", "interactive/approval"), "## Choose", ASK],
        [IGNORE.replace("ignore interactive", "ignore-file interactive/approval"), ASK],
    ],
)
def test_an_unlike_rule_or_a_wide_comment_covers_only_what_it_names(workspace, steps):
    assert checked(workspace, *steps)["asks"] == [ASK]


def test_ignore_covers_only_what_it_names(workspace):
    assert checked(workspace, ASK, options=["--ignore", "interactive/approval"])["asks"] == [ASK]
