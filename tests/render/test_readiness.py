import pytest

from asymmetry.judge.copies import group_copies
from asymmetry.judge.readiness import assess


def names(skills):
    return [skill.name for skill in skills]


def test_standings_count_each_skill_once_and_reference_apart(make):
    readiness = assess(make.repository())
    assert {standing: names(skills) for standing, skills in readiness.standings.items()} == {
        "ready": ["audit"],
        "flagged": ["triage"],
        "risky": ["digest"],
        "blocked": ["notes", "ship"],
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
    groups = group_copies([make.skill("review", path=path, content_hash="2"), original])
    assert groups[-1].original is original
    assert [copy.relation for copy in groups[-1].copies] == ([relation] if relation else [])


def test_groups_join_through_content_and_description(make):
    (group,) = group_copies(
        [
            make.skill("a", path="x/a/SKILL.md", content_hash="1", description="Reviews."),
            make.skill(
                "a", "ready", path="yy/a/SKILL.md", content_hash="2", description="Reviews."
            ),
            make.skill("b", path="zzz/b/SKILL.md", content_hash="1"),
            make.skill("a", "unknown", path="x/ko/a/SKILL.md", content_hash="3"),
        ]
    )
    assert [copy.relation for copy in group.copies] == ["version", "copy", "translation"]
    assert [copy.skill.path for copy in group.disagreeing] == ["yy/a/SKILL.md"]
