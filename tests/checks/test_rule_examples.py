"""Runs the examples in every rule's file.

An example is a `~~~markdown` fence, which may name a host (`~~~markdown host=codex`). A line such
as `==> scripts/a.sh <==` starts another file, by its path from the skill's folder. A file that
holds only `(removed)` is one that a change has deleted.

The fence of a reported example lists each finding: `line=3` or `line=scripts/a.sh:3`, and then
`subject="npm audit"` for its whole subject, or `words="which branch"` for words that it contains.
"""

import re
from importlib.resources import files
from pathlib import Path

import pytest

from asymmetry import Report

EXAMPLE = re.compile(r"^~~~markdown(?: host=(\S+))?([^\n]*)\n(.*?)^~~~$", re.M | re.S)
EXPECTED = re.compile(r' line=(?:(\S+):)?(\d+) (subject|words)="([^"]*)"')
RULES = {
    f"{file.parent.name}/{file.stem}": file.read_text("utf-8")
    for file in sorted(files("asymmetry.rules").glob("*/*.md"))
}


def examples(rule_id):
    reported, _, not_reported = RULES[rule_id].partition("## Not reported")
    return EXAMPLE.findall(reported), EXAMPLE.findall(not_reported)


def words(text):
    return set(re.findall(r"\w+", text.lower()))


CASES = [
    pytest.param(rule_id, host or None, info, text, fires, id=f"{rule_id}-{kind}-{number}")
    for rule_id in RULES
    for kind, fires, group in zip(("fires", "quiet"), (True, False), examples(rule_id), strict=True)
    for number, (host, info, text) in enumerate(group, 1)
]


@pytest.mark.parametrize(("rule_id", "host", "info", "text", "fires"), CASES)
def test_example(workspace, rule_id, host, info, text, fires):
    expected = EXPECTED.findall(info)
    assert bool(expected) == fires and not EXPECTED.sub("", info), "see this file's docstring"
    folder = workspace.root / "skills" / "sample"
    parts = ["SKILL.md", *re.split(r"^==> (\S+) <==\n", text, flags=re.M)]
    removed = []
    for name, content in zip(parts[::2], parts[1::2], strict=True):
        if content == "(removed)\n":
            removed.append((folder / name).resolve())
        else:
            workspace.write(folder / name, content)
    if removed:
        workspace.commit()
    else:
        (workspace.root / ".git").mkdir()

    options = (["--host", host] if host else []) + (["--changed", *removed] if removed else [])
    skills = Report(**workspace.json(folder / "SKILL.md", *options)).skills
    (report,) = (skill for skill in skills if skill.path.endswith("sample/SKILL.md"))

    found = [finding for finding in report.findings if finding.rule == rule_id]
    assert [(Path(finding.path).resolve(), finding.line) for finding in found] == [
        ((folder / (file or "SKILL.md")).resolve(), int(line)) for file, line, _, _ in expected
    ], [(finding.rule, finding.line) for finding in report.findings]
    for finding, (_, _, key, value) in zip(found, expected, strict=True):
        if key == "subject":
            assert finding.subject == value
        else:
            assert words(value) and words(value) <= words(finding.subject), finding.subject
        unfilled = set(re.findall(r"\{[a-z_]+\}", finding.message + finding.fix))
        assert all(field in text for field in unfilled)


def test_every_check_has_a_file_and_every_file_a_check():
    code = (Path(__file__).parents[2] / "analyzer" / "checks").rglob("*.py")
    checks = [
        name for file in code for name in re.findall(r'@rule\("(.+)"', file.read_text("utf-8"))
    ]
    inherited = ["context/delegated", "interactive/delegated"]  # They come from called skills.
    assert sorted([*checks, *inherited]) == sorted(RULES)


@pytest.mark.parametrize("rule_id", RULES)
def test_a_rule_has_more_quiet_examples_than_firing_ones(rule_id):
    reported, not_reported = examples(rule_id)
    assert 0 < len(reported) < len(not_reported)
