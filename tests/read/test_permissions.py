import json
import re
from typing import get_args

import pytest

from asymmetry import analyze_text
from asymmetry.model import Host


def rules_to_add(commands, rules):
    """The rules that the finding asks for, where `allowed-tools` holds these."""
    text = f"---\nallowed-tools: {json.dumps(rules)}\n---\n1. Run:\n\n```bash\n{commands}\n```\n"
    findings = analyze_text(text, host="claude-code", select="interactive/permission").findings
    return [rule for finding in findings for rule in re.findall(r"`(Bash\(.*?\))`", finding.fix)]


@pytest.mark.parametrize(
    ("rules", "command", "missed"),
    [
        ("Bash", "rm x", []),
        ("Read, Write", "rm x", ["rm"]),
        ("Bash(make *)", "make && make all | zip a -", ["zip"]),
        ("Bash(make *)", "makepkg", ["makepkg"]),
        ("Bash(make*)", "makepkg", []),
        (["Bash(gh pr view:*)"], "gh pr view 1; gh pr merge 1", ["gh pr merge"]),
        ("Bash(git * main)", "git push origin main", []),
        ("Bash(make *)", "timeout 5 nice make", []),
        ("Bash(make *)", "sudo make", ["sudo make"]),
        ("Bash(make *)", "TOKEN=1 make", ["TOKEN=* make"]),
        ("Bash(rm *)", "ls | xargs rm", []),
        ("Bash(rm *)", "ls | xargs -n1 rm", ["xargs -n1 rm"]),
        ("Bash(${CLAUDE_SKILL_DIR}/a.sh *)", '"$CLAUDE_SKILL_DIR/a.sh" x', []),
        ("Read", "git -C x log | head 2>/dev/null; git branch --show-current", []),
        ("Read", "git branch -D x; git tag v1", ["git branch", "git tag"]),
        ("Read", "find . -delete; echo a > b", ["find . -delete", "echo"]),
    ],
)
def test_matches_as_the_host_does(rules, command, missed):
    added = rules_to_add(command, rules)
    assert [re.sub(r"^Bash\(|( \*)?\)$", "", rule) for rule in added] == missed


def test_built_rules_are_narrow_and_cover_their_commands():
    text = "ls; gh pr view 1; gh pr view 2; git push -u; uv run pytest x; python3 -u a.py; A=1 make"
    rules = rules_to_add(text, "Read")
    assert rules == [
        "Bash(gh pr view *)",
        "Bash(git push *)",
        "Bash(uv run pytest *)",
        "Bash(python3 -u a.py *)",
        "Bash(A=* make *)",
    ]
    assert rules_to_add(text, rules) == []


@pytest.mark.parametrize("host", get_args(Host))
def test_every_host_has_a_headless_command(workspace, host):
    workspace.skill("tidy")
    result = workspace.run("brief", "skills/tidy", "--host", host, "--format", "json")
    assert any("tidy" in word for word in json.loads(result.out)["command"]["argv"])


@pytest.mark.parametrize(
    ("fields", "body", "host"),
    [
        ({}, "Run the tests!`make`", None),
        ({"allowed-tools": "Read"}, "", None),
        ({"context": "fork"}, "", "claude-code"),
        ({}, "State: !`git status`", "claude-code"),
        ({}, "Fix $ARGUMENTS", "claude-code"),
        ({"compatibility": "Written for Codex"}, "Fix $ARGUMENTS", "codex"),
        ({}, "Use ${CLAUDE_SKILL_DIR} or $CODEX_HOME", None),
    ],
)
def test_infers_the_host_from_its_own_syntax(fields, body, host):
    head = "".join(f"{key}: {value}\n" for key, value in fields.items())
    assert analyze_text(f"---\nname: x\n{head}---\n{body}\n").host == host
