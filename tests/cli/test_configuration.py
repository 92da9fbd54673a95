import json

import pytest

TEAM_RULE = """---
severity: critical
message: '"{subject}" waits for the release manager'
fix: Take the sign-off as an argument, and stop without it.
phrases:
  - page the release manager
  - get ... sign-off
unless: [dry run]
---
Nobody answers a page at night.
"""


def found(workspace, *arguments):
    return {
        skill["name"]: [(f["rule"], f["severity"]) for f in skill["findings"]]
        for skill in workspace.json("--select", "interactive", *arguments)["skills"]
    }


@pytest.mark.parametrize(
    ("file", "head"), [("asymmetry.toml", ""), ("pyproject.toml", "[tool.asymmetry]\n")]
)
def test_it_is_found_from_below_and_the_command_line_wins(workspace, monkeypatch, file, head):
    workspace.skill("a", workspace.QUESTION)
    workspace.skill("old", workspace.QUESTION)
    text = f'{head}host = "codex"\nfail-on = "never"\nexclude = ["/skills/old"]\n'
    workspace.write(file, text.replace("\n", "\r\n").encode("utf-8-sig"))
    workspace.write("skills/pyproject.toml", '[project]\nname = "uses-asymmetry"\n')
    monkeypatch.chdir("skills")
    assert [(s["name"], s["host"]) for s in workspace.json()["skills"]] == [("a", "codex")]
    assert workspace.json("--host", "gemini")["skills"][0]["host"] == "gemini"
    assert workspace.run("check").code == 0
    assert workspace.run("check", "--fail-on", "critical").code == 1
    assert workspace.names("--no-config") == ["a", "old"]


def test_settings_by_path(workspace):
    for name in "abc":
        workspace.skill(name, workspace.QUESTION)
    workspace.write(
        "asymmetry.toml",
        """
        severity = { "interactive/ask" = "warning", interactive = "info" }
        [[overrides]]
        paths = ["skills/b"]
        severity = { interactive = "critical" }
        [[overrides]]
        paths = ["skills/c/**"]
        ignore = ["interactive/ask"]
        """,
    )
    ask = "interactive/ask"
    assert found(workspace) == {"a": [(ask, "warning")], "b": [(ask, "critical")], "c": []}


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("exlude = []", "unknown key `exlude`; did you mean `exclude`?"),
        ('fail_on = "never"', "did you mean `fail-on`?"),
        ('[[overrides]]\npath = ["a"]', "unknown key `overrides[0].path`; did you mean `paths`?"),
        ('ignore = ["interactive/aks"]', "did you mean `interactive/ask`"),
        ('severity = { interactiv = "info" }', "did you mean `interactive`"),
        ('host = "claude"', "`host` should be 'claude-code'"),
        ("min-score = 11", "`min-score` should be less than or equal to 10"),
        ('exclude = "a"', "`exclude` should be a valid list"),
        ("host = ", "is not valid TOML"),
        ('[[commands]]\nmatch = "deploy"\nneds = "answer"', "the command entry 'deploy'"),
    ],
)
def test_a_fault_is_one_line_that_says_what_was_meant(workspace, text, message):
    workspace.skill("a")
    workspace.write("asymmetry.toml", text)
    result = workspace.run("check")
    assert (result.code, result.out, result.err.count("\n")) == (2, "", 1)
    assert result.err.startswith("error: asymmetry.toml: ") and message in result.err


@pytest.fixture
def team(workspace):
    workspace.write("asymmetry.toml", 'rule-folders = ["lint"]')
    return workspace.write("lint/interactive/sign-off.md", TEAM_RULE)


@pytest.mark.parametrize(
    ("text", "verdict"),
    [
        ("Page the **release\nmanager**.", "blocked"),
        ("Get the team's written sign-off.", "blocked"),
        ("If the tests fail, page the release manager.", "risky"),
        ("Never page the release manager.", "ready"),
        ("Page the release managers' bot.", "ready"),
        ("Page the release manager in a dry run.", "ready"),
        ("```text\nPage the release manager.\n```", "ready"),
    ],
)
def test_a_team_rule_matches_phrases_in_instructions(workspace, team, text, verdict):
    workspace.skill("a", text)
    assert workspace.json("--select", "interactive/sign-off")["skills"][0]["verdict"] == verdict


def test_a_team_rule_is_a_rule_like_any_other(workspace, team):
    workspace.skill("a", "Page the release manager.")
    assert '"Page the release manager" waits for' in workspace.run("check").out
    assert "Nobody answers" in workspace.run("explain", "interactive/sign-off").out
    sarif = json.loads(workspace.run("check", "--format", "sarif").out)
    rules = sarif["runs"][0]["tool"]["driver"]["rules"]
    assert "Nobody answers a page at night." in [rule["help"]["text"] for rule in rules]
    assert "sign-off" not in str(found(workspace, "--ignore", "interactive/sign-off"))


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("phrases:", "phrase:", "did you mean `phrases`?"),
        ("critical", "fatal", "`severity` should be"),
        ("get ... sign-off", "get ...", "at most one `...` inside"),
        ("severity: critical\n", "", "lacks `severity`"),
    ],
)
def test_a_faulty_team_rule_is_an_error(workspace, team, old, new, message):
    workspace.skill("a")
    team.write_text(TEAM_RULE.replace(old, new))
    result = workspace.run("check")
    assert result.code == 2 and "sign-off.md: " in result.err and message in result.err


def test_a_teams_own_command(workspace):
    workspace.skill("a", "Run:\n\n```bash\nshipit release\n```")
    workspace.skill("b", "Run:\n\n```bash\nshipit release --yes\n```")
    assert found(workspace) == {"a": [], "b": []}
    entry = '[[commands]]\nmatch = ["shipit release"]\nneeds = "answer"\ninstead = "add `--yes`"\n'
    workspace.write("asymmetry.toml", f'{entry}safe = ["--yes"]')
    assert [len(findings) for findings in found(workspace).values()] == [1, 0]
    workspace.write("asymmetry.toml", f'{entry}save = ["--yes"]')
    assert "did you mean `safe`?" in workspace.run("check").err


def test_a_target_from_elsewhere_does_not_switch_it_off(workspace):
    workspace.skill("a", workspace.QUESTION)
    workspace.skill("b", folder="../elsewhere")
    workspace.write("asymmetry.toml", '[[overrides]]\npaths = ["skills/a"]\ninteractive = true\n')
    assert workspace.run("check", "skills/a", "../elsewhere/b").code == 0
