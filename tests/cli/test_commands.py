import json
import os
import subprocess
import sys
from importlib.metadata import version

import pytest

from asymmetry.cli import COMMANDS


def test_version(workspace):
    assert workspace.run("--version").out == f"asymmetry {version('skill-asymmetry')}\n"


@pytest.mark.parametrize("command", COMMANDS)
def test_help(workspace, command):
    assert f"  {command} " in workspace.run("--help").out
    assert workspace.run(command, "--help").out.startswith(f"Usage: asymmetry {command} ")


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["check", "--select", "interactive/aks"], "did you mean `interactive/ask`"),
        (["report", "--ignore", "input,missing-file"], "did you mean `context/missing-file`"),
        (["explain", "zzz"], "`asymmetry explain` lists them"),
        (["check", "--format", "xml"], "'xml' is not one of"),
        (["check", "--also", "serif=x"], "did you mean `sarif`"),
        (["check", "--also", "json"], "is not FORMAT=FILE"),
        (["check", "-o", "x", "--also", "json=./x"], "the same file"),
        (["check", "--config", "absent.toml"], "absent.toml: cannot be read"),
        (["check", "--baseline", "absent.json"], "absent.json: cannot be read"),
        (["check", "-o", "absent/x.json"], "absent/x.json: cannot be written"),
        (["check", "-o", "skills"], "skills: cannot be written"),
        (["graph", "skills"], "holds 2 skills"),
    ],
)
def test_bad_usage(workspace, arguments, message):
    workspace.skill("a")
    workspace.skill("b")
    result = workspace.run(*arguments)
    assert (result.code, result.out) == (2, "")
    assert message in result.err


def test_each_command_prints_its_own_view(workspace):
    workspace.skill("a", workspace.QUESTION)
    concise = workspace.run("check", "--format", "concise").out
    assert concise.startswith("skills/a/SKILL.md:8:1: critical[interactive/ask]")
    assert "info[" not in concise and "info[" in workspace.run("check", "--show-info").out
    report = workspace.run("report")
    assert report.code == 0 and "FAILURE ASYMMETRY REPORT" in report.out
    assert workspace.run("graph", "skills").out.startswith("flowchart")
    assert workspace.run("graph", "skills", "--format", "dot").out.startswith("digraph")
    listed = workspace.run("explain", "context").out
    assert "context/missing-file" in listed and "interactive/ask" not in listed


def test_several_outputs_from_one_run(workspace):
    workspace.skill("a", workspace.QUESTION)
    result = workspace.run("check", "-o", "a.sarif", "--also", "json=a.json", "--also", "github=-")
    assert result.code == 1 and result.out.startswith("::error ")
    assert json.loads((workspace.root / "a.sarif").read_text())["version"] == "2.1.0"
    assert json.loads((workspace.root / "a.json").read_text()) == workspace.json()


@pytest.mark.parametrize("command", ["check", "report", "graph"])
@pytest.mark.parametrize(
    "output", ["skills/a/SKILL.md", "alias", "skills/a/references/flow.md", "asymmetry.toml"]
)
def test_an_output_never_replaces_an_input(workspace, command, output):
    os.symlink(workspace.skill("a", "Read `references/flow.md` and follow it."), "alias")
    workspace.write("skills/a/references/flow.md", "List the files.")
    workspace.write("asymmetry.toml", "pedantic = true")
    before = snapshot(workspace.root)
    result = workspace.run(command, "skills", "--output", output)
    assert result.code == 2 and "refusing" in result.err
    assert snapshot(workspace.root) == before


def test_an_interrupted_output_leaves_the_old_file(workspace, monkeypatch):
    from asymmetry import batch

    workspace.skill("a")
    workspace.skill("b")
    workspace.write("out.jsonl", "old")
    before, analyze = snapshot(workspace.root), batch.analyze_skill

    def interrupted(skill, *rest, **keywords):
        if skill.name == "b":
            raise KeyboardInterrupt
        return analyze(skill, *rest, **keywords)

    monkeypatch.setattr(batch, "analyze_skill", interrupted)
    assert workspace.run("check", "-o", "out.jsonl").code == 130
    assert snapshot(workspace.root) == before


WATCHED = """
import json, sys
from asymmetry.cli import run

events = []
sys.addaudithook(
    lambda event, _: event.startswith(("socket.", "subprocess.", "os.exec", "os.system"))
    and event != "socket.gethostname"  # It opens nothing. A lock file names its holder's machine.
    and events.append(event)
)
codes = [run(arguments) for arguments in json.loads(sys.argv[1])]
print(json.dumps([codes, events]))
"""


def test_no_command_changes_a_skill_opens_a_socket_or_starts_a_program(workspace, temporary_home):
    workspace.skill("a", workspace.QUESTION, "Run `bash scripts/go.sh`.", "!`touch loaded`")
    workspace.write("skills/a/scripts/go.sh", "touch ran\nread -p 'Go? ' answer\n")
    message = {"role": "user", "content": "Count the files."}
    line = {"type": "user", "sessionId": "s", "uuid": "u", "message": message}
    transcript = str(workspace.write("../run.jsonl", json.dumps(line) + "\n"))
    lines = [
        *(["check", "--format", f] for f in ("text", "json", "sarif", "github", "markdown")),
        *(["report", "--format", f] for f in ("text", "html")),
        ["baseline", "-o", str(temporary_home / "baseline.json")],
        ["review"],
        ["explain"],
        *([command, "skills/a"] for command in ("graph", "brief", "suggest")),
        ["audit", transcript],
        ["repair", "skills/a", transcript],
        ["postmortem", "--help"],
        ["diff", "--help"],  # It starts git; test_diff.py checks that it changes nothing.
    ]
    lines = [line for line in lines if line[0] in COMMANDS]
    assert {line[0] for line in lines} == set(COMMANDS)
    before = snapshot(workspace.root)
    run = subprocess.run([sys.executable, "-c", WATCHED, json.dumps(lines)], capture_output=True)
    codes, events = json.loads(run.stdout.splitlines()[-1])
    assert events == [] and set(codes) <= {0, 1}, run.stderr
    assert snapshot(workspace.root) == before


def test_a_plain_check_imports_nothing_heavy(workspace):
    workspace.skill("a", workspace.QUESTION)
    command = [sys.executable, "-X", "importtime", "-m", "asymmetry", "check", "--format", "json"]
    run = subprocess.run(command, capture_output=True, text=True)
    imported = {line.rpartition("|")[2].strip() for line in run.stderr.splitlines()}
    assert "typer" in imported
    assert imported.isdisjoint({"rich.console", "jinja2", "multiprocessing", "pathspec"})


def snapshot(root):
    return {path: path.read_bytes() for path in root.rglob("*") if path.is_file()}


@pytest.mark.parametrize(("top", "place"), [("# Pick\n\n", '"Pick" of `a.md`'), ("", "`a.md`")])
def test_a_fix_names_the_page_that_holds_the_fault(workspace, top, place):
    workspace.skill("a", "## Steps", "1. Read `references/a.md` and follow it.")
    workspace.write("skills/a/references/a.md", f"{top}1. {workspace.QUESTION}\n")
    (skill,) = workspace.json()["skills"]
    (finding,) = (f for f in skill["findings"] if f["severity"] == "critical")
    assert finding["fix"].startswith(f"In {place}, ")
    assert finding["phase"] == "Steps"
