import pytest

from asymmetry import analyze
from asymmetry.judge.readiness import assess
from asymmetry.render.text import render_text


def names(skills):
    return [skill.name for skill in skills]


def test_standings_count_each_skill_once_and_reference_apart(make):
    readiness = assess(make.repository())
    assert {standing: names(skills) for standing, skills in readiness.standings.items()} == {
        "ready": ["audit"],
        "inputs": [],
        "flagged": ["triage"],
        "risky": ["digest"],
        "blocked": ["ship", "notes"],
        "unknown": ["foreign"],
        "reference": ["style"],
    }
    assert (readiness.files, readiness.runnable, readiness.schedulable) == (8, 6, 2)
    assert readiness.scores == [0, 0, 1, 1, 0, 0, 1, 0, 0, 1, 1]


def test_categories_count_a_shared_finding_once(make):
    shared = [make.finding("common.md")]
    report = make.report(make.skill("a", findings=shared), make.skill("b", findings=shared))
    interactive = assess(report).categories[0]
    assert interactive.severities == {"critical": 1}
    assert interactive.commonest_rule == "interactive/ask"


def test_one_fix_from_ready(make):
    one, info = make.finding(), make.finding(severity="info")
    report = make.report(
        make.skill("one", findings=[one, info]),
        make.skill("two", findings=[one, make.finding(line=9)]),
        make.skill("caller", findings=[make.finding(via=["two"])]),
        make.skill("unread", "unknown", [one]),
        make.skill("reference", "risky", [one], reference_only=True),
        make.skill("done", "ready", [info]),
    )
    assert [(fix.skill.name, fix.finding) for fix in assess(report).one_fix] == [("one", one)]


def test_the_blocker_is_the_end_of_the_chain_and_not_its_namesake(make):
    def caller(name, via, calls, always):
        return make.skill(name, findings=[make.finding(via=via, always=always)], calls=calls)

    report = make.report(
        make.skill("ask", path="other/ask/SKILL.md"),
        make.skill("ask"),
        caller("middle", ["ask"], ["ask/SKILL.md"], True),
        caller("top", ["middle", "ask"], ["middle/SKILL.md"], False),
        caller("lone", ["elsewhere"], ["not/reported/SKILL.md"], True),
    )
    first, second = assess(report).blockers
    assert first.skill.path == "ask/SKILL.md"
    assert (names(first.blocks), names(first.endangers)) == (["middle"], ["top"])
    assert (second.name, second.skill, names(second.blocks)) == ("elsewhere", None, ["lone"])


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
def test_grouping_by_path(make, path, relation):
    original = make.skill("review", path="skills/review/SKILL.md", content_hash="1")
    other = make.skill("review", path=path, content_hash="2")
    (group,) = [g for g in assess(make.report(other, original)).groups if g.original == original]
    assert [copy.relation for copy in group.copies] == ([relation] if relation else [])


def test_groups_join_through_content_and_description(make):
    (group,) = assess(
        make.report(
            make.skill("a", path="x/a/SKILL.md", content_hash="1", description="Reviews."),
            make.skill(
                "a", "ready", path="yy/a/SKILL.md", content_hash="2", description="Reviews."
            ),
            make.skill("b", path="zzz/b/SKILL.md", content_hash="1"),
            make.skill("a", "unknown", path="x/ko/a/SKILL.md", content_hash="3"),
        )
    ).groups
    assert [copy.relation for copy in group.copies] == ["version", "copy", "translation"]
    assert [copy.skill.path for copy in group.disagreeing] == ["yy/a/SKILL.md"]


@pytest.mark.parametrize("format", ["text", "markdown", "html"])
def test_a_ready_skill_says_what_it_needs_and_does(workspace, format):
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
    assert names(assess(analyze()).standings["ready"]) == ["plain"]

    workspace.skill(
        "close",
        "If `$ARGUMENTS` is empty, stop with the error `NO_ISSUE`.",
        "Run `gh issue comment $ARGUMENTS --body done`.",
        fields="argument-hint: <issue>\n",
    )
    out = workspace.run("report", "--format", format).out
    for text in (
        "Ready with inputs",
        "1 of them only with inputs",
        "Logins",
        "GitHub CLI",
        "Posts",
    ):
        assert text in out


def test_skills_with_the_fewest_fixes_left_come_first(make):
    def needing(name, fixes, **fields):
        return make.skill(name, findings=[make.finding(name, n) for n in range(fixes)], **fields)

    caller = make.skill("caller", findings=[make.finding(via=["a"])], calls=["a/SKILL.md"])
    readiness = assess(make.report(needing("a", 3), needing("b", 1), needing("c", 2), caller))
    assert names(readiness.standings["blocked"]) == ["b", "c", "a", "caller"]
    assert readiness.fixes_left["caller/SKILL.md"] == 3


def test_fix_first_ranks_causes_by_the_skills_that_they_hold_back(make):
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
    causes = [(c.kind, len(c.holds_back), c.frees) for c in assess(report).causes]
    assert causes == [("shared", 4, 3), ("rule", 2, 1), ("callee", 1, 1)]
    assert "1. The shared line `common.md:5` holds back 4 skills" in render_text(
        report, color=False
    )
