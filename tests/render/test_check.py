import re

import pytest
from rich.cells import cell_len

from asymmetry.model import Entry, Mode, Problem, Related, Suppressed

WIDTH = 100


@pytest.fixture
def check(on_report):
    def run(report, concise=False, show_info=False, color=False):
        options = ["--format=concise"] * concise + ["--show-info"] * show_info
        return on_report(report, "check", *options, color=color).out

    return run


def test_a_finding_in_full(check, make):
    guard = Related(
        path="a/modes.md", line=3, end_line=3, excerpt=["In CI, skip step 1."], note="not covered"
    )
    found = make.finding(
        line=12, column=9, end_column=13, condition="if it is unclear", via=["b"], related=[guard]
    )
    assert check(make.report(make.skill(findings=[found]))) == (
        "critical[interactive/ask]: Asks which branch.\n"
        "  --> a/SKILL.md:12:9\n"
        "   |\n"
        "12 | Ask the user which branch.\n"
        "   |         ^^^^\n"
        "   |\n"
        "  ::: a/modes.md:3:1\n"
        "   |\n"
        " 3 | In CI, skip step 1.\n"
        "   | ------------------- not covered\n"
        "   |\n"
        '   = when: only on the path "if it is unclear"\n'
        "   = via: a -> b\n"
        "   = fix: Default to `main`.\n"
        "\n"
        "a/SKILL.md: blocked, 2/10\n"
        "\n"
        "Checked 1 skill: 1 blocked. Found 1 critical.\n"
    )


@pytest.mark.parametrize(
    "before", ["", "\t\t", "日本語 ", "e\u0301 ", "\x1b[31m", "🚀 ", "x" * 5000, "語" * 900, "##["]
)
@pytest.mark.parametrize("after", ["", "y" * 5000])
def test_the_marks_stand_under_the_span(check, make, before, after):
    start = len(before) + 1
    found = make.finding(text=f"{before}SPAN{after}", column=start, end_column=start + 4)
    source, marks = check(make.report(make.skill(findings=[found]))).splitlines()[3:5]
    assert cell_len(source[: source.index("SPAN")]) == marks.index("^")
    assert marks.count("^") == 4
    assert cell_len(source) <= WIDTH


@pytest.mark.parametrize("character", ["漢", "⚠️", "👩‍💻", "e\u0301"])
def test_a_line_is_cut_by_the_cells_that_it_fills(check, make, character):
    found = make.finding(text=f"SPAN {character * 150}", column=1, end_column=5)
    source = check(make.report(make.skill(findings=[found]))).splitlines()[3]
    assert WIDTH - 4 <= cell_len(source) <= WIDTH


def test_a_wide_character_takes_two_marks(check, make):
    found = make.finding(text="a確認b", column=2, end_column=4)
    assert "  |  ^^^^\n" in check(make.report(make.skill(findings=[found])))


@pytest.mark.parametrize("words", ["and so on " * 20, "確認" * 50])
def test_a_span_longer_than_a_row_runs_on(check, make, words):
    text = f"First. If {words}ask. Then go."
    found = make.finding(text=text, column=8, end_column=len(text) - 8)
    rows = check(make.report(make.skill(findings=[found]))).splitlines()[3:9]
    assert rows[0].startswith("5 | First. If ")
    assert rows[4].startswith("  | ")
    assert rows[4].endswith("ask. Then go.")
    assert len(rows[5]) == cell_len(rows[4].removesuffix(" Then go."))
    assert max(map(cell_len, rows)) <= WIDTH


def test_a_span_of_any_length_takes_a_few_rows(check, make):
    found = make.finding(text="word " * 10_000)
    assert check(make.report(make.skill(findings=[found]))).count("word") < 100


def test_a_span_over_many_lines_is_cut_short(check, make):
    lines = ["So ask:", "", *["  - a question"] * 6]
    found = make.finding(line=8, end_line=30, column=4, excerpt=lines)
    assert check(make.report(make.skill(findings=[found]))).splitlines()[3:8] == [
        " 8 | So ask:",
        "   |    ^^^^",
        " 9 |",
        "10 |   - a question",
        "   |   ^^^^^^^^^^^^",
    ]
    assert "... to line 30" in check(make.report(make.skill(findings=[found])))


def test_a_shared_finding_is_printed_and_counted_once(check, make):
    shared = make.finding("common.md")
    report = make.report(make.skill("a", findings=[shared]), make.skill("b", findings=[shared]))
    assert check(report).count("critical[") == 1
    assert "= shared by: a, b" in check(report)
    assert check(report, concise=True).splitlines() == [
        "common.md:5:1: critical[interactive/ask] Asks which branch. (shared by 2 skills)",
        "Checked 2 skills: 2 blocked. Found 1 critical.",
    ]


def test_a_shared_finding_is_new_until_every_skill_has_it_baselined(check, make):
    known = make.skill("a", findings=[make.finding("common.md", baselined=True)])
    new = make.skill("b", findings=[make.finding("common.md")])
    assert check(make.report(known, new)).count("critical[") == 1


def test_the_summary_counts_what_is_not_printed(check, make):
    skill = make.skill(
        findings=[make.finding(line=1, baselined=True), make.finding(line=2, severity="info")],
        suppressed=[Suppressed(finding=make.finding(line=3), reason="on purpose")],
    )
    problem = Problem(path="x", message="y")
    report = make.report(skill, errors=[problem], skipped=[problem, problem])
    assert check(report) == (
        "Checked 1 skill: 1 blocked. 1 info hidden (--show-info), 1 suppressed, 1 baselined, "
        "2 files skipped, 1 error.\n"
    )
    shown = check(report, show_info=True)
    assert "info[interactive/ask]" in shown
    assert "hidden" not in shown


@pytest.mark.parametrize("concise", [False, True])
def test_modes_notes_and_unread_skills_are_named(check, make, concise):
    flagged = make.skill("a", "ready", mode=Mode(flag="--ci", verdict_without="blocked"))
    unread = make.skill("b", "unknown", notes=[Entry(text="no name", path="b/SKILL.md", line=1)])
    assert list(filter(None, check(make.report(flagged, unread), concise).splitlines())) == [
        "a/SKILL.md: ready with `--ci`, blocked without, 10/10",
        "b/SKILL.md:1: note: no name",
        "b/SKILL.md: unknown, not scored",
        "Checked 2 skills: 1 ready (1 only with `--ci`), 1 unknown.",
    ]


def test_colour_adds_nothing_but_codes(check, make):
    coloured = check(make.repository(), color=True)
    assert "\x1b[" in coloured
    assert re.sub(r"\x1b\[[\d;]+m", "", coloured) == check(make.repository())


@pytest.mark.parametrize("concise", [False, True])
def test_hostile_text_is_inert(check, make, concise):
    text = check(make.hostile(2), concise, show_info=True)
    assert "@octocat" in text
    assert not re.search(r"[\x1b\u202e]|##\[|^\s*::[^:]", text, re.MULTILINE)
