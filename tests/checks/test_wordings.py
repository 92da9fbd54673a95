"""The many ways in which one fault is worded. A rule's own file shows only a few.

`wordings/<category>.txt` holds one passage a line, with `\\n` for a line break. One that starts
with `+` must be reported in that category, and one that starts with `-` must not. One that
starts with `?` must be reported with low confidence only.
"""

from pathlib import Path

import pytest

import asymmetry

SKILL = """\
---
name: sample
description: Prepares a report.
---
# Report

## Workflow

### Step 1: Read

Read the files.

### Step 2: Prepare

{}

### Step 9: Write

Write the result.
"""
CASES = [
    pytest.param(file.stem, line[2:].replace("\\n", "\n"), line[0], id=f"{file.stem}:{n}")
    for file in sorted(Path(__file__).with_name("wordings").glob("*.txt"))
    for n, line in enumerate(file.read_text(encoding="utf-8").splitlines(), 1)
    if line.startswith(("+ ", "- ", "? "))
]


@pytest.mark.parametrize(("category", "passage", "sign"), CASES)
def test_wording(category, passage, sign):
    def found(pedantic):
        findings = asymmetry.analyze_text(SKILL.format(passage), pedantic=pedantic).findings
        return [f.rule for f in findings if f.category == category and f.severity != "info"]

    assert bool(found(pedantic=False)) == (sign == "+"), passage
    assert sign != "?" or found(pedantic=True), passage
