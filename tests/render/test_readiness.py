import re

import pytest
from bs4 import BeautifulSoup

from asymmetry import analyze


@pytest.fixture
def part(on_report):
    """The lines under one heading of the text report, with single spaces."""

    def read(report, heading):
        block = on_report(report, "report").out.split(f"{heading}\n")[1].partition("\n\n")[0]
        return [" ".join(line.split()) for line in block.splitlines()]

    return read


def test_standings_count_each_skill_once_and_reference_apart(readiness, make):
    shown = readiness(make.repository())
    assert shown.standings == {
        "Ready": ["audit"],
        "Ready with a flag": ["triage"],
        "Risky": ["digest"],
        "Blocked": ["ship", "notes"],
        "Unknown": ["foreign"],
        "Reference": ["style"],
    }
    assert "2 of 6 skills can run" in shown.summary and "8 files hold" in shown.summary
    assert shown.tables["Score"] == [["Skills", *"··11··1··11"]]


def test_categories_count_a_shared_finding_once(readiness, make):
    shared = [make.finding("common.md")]
    report = make.report(make.skill("a", findings=shared), make.skill("b", findings=shared))
    interactive = readiness(report).tables["Findings by category"][0]
    assert interactive == ["Interactive dependencies", "1", "0", "0", "interactive/ask"]


def test_one_fix_from_ready(readiness, make):
    one, info = make.finding(), make.finding(line=7, severity="info")
    report = make.report(
        make.skill("one", findings=[one, info]),
        make.skill("two", findings=[one, make.finding(line=9)]),
        make.skill("caller", findings=[make.finding(via=["two"])]),
        make.skill("unread", "unknown", [one]),
        make.skill("reference", "risky", [one], reference_only=True),
        make.skill("done", "ready", [info]),
    )
    assert readiness(report).tables["One fix from ready"] == [
        ["one", "a/SKILL.md:5", "Default to main."]
    ]


def test_the_blocker_is_the_end_of_the_chain_and_not_its_namesake(readiness, make, on_report):
    def caller(name, via, calls, always):
        return make.skill(name, findings=[make.finding(via=via, always=always)], calls=calls)

    report = make.report(
        make.skill("ask", path="other/ask/SKILL.md"),
        make.skill("ask"),
        caller("middle", ["ask"], ["ask/SKILL.md"], True),
        caller("top", ["middle", "ask"], ["middle/SKILL.md"], False),
        caller("lone", ["elsewhere"], ["not/reported/SKILL.md"], True),
    )
    assert readiness(report).tables["Skills that block others"] == [
        ["ask", "middle", "top"],
        ["elsewhere", "lone", ""],
    ]
    page = BeautifulSoup(on_report(report, "report", "--format", "html").out, "html.parser")
    blockers = page.find(string="Skills that block others ").find_next("ul")
    assert [link["href"] for link in blockers("a")] == [
        f"#skill:{path}" for path in ("ask", "middle", "top", "lone")
    ]


@pytest.mark.parametrize(
    ("path", "relation"),
    [
        ("docs/zh-CN/skills/review/SKILL.md", "translation"),
        ("i18n/it/review/SKILL.md", "translation"),
        ("skills/review-ja/SKILL.md", "translation"),
        ("skills/review/SKILL.es.md", "translation"),
        (".agents/skills/review/SKILL.md", "version"),
        ("plugins/other/skills/review/SKILL.md", None),
        ("skills/go/review/SKILL.md", None),
        ("skills/it/review/SKILL.md", None),
        ("skills/review-ui/SKILL.md", None),
        ("skills/review-de-duplicate/SKILL.md", None),
    ],
)
def test_grouping_by_path(readiness, make, path, relation):
    original = make.skill("review", path="skills/review/SKILL.md", content_hash="1")
    other = make.skill("review", path=path, content_hash="2")
    rows = readiness(make.report(other, original)).tables["Blocked"]
    notes = {file: note for _, _, file, note in rows}
    assert notes == (
        {original.path: f"1 {relation}"} if relation else {original.path: "", path: ""}
    )


def test_groups_join_through_content_and_description(part, make):
    report = make.report(
        make.skill("a", path="x/a/SKILL.md", content_hash="1", description="Reviews."),
        make.skill("a", "ready", path="yy/a/SKILL.md", content_hash="2", description="Reviews."),
        make.skill("b", path="zzz/b/SKILL.md", content_hash="1"),
        make.skill("a", "unknown", path="x/ko/a/SKILL.md", content_hash="3"),
    )
    assert part(report, "ALL SKILLS") == [
        "blocked 2/10 a x/a/SKILL.md",
        "1 copy, 1 translation, 1 version; 1 with another verdict",
        "yy/a/SKILL.md: ready",
    ]


@pytest.mark.parametrize("format", ["text", "markdown", "html"])
def test_a_ready_skill_says_what_it_needs_and_does(readiness, workspace, format):
    workspace.skill(
        "close",
        "If `$ARGUMENTS` is empty, stop with the error `NO_ISSUE`.",
        "Run `gh issue comment $ARGUMENTS --body done`.",
        "Run `git push origin main`.",
        "Run `ruby ${CLAUDE_SKILL_DIR}/scripts/tidy.rb`.",
        fields="argument-hint: <issue>\n",
    )
    workspace.write("skills/close/scripts/tidy.rb", "puts 1\n")
    workspace.skill("plain")
    footprint = analyze("skills/close").skills[0].footprint
    assert [effect.kind for effect in footprint.effects] == ["pushes", "posts"]
    assert "tidy.rb" in footprint.not_read[0].text
    assert readiness(analyze("skills")).standings["Ready"] == ["plain"]

    workspace.skill(
        "close",
        "If `$ARGUMENTS` is empty, stop with the error `NO_ISSUE`.",
        "Run `gh issue comment $ARGUMENTS --body done`.",
        fields="argument-hint: <issue>\n",
    )
    out = workspace.run("report", "skills", "--format", format).out
    for text in (
        "Ready with inputs",
        "1 of them only with inputs",
        "Logins",
        "GitHub CLI",
        "Posts",
    ):
        assert text in out


def test_skills_with_the_fewest_fixes_left_come_first(part, make):
    def needing(name, fixes, **fields):
        return make.skill(name, findings=[make.finding(name, n) for n in range(fixes)], **fields)

    caller = make.skill("caller", findings=[make.finding(via=["a"])], calls=["a/SKILL.md"])
    report = make.report(needing("a", 3), needing("b", 1), needing("c", 2), caller)
    assert part(report, "ALL SKILLS") == [
        "blocked 2/10 b b/SKILL.md (one fix)",
        "blocked 2/10 c c/SKILL.md (2 fixes left)",
        "blocked 2/10 a a/SKILL.md (3 fixes left)",
        "blocked 2/10 caller caller/SKILL.md (3 fixes left)",
    ]


def test_fix_first_ranks_causes_by_the_skills_that_they_hold_back(part, make):
    def own(name):
        return make.finding(name, rule="silent/guess", category="silent", severity="warning")

    shared = make.finding("common.md")
    report = make.report(
        *(make.skill(f"s{n}", findings=[shared]) for n in range(3)),
        make.skill("both", findings=[shared, own("both"), own("both/page.md")]),
        make.skill("guess", "risky", [own("guess")]),
        make.skill("caller", findings=[make.finding("caller", via=["s0"])]),
        make.skill("unread", "unknown", [own("unread")]),
    )
    assert [line for line in part(report, "FIX FIRST") if re.match(r"\d\. ", line)] == [
        "1. The shared line `common.md:5` holds back 4 skills, 3 with nothing else to fix",
        "2. `silent/guess` holds back 2 skills, 1 with nothing else to fix",
        "3. The called skill `s0` holds back 1 skill, 1 with nothing else to fix",
    ]
