import re
import subprocess
import sys

import pytest

ASK = "Ask the user which branch to deploy."
WARNING = "1. Read the tariffs in `~/harbour/tariffs.csv`."


def test_every_command_and_option(workspace, released):
    for command, options in released("options").items():
        shown = workspace.run(*command.split(), "--help")
        assert shown.code == 0, command
        for option, takes in options.items():
            if takes == "flag":
                assert workspace.run(*command.split(), option, "--help").code == 0, option
                continue
            assert "requires an argument" in workspace.run(command, option).err, (command, option)
            if takes != "value":
                assert set(takes.split("|")) <= set(re.findall(r"[\w-]+", shown.out)), option


def test_every_format(project, released):
    targets = {"audit": ["run.jsonl"], "repair": ["skills/deploy", "run.jsonl"]}
    for command, options in released("options").items():
        for name in options["--format"].split("|") if "--format" in options else ():
            arguments = targets.get(command, ["skills/deploy"])
            assert project.run(command, *arguments, "--format", name).code == 0, (command, name)


def test_every_rule_id(workspace, released):
    rules = released("rules")
    workspace.skill("a")
    assert set(rules) <= set(workspace.run("explain").out.split())
    assert workspace.run("check", "--ignore", ",".join(rules)).code == 0
    for rule in rules:
        assert rule in workspace.run("explain", rule).out


@pytest.mark.parametrize(
    ("command", "code"),
    [
        ("--version", 0),
        ("check skills/clean", 0),
        ("check skills/warned", 0),
        ("check skills/asks", 1),
        ("check skills/asks --fail-on blocked", 1),
        ("check skills/asks --fail-on never", 0),
        ("check skills/asks --ignore interactive", 0),
        ("check skills/asks --select silent", 0),
        ("check skills/warned --fail-on warning", 1),
        ("check skills/warned --min-score 8", 1),
        ("check skills/person", 0),
        ("check skills/person --gate-interactive", 1),
        ("check skills/asks absent.md", 2),
        ("check empty", 2),
        ("check --no-such-option", 2),
        ("check --select no/such-rule", 2),
        ("check --baseline absent.json", 2),
        ("check --config absent.toml", 2),
        *(
            (f"{name} skills/asks", 0)
            for name in ("report", "graph", "suggest", "brief", "baseline")
        ),
        *((f"{name} absent.md", 2) for name in ("report", "graph", "suggest", "brief", "baseline")),
        ("brief skills/token --here", 1),
        ("explain no/such-rule", 2),
        ("audit absent.jsonl", 2),
        ("repair skills/asks absent.jsonl", 2),
        ("postmortem", 2),
        ("no-such-command", 2),
    ],
)
def test_exit_code(workspace, monkeypatch, command, code):
    monkeypatch.delenv("SCANS_TOKEN", raising=False)
    workspace.skill("clean")
    workspace.skill("asks", ASK)
    workspace.skill("warned", WARNING)
    workspace.skill("person", ASK, fields='metadata:\n  interactive: "true"\n')
    workspace.skill("token", '1. Run:\n\n```bash\nscans list --token "$SCANS_TOKEN"\n```')
    workspace.write("empty/notes.txt", "")
    assert workspace.run(*command.split()).code == code


@pytest.mark.skipif(sys.platform == "win32", reason="POSIX pipes")
def test_exit_code_of_a_closed_pipe(workspace):
    command = [sys.executable, "-m", "asymmetry", "check", "-", "--format", "json"]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as process:
        process.stdout.close()
        process.stdin.write(ASK.encode())
    assert process.returncode == 141


def test_exit_code_of_an_interruption(workspace, monkeypatch):
    class Interrupted:
        def __getattr__(self, name):
            raise KeyboardInterrupt

    with monkeypatch.context() as patch:
        patch.setattr(sys, "stdin", Interrupted())
        assert workspace.run("check", "-").code == 130


@pytest.mark.parametrize(
    "text",
    [
        f"<!-- asymmetry-ignore interactive/ask: on call -->\n{ASK}",
        f"<!-- asymmetry-ignore interactive: on call -->\n\n{ASK}",
        f"<!-- asymmetry-ignore input, interactive/ask: on call -->\n{ASK}",
        f"{ASK} <!-- asymmetry-ignore interactive/ask: on call -->",
        f"<!-- asymmetry-ignore interactive/ask: on call -->\n## Choose\n\nList the tags.\n\n{ASK}",
        f"{ASK}\n\n## Finish\n\n<!-- asymmetry-ignore-file interactive/ask: on call -->",
    ],
)
def test_a_suppression_comment(workspace, text):
    workspace.skill("a", text)
    (skill,) = workspace.json()["skills"]
    assert [item["reason"] for item in skill["suppressed"]] == ["on call"]
    assert skill["verdict"] == "ready" and workspace.run("check").code == 0


@pytest.mark.parametrize("words", ["interactive/ask", "no/such-rule: why", "context: why"])
def test_a_faulty_comment_suppresses_nothing(workspace, words):
    workspace.skill("a", f"<!-- asymmetry-ignore {words} -->\n{ASK}")
    assert workspace.json()["skills"][0]["notes"] and workspace.run("check").code == 1
