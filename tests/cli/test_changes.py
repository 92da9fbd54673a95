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
