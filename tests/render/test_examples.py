"""The examples show what the docs and the screenshot say that they show."""

from pathlib import Path

import pytest

from asymmetry import analyze
from asymmetry.judge.readiness import assess, serious


@pytest.fixture
def readiness():
    return assess(analyze(Path(__file__).parents[2] / "examples", config=False))


def test_there_is_an_example_of_each_standing(readiness):
    names = {key: [s.name for s in skills] for key, skills in readiness.standings.items() if skills}
    assert names == {
        "ready": ["dependency-audit"],
        "flagged": ["triage-issue"],
        "risky": ["weekly-digest"],
        "blocked": ["ship-release", "release-notes"],
        "reference": ["commit-style"],
    }
    assert [item.skill.name for item in readiness.one_fix] == ["weekly-digest"]


def test_release_notes_fails_in_three_ways_and_blocks_its_caller(readiness):
    (blocker,) = readiness.blockers
    assert (blocker.name, [s.name for s in blocker.blocks]) == ("release-notes", ["ship-release"])
    rules = [finding.rule for finding in serious(blocker.skill)]
    assert rules == ["interactive/approval", "input/argument", "silent/guess"]
