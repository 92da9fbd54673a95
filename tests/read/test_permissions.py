from typing import get_args

import pytest

from asymmetry.load.skill import Frontmatter, Skill
from asymmetry.load.source import Source
from asymmetry.model import Host
from asymmetry.read.code import split_commands
from asymmetry.read.hosts import host_profiles, infer_host
from asymmetry.read.permissions import allow_rule, is_allowed, is_read_only, parse_rules


def unapproved(command_line, rules):
    return [call for call in split_commands(command_line) if not is_allowed(call, rules)]


@pytest.mark.parametrize(
    ("rules", "command", "missed"),
    [
        ("Bash", "rm x", []),
        ("Read, Write", "rm x", ["rm"]),
        ("Bash(make *)", "make && make all | zip a -", ["zip"]),
        ("Bash(make *)", "makepkg", ["makepkg"]),
        ("Bash(make*)", "makepkg", []),
        (["Bash(gh pr view:*)"], "gh pr view 1; gh pr merge 1", ["gh"]),
        ("Bash(git * main)", "git push origin main", []),
        ("Bash(make *)", "timeout 5 nice make", []),
        ("Bash(make *)", "sudo make", ["make"]),
        ("Bash(make *)", "TOKEN=1 make", ["make"]),
        ("Bash(rm *)", "ls | xargs rm", []),
        ("Bash(rm *)", "ls | xargs -n1 rm", ["rm"]),
        ("Bash(${CLAUDE_SKILL_DIR}/a.sh *)", '"$CLAUDE_SKILL_DIR/a.sh" x', []),
        ("", "git -C x log | head 2>/dev/null; git branch --show-current", []),
        ("", "git branch -D x; git tag v1", ["git", "git"]),
        ("", "find . -delete; echo a > b", ["find", "echo"]),
    ],
)
def test_matches_as_the_host_does(rules, command, missed):
    assert [call.program for call in unapproved(command, parse_rules(rules))] == missed


def test_built_rules_are_narrow_and_cover_their_commands():
    text = "ls; gh pr view 1; gh pr view 2; git push -u; uv run pytest x; python3 -u a.py; A=1 make"
    needed = [call for call in split_commands(text) if not is_read_only(call)]
    rules = list(dict.fromkeys(map(allow_rule, needed)))
    assert rules == [
        "Bash(gh pr view *)",
        "Bash(git push *)",
        "Bash(uv run pytest *)",
        "Bash(python3 -u a.py *)",
        "Bash(A=* make *)",
    ]
    assert unapproved(text, parse_rules(rules)) == []


def test_every_host_has_a_headless_command():
    assert set(host_profiles()) == set(get_args(Host))
    for profile in host_profiles().values():
        assert any("tidy" in word for word in profile.headless_command("tidy", "src"))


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
    assert infer_host(Skill("x", Source("SKILL.md", body), Frontmatter(fields), None)) == host
