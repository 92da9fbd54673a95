"""The skill that ships with the tool passes the tool."""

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


def test_its_commands_run_and_print_the_fields_that_it_names(workspace):
    target = workspace.skill("deploy", workspace.QUESTION)
    commands = re.findall(r"(?m)^ +asymmetry (.*)", SKILL.read_text("utf-8"))
    report, brief = (
        json.loads(workspace.run(*shlex.split(line)[:-1], target).out) for line in commands
    )
    assert {"verdict_text", "score", "findings"} <= report["skills"][0].keys()
    assert report["errors"] == brief["missing"] == []
