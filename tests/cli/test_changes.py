import pytest


@pytest.fixture
def repository(workspace):
    workspace.skill("old", workspace.QUESTION)
    workspace.skill("tool", "Run `python scripts/go.py`.")
    workspace.write("skills/tool/scripts/go.py", "print(1)\n")
    workspace.skill("reader", "Read `../../common/flow.md` and follow it.")
    workspace.write("common/flow.md", "List the files.\n")
    workspace.skill("caller", "Invoke the `tool` skill.")
    workspace.skill("talker", "The README.md explains the tool.", workspace.QUESTION)
    workspace.write("README.md", "Skills.\n")
    workspace.commit()
    return workspace


@pytest.mark.parametrize(
    ("file", "skills"),
    [
        ("skills/old/SKILL.md", ["old"]),
        ("skills/tool/scripts/go.py", ["caller", "tool"]),
        ("common/flow.md", ["reader"]),
        ("README.md", []),
        ("asymmetry.toml", ["caller", "old", "reader", "talker", "tool"]),
    ],
)
def test_a_changed_file_rechecks_the_skills_that_it_affects(repository, file, skills):
    with open(file, "a") as stream:
        stream.write("\n")
    assert repository.names("--changed", file) == skills
    assert repository.names("--since", "HEAD") == skills


def test_a_commit_that_touches_no_skill_passes_quietly(repository):
    for files in (["README.md"], []):
        assert vars(repository.run("check", "--changed", *files)) == {
            "code": 0,
            "out": "",
            "err": "",
        }


def test_the_hook_mode_works_from_any_folder(repository, monkeypatch):
    monkeypatch.chdir("common")
    assert repository.names("--changed", "../skills/old/SKILL.md", "flow.md") == ["old", "reader"]


def test_deleting_a_script_rechecks_its_skill(repository):
    repository.git("rm", "skills/tool/scripts/go.py")
    skills = {skill["name"]: skill for skill in repository.json("--changed")["skills"]}
    assert "context/missing-file" in [finding["rule"] for finding in skills["tool"]["findings"]]


def test_deleting_a_whole_skill_passes(repository):
    repository.git("rm", "-r", "skills/old")
    assert repository.run("check", "--changed").code == 0


def test_the_hook_honours_excludes_and_fixtures_but_not_gitignore(repository):
    repository.write(".gitignore", ".claude/\n")
    repository.write("asymmetry.toml", 'exclude = ["old"]')
    forced = repository.skill("forced", folder=".claude/skills")
    fixture = repository.skill("fixture", repository.QUESTION, folder="tests")
    assert repository.names("--changed", forced, fixture, "skills/old/SKILL.md") == ["forced"]


def test_since_counts_from_where_the_branch_left(repository, monkeypatch):
    repository.git("checkout", "-b", "topic")
    repository.skill("committed")
    repository.commit()
    repository.git("checkout", "main")
    repository.skill("old", "List the files.", repository.QUESTION)
    repository.commit()
    repository.git("checkout", "topic")
    repository.skill("untracked")
    monkeypatch.chdir("skills")
    assert repository.names("--since", "main") == ["committed", "untracked"]
    assert repository.names("--since", "main", "committed", "old") == ["committed"]
    assert repository.run("check", "--since", "main").code == 0


def test_since_fails_loudly(workspace):
    workspace.skill("a")
    assert "not in a git repository" in workspace.run("check", "--since", "main").err
    workspace.commit()
    for arguments in (["--since", "absent"], ["--since=-p"], ["--since", "main", "no/such"]):
        assert workspace.run("check", *arguments).code == 2


def failures(workspace, *arguments):
    """The rules of each skill's critical findings, in a run that must fail."""
    assert workspace.run("check", *arguments).code == 1
    return {
        skill["name"]: [f["rule"] for f in skill["findings"] if f["severity"] == "critical"]
        for skill in workspace.json(*arguments)["skills"]
    }


@pytest.mark.parametrize("mode", [["--changed"], ["--since", "HEAD"]])
@pytest.mark.parametrize(
    ("removal", "broken"),
    [
        ("skills/tool", {"caller": ["context/removed"], "top": ["context/delegated"]}),
        ("common/flow.md", {"reader": ["context/removed"]}),
        (
            "skills/tool/scripts/go.py",
            {
                "tool": ["context/missing-file"],
                "caller": ["context/delegated"],
                "top": ["context/delegated"],
            },
        ),
    ],
)
def test_removing_what_a_skill_uses_fails_it(repository, mode, removal, broken):
    repository.skill("top", "Invoke the `caller` skill.")
    repository.commit()
    repository.git("rm", "-r", removal)
    assert failures(repository, *mode) == broken


def test_a_callee_may_move_but_not_be_renamed(repository):
    repository.git("mv", "skills/tool", "tool")
    assert repository.run("check", "--since", "HEAD").code == 0
    repository.git("mv", "tool", "gadget")
    assert failures(repository, "--since", "HEAD")["caller"] == ["context/removed"]


def test_a_moved_callee_that_cannot_be_read_is_unknown_and_not_removed(repository):
    repository.git("mv", "skills/tool", "tool")
    repository.write("tool/SKILL.md", "")
    checked = repository.run("check", "--since", "HEAD")
    assert "context/removed" not in checked.out
    assert "1 unknown" in checked.out


def test_a_push_sees_its_deletions(repository, monkeypatch):
    repository.git("rm", "-r", "skills/tool")
    repository.commit()
    monkeypatch.setenv("PRE_COMMIT_FROM_REF", "HEAD~")
    monkeypatch.setenv("PRE_COMMIT_TO_REF", "HEAD")
    assert failures(repository, "--changed") == {"caller": ["context/removed"]}


@pytest.mark.parametrize("target", ["skills/caller", "skills/caller/SKILL.md"])
def test_a_named_skill_is_checked_when_only_its_callee_changed(repository, target):
    repository.skill("tool", repository.QUESTION)
    assert failures(repository, "--since", "HEAD", target) == {"caller": ["interactive/delegated"]}


def test_a_call_in_a_shared_page_is_followed(repository):
    repository.write("common/flow.md", "Read `../more/next.md` and follow it.\n")
    repository.write("more/next.md", "Invoke the `tool` skill.\n")
    repository.commit()
    repository.skill("tool", repository.QUESTION)
    assert list(failures(repository, "--since", "HEAD")) == ["caller", "reader", "tool"]


@pytest.fixture
def bumped(with_submodule):
    with_submodule.skill("lint", with_submodule.QUESTION, folder="vendor/skills")
    with_submodule.git("-C", "vendor/skills", "commit", "-am", "Ask")
    with_submodule.commit()
    return with_submodule


def test_a_bumped_submodule_is_checked(bumped):
    broken = {"caller": ["interactive/delegated"], "lint": ["interactive/ask"]}
    assert failures(bumped, "--since", "HEAD~") == broken
    assert failures(bumped, "--changed", "vendor/skills") == broken | {"other": []}
    assert list(failures(bumped, "--since", "HEAD~", "vendor/skills")) == ["lint"]


def test_a_bumped_submodule_that_is_not_checked_out_does_not_pass(bumped):
    bumped.git("clone", ".", "../clone")
    run = bumped.run("check", "--since", "HEAD~", "../clone")
    assert run.code == 2 and "git submodule update" in run.err


def test_a_hooks_git_variables_do_not_hide_a_submodules_deletions(with_submodule, monkeypatch):
    with_submodule.git("-C", "vendor/skills", "rm", "-r", "lint")
    with_submodule.git("-C", "vendor/skills", "commit", "-m", "Remove")
    with_submodule.git("add", "-A")
    monkeypatch.setenv("GIT_DIR", str(with_submodule.root / ".git"))
    monkeypatch.setenv("GIT_INDEX_FILE", str(with_submodule.root / ".git/index"))
    assert failures(with_submodule, "--changed", "vendor/skills")["caller"] == ["context/removed"]


def test_removing_a_whole_plugin_fails_the_callers_of_its_commands(repository):
    repository.write("kit/.claude-plugin/plugin.json", "{}")
    repository.write("kit/commands/tidy.md", "List the files.\n")
    repository.skill("user", "Invoke the `kit:tidy` skill.")
    repository.commit()
    repository.git("rm", "-r", "kit")
    assert failures(repository, "--since", "HEAD") == {"user": ["context/removed"]}


def test_a_named_skill_is_checked_when_its_callee_can_no_longer_be_read(repository):
    repository.write("skills/tool/SKILL.md", "")
    (caller,) = repository.json("--since", "HEAD", "skills/caller")["skills"]
    assert caller["verdict"] == "unknown"
    assert repository.run("diff", "HEAD", "skills/caller").out.count("Not read:") == 1
