"""The skill that ships with the tool passes the tool."""

import io
import json
import re
import shlex
from pathlib import Path

SKILL = Path(__file__).parent.parent / "skills" / "asymmetry" / "SKILL.md"


def test_it_scores_ten_with_no_finding(workspace):
    for options in ([], ["--host", "claude-code", "--pedantic"], ["--host", "codex"]):
        (skill,) = workspace.json(SKILL, "--no-config", *options)["skills"]
        assert (skill["verdict_text"], skill["score"]) == ("ready", 10)
        assert skill["findings"] == skill["suppressed"] == []


def test_its_commands_run_and_print_the_fields_that_it_names(workspace, monkeypatch):
    target = workspace.skill("deploy", workspace.QUESTION)
    lines = re.findall(r"(?m)^ +asymmetry (.*) \.(?: <<.*)?$", SKILL.read_text("utf-8"))
    ask, store, report, brief = ([*shlex.split(line), target] for line in lines)
    (file,) = json.loads(workspace.run(*ask).out)["files"]
    answers = {question["id"]: "none" for question in file["questions"]}
    reply = json.dumps({"answers": answers}).encode()
    monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(reply)))
    assert workspace.run(*store).code == 0

    report, brief = (json.loads(workspace.run(*command).out) for command in (report, brief))
    assert {"verdict_text", "score", "findings"} <= report["skills"][0].keys()
    assert report["skills"][0]["answers_used"] == len(answers) > 0
    assert report["errors"] == brief["missing"] == []
