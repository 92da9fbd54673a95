import json
import zipfile
from pathlib import Path

import jsonschema
import pytest

ROOT = Path(__file__).parents[2]
PUSH = "Run `git push --force origin main`."
FOREIGN = "ファイルを数えて、その数を表示してください。必要な場合は担当者に確認してください。" * 9


def changes(workspace, *arguments):
    run = workspace.run("diff", *(arguments or ["HEAD"]), "--format", "json")
    return {skill["name"]: skill for skill in json.loads(run.out)["skills"]}


def verdicts(workspace, *arguments):
    found = changes(workspace, *arguments)
    return {name: (s["verdict_before"], s["verdict_after"]) for name, s in found.items()}


def texts(skill, part):
    return [item["text"] for item in skill["footprint_new"][part]]


@pytest.fixture
def pull_request(workspace):
    """One change that blocks a skill, fixes another and adds a push."""
    workspace.skill("changelog", "List the merged branches.")
    workspace.skill("deploy", workspace.QUESTION)
    workspace.skill("sync-docs", "List the pages.")
    workspace.skill("untouched", workspace.QUESTION)
    workspace.commit()
    workspace.git("checkout", "-b", "topic")
    workspace.skill("changelog", "List the merged branches.", "Ask the user for the version.")
    workspace.skill("deploy", "Deploy the `main` branch.")
    workspace.skill("sync-docs", "List the pages.", PUSH)
    workspace.commit()
    return workspace


def test_the_comment_in_the_docs_is_what_the_command_writes(pull_request):
    run = pull_request.run("diff", "main", "--format", "markdown")
    quoted = "".join(f"> {line}".rstrip() + "\n" for line in run.out.splitlines())
    assert run.code == 1 and "git push --force" in quoted
    assert quoted in (ROOT / "docs/diff.md").read_text("utf-8")


def test_json_and_text_tell_the_same(pull_request):
    run = pull_request.run("diff", "main", "--also", "json=out.json")
    assert "changelog: ready → blocked" in run.out and "deploy: blocked → ready" in run.out
    assert "Now pushes: `git push --force origin main` (line 10)" in run.out
    document = json.loads(Path("out.json").read_text("utf-8"))
    jsonschema.validate(
        document, json.loads((ROOT / "reports/schemas/diff.schema.json").read_text())
    )
    changelog, deploy, sync = document["skills"]
    assert [f["rule"] for f in changelog["findings_new"]] == ["interactive/ask"]
    assert [f["rule"] for f in deploy["findings_fixed"]] == ["interactive/ask"]
    assert texts(sync, "effects") == ["`git push --force origin main`"]
    assert [skill["fails"] for skill in document["skills"]] == [True, False, False]


def test_it_changes_nothing_in_the_repository(pull_request):
    def state():
        files = [path for path in pull_request.root.rglob("*") if path.is_file()]
        return {path: (path.read_bytes(), path.stat().st_mtime_ns) for path in files}

    pull_request.skill("draft")
    before = state()
    assert "draft" in changes(pull_request, "main")
    assert state() == before and Path.cwd() == pull_request.root


def test_targets_and_the_working_directory_limit_the_skills(pull_request, monkeypatch):
    assert pull_request.run("diff", "main", "skills/deploy", "skills/sync-docs").code == 0
    monkeypatch.chdir("skills/deploy")
    assert verdicts(pull_request, "main") == {"deploy": ("blocked", "ready")}
    absolute = pull_request.root / "skills/changelog/SKILL.md"
    assert verdicts(pull_request, "main", absolute) == {"changelog": ("ready", "blocked")}
    monkeypatch.chdir(pull_request.root.parent)
    assert len(verdicts(pull_request, "main", "project")) == 3


def test_added_removed_and_moved_skills(workspace):
    workspace.skill("gone", workspace.QUESTION)
    workspace.skill("moved", workspace.QUESTION)
    workspace.commit()
    workspace.git("rm", "-r", "skills/gone")
    workspace.git("mv", "skills/moved", "moved")
    workspace.skill("new")
    assert verdicts(workspace) == {
        "new": (None, "ready"),
        "gone": ("blocked", None),
        "moved": ("blocked", "blocked"),
    }
    assert verdicts(workspace, "HEAD", "skills/gone") == {"gone": ("blocked", None)}
    assert workspace.run("diff", "HEAD").code == 0
    workspace.skill("new", workspace.QUESTION)
    assert workspace.run("diff", "HEAD").code == 1


def test_a_change_reaches_callers_and_readers(workspace):
    workspace.skill("top", "Invoke the `middle` skill.")
    workspace.skill("middle", "Invoke the `reader` skill.")
    workspace.skill("reader", "Read `../../common/flow.md` and follow it.")
    workspace.skill("talker", "The flow.md of other projects is of no interest.")
    workspace.write("common/flow.md", "List the files.\n")
    workspace.commit()
    workspace.write("common/flow.md", f"{PUSH}\n")
    found = changes(workspace)
    assert list(found) == ["middle", "reader", "top"]
    assert found["top"]["footprint_new"]["effects"][0]["via"] == ["middle", "reader"]
    assert "1 new effect." in workspace.run("diff", "HEAD").out
    workspace.git("rm", "-rf", "skills/reader")
    assert verdicts(workspace)["top"] == ("ready", "blocked")


def test_new_inputs_logins_and_permissions(workspace):
    script = "Run `python ${CLAUDE_SKILL_DIR}/scripts/go.py`."
    workspace.skill("a", script)
    workspace.write("skills/a/scripts/go.py", "print(1)\n")
    workspace.commit()
    fields = "argument-hint: <issue>\nallowed-tools: WebFetch\n"
    workspace.skill("a", script, "Run `gh issue close $ARGUMENTS`.", fields=fields)
    skill = changes(workspace)["a"]
    (name,), (login,) = texts(skill, "inputs"), texts(skill, "logins")
    assert "issue" in name and "GitHub" in login
    assert texts(skill, "permissions") == ["`WebFetch`", "`Bash(gh issue close *)`"]


@pytest.mark.parametrize(
    ("before", "after", "code"),
    [
        (["Ask the user for a title."], ["List the files.", "Ask the user\nfor a title."], 0),
        (
            ["Ask the user for a title."],
            ["Ask the user for a title.", "Ask the user for a date."],
            1,
        ),
        ([], ["Run `npm test || true`."], 1),
        (
            [],
            ["Ask the user for a title. If `--headless` is passed, do not ask: use `New`."],
            1,
        ),
        ([], [FOREIGN], 1),
        ([], [PUSH], 0),
    ],
)
def test_it_fails_for_a_worse_verdict_or_a_new_critical_finding(workspace, before, after, code):
    workspace.skill("a", *before)
    workspace.commit()
    workspace.skill("a", *after)
    assert workspace.run("diff", "HEAD").code == code


def test_an_option_at_the_end_of_a_long_command_is_a_new_effect(workspace):
    push = "git push origin refs/heads/nightly-documentation:refs/heads/published-documentation"
    workspace.skill("a", f"Run `{push}`.")
    workspace.commit()
    workspace.skill("a", f"Run `{push} --force`.")
    assert texts(changes(workspace)["a"], "effects") == [f"`{push} --force`"]


def test_a_skill_for_a_person_fails_only_on_request(workspace):
    workspace.commit()
    workspace.skill("a", workspace.QUESTION, fields='metadata:\n  interactive: "true"\n')
    assert workspace.run("diff", "HEAD").code == 0
    assert workspace.run("diff", "HEAD", "--gate-interactive").code == 1


def test_a_suppressed_finding_is_not_called_fixed(workspace):
    workspace.skill("a", workspace.QUESTION)
    workspace.commit()
    workspace.skill("a", f"<!-- asymmetry-ignore interactive: attended -->\n{workspace.QUESTION}")
    out = workspace.run("diff", "HEAD").out
    assert "Suppressed:" in out and "Fixed:" not in out


@pytest.mark.parametrize("setting", ['ignore = ["interactive"]', 'exclude = ["skills/a"]'])
def test_what_a_setting_switches_off_is_not_called_fixed(workspace, setting):
    workspace.skill("a", workspace.QUESTION)
    workspace.skill("b")
    workspace.commit()
    workspace.write("asymmetry.toml", setting)
    out = workspace.run("diff", "HEAD", "--format", "markdown").out
    assert "| 🟡 | `a` |" in out and "**Switched off:**" in out and "Fixed" not in out


def test_a_fix_beside_a_new_setting_is_still_a_fix(workspace):
    workspace.skill("a", workspace.QUESTION)
    workspace.commit()
    workspace.skill("a")
    workspace.write("asymmetry.toml", 'fail-on = "warning"')
    assert "Fixed:" in workspace.run("diff", "HEAD").out


def test_each_side_has_its_own_configuration(workspace):
    workspace.skill("a", workspace.QUESTION)
    workspace.skill("b")
    workspace.write("asymmetry.toml", 'ignore = ["interactive"]\n')
    workspace.commit()
    workspace.write("asymmetry.toml", "")
    assert verdicts(workspace) == {"a": ("ready", "blocked")}
    assert verdicts(workspace, "HEAD", "--config", "asymmetry.toml") == {"a": ("ready", "blocked")}
    assert "The configuration" in workspace.run("diff", "HEAD").out


def test_the_old_side_is_read_through_submodules_links_and_bundles(with_submodule):
    def bundle(text):
        with zipfile.ZipFile("packed.skill", "w") as archive:
            archive.writestr("packed/SKILL.md", text)

    workspace = with_submodule
    bundle("Count the files.")
    workspace.skill("linked", "Read `references/flow.md` and follow it.")
    workspace.write("common/flow.md", workspace.QUESTION)
    workspace.write(".gitattributes", "common export-ignore\n")
    Path("skills/linked/references").symlink_to("../../common")
    workspace.commit()
    bundle(workspace.QUESTION)
    workspace.write("common/flow.md", "List the files.")
    workspace.skill("lint", workspace.QUESTION, folder="vendor/skills")
    worse = dict.fromkeys(["packed", "caller", "lint"], ("ready", "blocked"))
    assert verdicts(workspace) == worse | {"linked": ("blocked", "ready")}


def test_a_tracked_skill_is_compared_whatever_gitignore_says(workspace):
    workspace.skill("a", workspace.QUESTION, folder=".claude/skills")
    workspace.commit()
    workspace.write(".gitignore", ".claude/\n")
    workspace.commit()
    workspace.skill("a", "List the files.", workspace.QUESTION, folder=".claude/skills")
    assert verdicts(workspace) == {"a": ("blocked", "blocked")}


def test_an_unreadable_skill_is_an_error_until_it_is_repaired(workspace):
    workspace.skill("a")
    workspace.commit()
    workspace.write("skills/a/SKILL.md", "")
    run = workspace.run("diff", "HEAD")
    assert (run.code, run.out) == (2, "1 not analysed.\n") and "is empty" in run.err
    workspace.commit()
    workspace.skill("a")
    run = workspace.run("diff", "HEAD")
    assert run.code == 0 and "at `HEAD` it is empty" in run.err


def test_bad_usage_gets_one_line(workspace):
    workspace.skill("a")
    assert "not in a git repository" in workspace.run("diff", "main").err
    workspace.git("init", "-b", "main")
    assert "no commit yet" in workspace.run("diff", "HEAD").err
    workspace.commit()
    assert "is a range" in workspace.run("diff", "main...HEAD").err
    assert workspace.run("diff", "main").out == "No skill is touched.\n"
    for arguments in (["absent"], ["--", "-p"], ["main", "no/such"], ["main", "skills", ".."]):
        run = workspace.run("diff", *arguments)
        assert (run.code, run.err.count("\n")) == (2, 1)


def test_a_skills_text_stays_text(workspace):
    workspace.commit()
    workspace.write(
        "a/SKILL.md", '---\nname: "a|b <img>"\n---\nAsk the user to ping @octocat \x1b[2J.'
    )
    assert "\x1b" not in workspace.run("diff", "HEAD").out
    comment = workspace.run("diff", "HEAD", "--format", "markdown").out
    assert "| `a\\|b <img>` |" in comment and "octocat" in comment and "@octocat" not in comment
