import json
from types import SimpleNamespace

import pytest

FRONTMATTER = "---\nname: ship\ndescription: Ships a release.\n---\n"
BODY = """# Ship

1. Ask the user which environment to deploy to.
2. Look at `git log`, then list the builds:

```bash
gh api repos/{owner}/{repo}/builds | jq '
  map({id: .id // .number})'
scripts/upload.sh <tag> --fast
```
"""
JQ = "gh api repos/a/b/builds | jq '\n  map({id: .id // .number})'"
JQ_ERROR = "jq: error: syntax error, unexpected //\n  map({id: .id // .number})"


@pytest.fixture
def audit_with_skill(workspace):
    """Audits a session, and is given the skill's own file too."""
    workspace.write("ship/SKILL.md", FRONTMATTER + BODY)

    def run(session):
        result = workspace.run("audit", session.path, "--skill", "ship", "--format", "json")
        return json.loads(result.out, object_hook=lambda fields: SimpleNamespace(**fields))

    return run


def test_a_command_that_failed_and_then_worked_keeps_both_forms(session, audit_with_skill):
    session.skill("tools:ship", BODY)
    session.bash(JQ, JQ_ERROR, 3)
    mended = JQ.replace(".id // .number", "(.id // .number)")
    session.bash(mended, "[]")
    (failure,) = session.failures
    assert [(w.failed, w.worked) for w in failure.workarounds] == [(JQ, mended)]
    assert (failure.systemic, failure.remedy.kind) == (True, "skill-edit")
    tie = failure.skill
    assert (tie.line, tie.path, tie.has_frontmatter, tie.predicted) == (8, None, False, False)
    tie = audit_with_skill(session).failures[0].skill
    assert (tie.line, tie.has_frontmatter) == (12, True)


@pytest.mark.parametrize(
    ("command", "line"),
    [
        ("cd app && bash /skills/ship/scripts/upload.sh v2 --fast", 9),
        ("gh api repos/a/b/builds", 7),
        ("scripts/upload.sh v2 --slow", 9),
        ("gh pr list", None),
        ("git push", None),
    ],
)
def test_commands_are_tied_through_placeholders(session, command, line):
    session.skill("ship", BODY)
    session.bash(command, "error: boom", 2)
    assert session.failures[0].skill.line == line


def test_a_failure_before_the_load_is_not_the_skills(session):
    session.bash("scripts/upload.sh v2 --fast", "error: boom", 2)
    session.skill("ship", BODY)
    assert session.failures[0].skill is None


def test_a_given_skill_is_matched_by_text_where_no_load_is_recorded(session, audit_with_skill):
    session.bash("scripts/upload.sh v2 --fast", "error: boom", 2)
    audit = audit_with_skill(session)
    assert audit.failures[0].skill.line == 13
    assert "no load of `ship`" in audit.runs[0].notes[0]


def test_check_predicts_an_unanswered_question(new_session, audit_with_skill):
    session = new_session(entrypoint="sdk-cli")
    session.skill("ship", BODY)
    session.agent("Which environment should I deploy to?")
    (failure,) = audit_with_skill(session).failures
    assert (failure.skill.line, failure.skill.predicted, failure.systemic) == (7, True, True)
    assert failure.skill.findings[0].rule.startswith("interactive/")


@pytest.mark.parametrize(
    ("verdict", "then", "status"),
    [
        ("No issues found.", "red", "missed"),
        ("No issues found.", "edit, red", "ran"),
        ("I found 2 bugs that must be fixed.", "push", "ignored"),
        ("I found 2 bugs that must be fixed.", "edit, push", "ran"),
        ("I found a bug in the parser.", "dismiss", "false-alarm"),
    ],
)
def test_how_a_review_skill_did(session, verdict, then, status):
    session.skill("code-review", "Review the diff.")
    session.agent(verdict)
    actions = {
        "red": lambda: session.bash("pytest", "1 failed", 1),
        "edit": session.edit,
        "push": lambda: session.bash("git push"),
        "dismiss": lambda: session.user("That one is a false positive."),
    }
    for action in then.split(", "):
        actions[action]()
    assert [review.status for review in session.audit().reviews] == [status]


def test_a_review_skill_that_never_ran(session):
    error = "<tool_use_error>Unknown skill: code-review</tool_use_error>"
    session.call("Skill", {"skill": "code-review"}, error, True)
    audit = session.audit()
    assert [review.status for review in audit.reviews] == ["never-ran"]
    assert [(f.kind, f.cause_id) for f in audit.failures] == [("skill-not-loaded", "skill-unknown")]
