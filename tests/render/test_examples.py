"""The examples show what the docs and the screenshot say that they show."""

from pathlib import Path

from asymmetry import analyze

EXAMPLES = Path(__file__).parents[2] / "examples"


def test_there_is_an_example_of_each_standing(readiness):
    shown = readiness(analyze(EXAMPLES, config=False))
    assert shown.standings == {
        "Ready": ["dependency-audit"],
        "Ready with a flag": ["triage-issue"],
        "Risky": ["weekly-digest"],
        "Blocked": ["ship-release", "release-notes"],
        "Reference": ["commit-style"],
    }
    assert [name for name, *_ in shown.tables["One fix from ready"]] == ["weekly-digest"]


def test_release_notes_fails_in_three_ways_and_blocks_its_caller(readiness):
    report = analyze(EXAMPLES, config=False)
    blockers = readiness(report).tables["Skills that block others"]
    assert blockers == [["release-notes", "ship-release", ""]]
    (skill,) = (skill for skill in report.skills if skill.name == "release-notes")
    assert [(f.severity, f.rule) for f in skill.findings if f.severity != "info"] == [
        ("warning", "input/argument"),
        ("warning", "silent/guess"),
        ("critical", "interactive/approval"),
    ]
