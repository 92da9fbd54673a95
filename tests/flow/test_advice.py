"""The sentence that a fix spells out clears its finding, and causes no other."""

import pytest

FAULTS = {
    "context/credential": "## Prerequisites\n\n- You must be logged in to the harbour portal.{}",
    "context/credential-service": "1. Fetch the berths with the connected MCP tools.{}",
    "context/machine-prerequisite": "## Prerequisites\n\n- The preview server must be running.{}",
    "input/argument": "1. Print the berths of $ARGUMENTS.\n  {}",
    "input/implicit": "## Inputs\n\n- The crew list (required)\n- The pier (required)\n\n{}",
    "interactive/ask": "1. Ask the user which pier to use.\n  {}",
}


@pytest.mark.parametrize("rule", FAULTS)
def test_the_sentence_of_a_fix_makes_the_skill_ready(analyze, rule):
    text = f"# Berths\n\n{FAULTS[rule]}\n\n## Steps\n\n1. Count the boats.\n2. Print the total."
    [finding] = [f for f in analyze(text.format("")).findings if f.severity != "info"]
    assert finding.rule == rule
    assert analyze(text.format(" " + finding.fix.partition(": ")[2])).verdict == "ready"
