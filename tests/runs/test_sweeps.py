import json

import pytest

from asymmetry import InputError


@pytest.fixture
def settings(tmp_path):
    rules = {
        "allow": ["Bash(docker ps:*)"],
        "ask": ["Bash(gh api *)"],
        "deny": ["Bash(git log -p:*)", "Read(./private/**)"],
    }
    path = tmp_path / "settings.json"
    path.write_text(json.dumps({"permissions": rules}))
    return [str(path)]


@pytest.mark.parametrize(
    ("command", "rules"),
    [
        ("gh pr view 12 --json title | head -5", ["Bash(gh pr view 12 --json title)"]),
        ("git log --oneline && echo ok; npm ls 2>&1", ["Bash(git log --oneline)", "Bash(npm ls)"]),
        ("sed -n '1,20p' app.py", ["Bash(sed -n '1,20p' app.py)"]),
    ],
)
def test_read_only_commands_get_exact_rules(session, settings, command, rules):
    session.denied(command)
    session.denied(command)
    assert [i.rules for i in session.audit(settings_files=settings).permissions.proposed] == [rules]


@pytest.mark.parametrize(
    ("command", "reason"),
    [
        ("git log -p main", "deny rule `Bash(git log -p:*)`"),
        ("gh api user", "ask rule"),
        ("cat /repo/private/plan.txt", "deny rule `Read(./private/**)`"),
        ("docker ps -a", "already covers"),
        ("cat .env", "secrets"),
        ("ls *.py", "`*`"),
        ("cat $FILE", "variable"),
        ("ls > out.txt", "writes to a file"),
        ("ls 'open", "parsed"),
        *[
            (command, "read-only")
            for command in (
                "git push",
                "ls && rm -r build",
                "ls $(rm x)",
                "ls | xargs rm",
                "sudo ls",
                "./ls",
                "find . -delete",
                "find . -fprint out",
                "sed -ni p x",
                "sed -n 'w out' x",
                "sort -uo x x",
                "git diff --output=x",
                "git branch -u origin/x",
                "PAGER=./run git log",
            )
        ],
    ],
)
def test_the_rest_are_skipped_with_why(session, settings, command, reason):
    session.denied(command)
    sweep = session.audit(settings_files=settings).permissions
    assert sweep.proposed == []
    assert reason in sweep.skipped[0].reason


@pytest.mark.parametrize("text", ["{", "[]", '{"permissions": {"deny": "Bash"}}'])
def test_bad_settings_are_refused(session, write, text):
    with pytest.raises(InputError):
        session.audit(settings_files=[write(text)])


def statuses(session, project):
    sweep = session.audit(project=str(project)).project_docs
    return {document.name: document.status for document in sweep.documents}, sweep


def test_documents_after_files_were_added_moved_and_removed(session, tmp_path):
    (tmp_path / "CLAUDE.md").write_text("Start in old.py.")
    (tmp_path / "ARCHITECTURE.md").write_text("Two layers.")
    session.call("Write", {"file_path": "/repo/src/new.py"}, toolUseResult={"type": "create"})
    session.call("Write", {"file_path": "/repo/scratch.py"}, toolUseResult={"type": "create"})
    session.call("Write", {"file_path": "/elsewhere/plan.md"}, toolUseResult={"type": "create"})
    session.bash("rm scratch.py; cd src && git mv old.py core.py && rm -f junk.py")
    session.bash("rm kept.py", "rm: kept.py: Permission denied", 1)
    session.edit("/repo/ARCHITECTURE.md")
    found, sweep = statuses(session, tmp_path)
    assert found == {
        "TASKS.md": "absent",
        "CLAUDE.md": "possibly-stale",
        "ARCHITECTURE.md": "edited",
    }
    assert sweep.added == ["src/new.py"]
    assert sweep.moved == ["src/old.py -> src/core.py"]
    assert sweep.removed == ["src/junk.py"]
    assert "src/old.py" in sweep.documents[1].reasons[0]


def test_edits_alone_leave_documents_as_they_are(session, tmp_path):
    for name in ("TASKS.md", "CLAUDE.md", "ARCHITECTURE.md"):
        (tmp_path / name).write_text("- [ ] Mend app.py")
    session.edit()
    assert set(statuses(session, tmp_path)[0].values()) == {"no-change"}
