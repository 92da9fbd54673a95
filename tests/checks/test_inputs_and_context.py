"""What rule examples cannot show: how many findings there are, their names, and `--given`."""

import pytest

from asymmetry import analyze_text

CHOICE = "## Inputs\n\nOne of:\n\n- A tide table\n- A port name\n"


def subjects(text, category, **settings):
    report = analyze_text(text, **settings)
    return [finding.subject for finding in report.findings if finding.category == category]


@pytest.mark.parametrize(
    ("text", "name"),
    [
        ("Proofread the menu that the chef pastes in.", "the menu"),
        ("You will be given a rota for the week.", "a rota"),
        (CHOICE, 'A tide table" or "A port name'),
    ],
)
def test_an_input_is_reported_once_by_its_own_name(text, name):
    assert subjects(text, "input") == [name]


@pytest.mark.parametrize(
    ("text", "given"),
    [
        ("Proofread the menu that the chef pastes in.", "menu"),
        (CHOICE, "port"),
        ("---\nname: berth\nargument-hint: <vessel>\n---\nBook a berth.", "vessel"),
        ("---\nname: berth\narguments: vessel\n---\nBook a berth for $vessel.", "vessel"),
    ],
)
def test_given_removes_only_the_gap_that_it_names(text, given):
    assert subjects(text, "input", given=("colour",))
    assert subjects(text, "input", given=(given,)) == []


def test_each_service_is_reported_once():
    text = (
        "1. List the berths through the Harbour MCP server.\n"
        "2. Fetch the heights through the Tide MCP server.\n"
        "3. Book one with `mcp__harbour__book`.\n"
    )
    assert subjects(text, "context") == ["the Harbour MCP server", "the Tide MCP server"]


def test_a_check_counts_only_before_the_use():
    use = "## Book\n\nBook a berth through the Harbour MCP server.\n\nNote its number.\n\n"
    check = "## Test\n\nVerify that the Harbour MCP server is connected.\n\n"
    assert subjects(check + use, "context") == []
    assert subjects(use + check, "context") == ["the Harbour MCP server"]


@pytest.mark.parametrize("command", ["cp notes.md ~", "rm -rf ~", "test -d $HOME", "ls ~", "cd /"])
def test_a_bare_home_or_root_folder_is_on_every_machine(command):
    assert subjects(f"## Steps\n\n1. Run `make`.\n2. Run `{command}`.", "context") == []
