import re

import pytest
from markdown_it import MarkdownIt

from asymmetry.model import Mode, Problem

MARKDOWN = MarkdownIt("commonmark").enable("table")


@pytest.fixture
def render(on_report):
    return lambda report, format: on_report(report, "report", "--format", format).out


every_format = pytest.mark.parametrize("format", ["text", "markdown", "html"])


def test_one_skill_keeps_its_headings_in_order(render, make):
    lines = render(make.report(make.full()), "text").splitlines()
    headings = [
        "FAILURE ASYMMETRY REPORT",
        "Skill: a",
        "Agent-Readiness Score: 2/10",
        "  -8  a question on every run",
        "HUMAN INVOCATION PROFILE",
        "AGENT INVOCATION PROFILE",
        "CRITICAL (will break):",
        "WARNING (may produce wrong output):",
        "INFO (minor quality loss):",
        "RECOMMENDED FIXES:",
    ]
    assert [line for line in lines if line in headings] == headings


@pytest.mark.parametrize("format", ["text", "markdown"])
def test_each_critical_and_warning_has_a_numbered_fix(make, render, format):
    fixes = render(make.report(make.full()), format).lower().split("recommended fixes")[1]
    assert re.findall(r"(?m)^ *(\d\. .*)", fixes) == [
        "1. default to `main`. (line 5)",
        "2. say so. (line 2)",
    ]


@every_format
def test_one_skill_shows_every_part(make, render, format):
    shown = render(make.report(make.full()), format)
    for part in (
        "question on every run",
        "the branch",
        "an unreadable file",
        "not parseable",
        "the question",
        "Publish",
        "Ask the user which branch.",
        "guard",
        "on purpose",
        "the frontmatter is not YAML",
    ):
        assert part.lower() in shown.lower()


@every_format
@pytest.mark.parametrize("others", [0, 1])
def test_a_verdict_that_depends_on_a_mode_names_the_flag(make, render, format, others):
    flagged = make.skill("a", "ready", mode=Mode(flag="mode:auto", verdict_without="blocked"))
    shown = render(make.report(flagged, *[make.skill("b")] * others), format)
    assert re.search(r"[Rr]eady with \S*mode:auto\S*, blocked without", shown)


@every_format
@pytest.mark.parametrize("skills", [0, 1, 2])
def test_errors_are_never_left_out(make, on_report, format, skills):
    problem = Problem(path="x/SKILL.md", message="is a binary file")
    report = make.report(*[make.skill(name) for name in "ab"[:skills]], errors=[problem])
    result = on_report(report, "report", "--format", format)
    assert "is a binary file" in result.err
    assert "is a binary file" in result.out if skills else result.out == ""


@every_format
def test_the_readiness_report(make, render, format):
    shown = render(make.repository(), format)
    assert "2 of 6 skills can run unattended" in shown
    assert "8 files hold 7 distinct skills" in " ".join(shown.split())
    blockers = shown.lower().split("skills that block others")[1].split("all skills")[0]
    assert "notes" in blockers
    assert "ship" in blockers


@pytest.mark.parametrize("skills", [1, 3])
def test_hostile_text_is_inert_in_a_terminal(render, make, skills):
    shown = render(make.hostile(skills), "text")
    assert "@octocat" in shown
    assert not re.search(r"[\x1b\u202e]|##\[|^\s*::", shown, re.MULTILINE)


@pytest.mark.parametrize("skills", [1, 3])
def test_hostile_text_is_inert_in_markdown(render, make, skills):
    html = MARKDOWN.render(render(make.hostile(skills), "markdown"))
    assert "octocat" in html
    assert not re.search(r"<(a|img|script|/noscript)\b|[\x1b\u202e]", html)
    assert "@octocat" not in re.sub(r"(?s)<code.*?</code>", "", html)


def test_markdown_of_many_skills_fits_a_comment(render, make):
    skills = [make.full(f"技能-{n}") for n in range(1500)]
    shown = render(make.report(*skills, make.skill("the-ready-one", "ready")), "markdown")
    assert len(shown.encode()) < 65_536
    assert "the-ready-one" in shown
    assert shown.count("<details>") == shown.count("</details>")
    listed = len(re.findall(r"(?m)^\| `技能", shown))
    assert f"{1500 - listed:,} more not shown" in shown


def test_markdown_of_one_huge_skill_fits_a_comment(render, make):
    findings = [make.finding(line=n, text="x" * 9000, message="y" * 9000) for n in range(1, 400)]
    shown = render(make.report(make.skill(findings=findings)), "markdown")
    assert len(shown.encode()) < 65_536
    assert "### Recommended fixes\n\n1. Default" in shown
