import io
import os
import sys
import zipfile

import pytest

MAX_FILE_BYTES = 4 * 1024 * 1024
MAX_ARCHIVE_BYTES = 256 * 1024 * 1024


def bundle(workspace, name, members):
    with zipfile.ZipFile(workspace.root / name, "w", zipfile.ZIP_DEFLATED) as archive:
        for member, content in members.items():
            archive.writestr(member, content)


def test_a_folder_is_searched_through_hidden_folders(workspace):
    for folder in (".claude/skills", ".agents/skills", "a/b", ".git/x", "node_modules/p"):
        workspace.skill("s", folder=folder)
    workspace.write("lower/skill.md", "Count the files.")
    workspace.write(".claude/commands/git/sync.md", "Count the files.")
    workspace.write(".claude/commands/README.md", "About these.")
    workspace.write("docs/commands/page.md", "About these.")
    skills = workspace.json()["skills"]
    assert [(skill["path"], skill["name"]) for skill in skills] == [
        (".agents/skills/s/SKILL.md", "s"),
        (".claude/commands/git/sync.md", "sync"),
        (".claude/skills/s/SKILL.md", "s"),
        ("a/b/s/SKILL.md", "s"),
        ("lower/skill.md", "lower"),
    ]
    assert skills[1]["notes"] == []


def test_any_markdown_file_can_be_named(workspace):
    workspace.write("draft.md", workspace.QUESTION)
    (skill,) = workspace.json("draft.md")["skills"]
    assert (skill["name"], skill["verdict"]) == ("draft", "blocked")


def test_pasted_content(workspace, monkeypatch):
    raw = workspace.skill("a", workspace.QUESTION).read_text().encode("utf-16")
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(raw)))
    (skill,) = workspace.json("-")["skills"]
    assert (skill["name"], skill["path"], skill["verdict"]) == ("a", "<stdin>", "blocked")


def test_an_installed_name_is_found_in_the_project_and_then_at_home(workspace, temporary_home):
    workspace.skill("deploy", folder=".agents/skills")
    workspace.skill("deploy", folder=temporary_home / ".claude/skills")
    personal = workspace.skill("journal", folder=temporary_home / ".config/opencode/skills")
    workspace.write(".claude/commands/sync.md", "Count the files.")
    paths = [skill["path"] for skill in workspace.json("deploy", "journal", "/sync")["skills"]]
    assert paths == [".agents/skills/deploy/SKILL.md", str(personal), ".claude/commands/sync.md"]
    assert "did you mean `deploy`?" in workspace.run("check", "deplyo").err


def test_an_installed_skill_reaches_those_beside_it(workspace, temporary_home):
    folder = temporary_home / ".claude/skills"
    workspace.skill("nightly", "Invoke the `interview` skill.", folder=folder)
    callee = workspace.skill("interview", workspace.QUESTION, folder=folder)
    assert workspace.json("nightly")["skills"][0]["calls"] == [str(callee)]


@pytest.mark.parametrize(
    ("target", "cause"),
    [
        ("absent/SKILL.md", "no such file"),
        ("binary.md", "binary"),
        ("blank.md", "empty"),
        ("bare", "no skill found"),
        ("pipe.md", "not a regular file"),
        ("loop.md", "too many levels of symbolic links"),
        ("huge.md", "file size limit of 4 MB"),
        ("run.py", "not Markdown"),
        ("broken.skill", "not a readable zip"),
    ],
)
def test_a_bad_target_is_one_line_and_the_others_are_reported(workspace, target, cause):
    workspace.skill("good", workspace.QUESTION)
    workspace.write("binary.md", bytes(range(256)))
    workspace.write("blank.md", "\ufeff \r\n")
    workspace.write("bare/README.md", "Nothing here.")
    workspace.write("huge.md", b"a" * (MAX_FILE_BYTES + 1))
    workspace.write("run.py", "print(1)")
    workspace.write("broken.skill", "not a zip")
    os.mkfifo("pipe.md")
    os.symlink("loop.md", "loop.md")
    result = workspace.run("check", target, "skills", "--fail-on", "never")
    assert result.code == 2
    (line,) = result.err.splitlines()
    assert line.startswith(f"error: {target}: ") and cause in line
    assert "skills/good/SKILL.md" in result.out
    assert [error["path"] for error in workspace.json(target, "skills")["errors"]] == [target]


def test_what_cannot_be_read_in_a_folder_is_an_error(workspace, monkeypatch):
    for name in ("good", "locked", "shut"):
        workspace.skill(name)
    (workspace.root / "skills/pipe").mkdir()
    os.mkfifo("skills/pipe/SKILL.md")

    # File modes do not stop root, so the system's refusal is played here.
    def refusing(real, ending):
        def call(path, *rest, **keywords):
            if str(path).endswith(ending):
                raise PermissionError(13, "Permission denied")
            return real(path, *rest, **keywords)

        return call

    monkeypatch.setattr(os, "scandir", refusing(os.scandir, "shut"))
    monkeypatch.setattr("builtins.open", refusing(open, "locked/SKILL.md"))
    report = workspace.json()
    assert [skill["name"] for skill in report["skills"]] == ["good"]
    assert {error["path"]: error["message"] for error in report["errors"]} == {
        "skills/shut": "cannot be read: permission denied",
        "skills/locked/SKILL.md": "cannot be read: permission denied",
        "skills/pipe/SKILL.md": "is a pipe, socket or device, not a regular file",
    }


@pytest.mark.skipif(sys.platform != "linux", reason="other systems refuse such a name")
def test_a_name_that_is_not_utf8_is_an_error(workspace):
    workspace.write(os.fsdecode(b"caf\xe9/SKILL.md"), "Count the files.")
    assert "not valid UTF-8" in workspace.json()["errors"][0]["message"]


def test_linked_skills_count_once_under_their_real_path(workspace):
    workspace.skill("a")
    (workspace.root / ".claude/skills").mkdir(parents=True)
    os.symlink("../../skills/a", ".claude/skills/a")
    os.symlink("..", "skills/a/up")
    assert [skill["path"] for skill in workspace.json()["skills"]] == ["skills/a/SKILL.md"]
    assert workspace.names(".claude/skills/a", "skills", "./skills/a/SKILL.md") == ["a"]
    workspace.commit()
    assert workspace.json(".claude")["skills"][0]["path"] == ".claude/skills/a/SKILL.md"


def test_links_that_leave_or_loop_are_skipped_with_a_message(workspace):
    workspace.skill("a")
    os.symlink(workspace.skill("far", folder="../outside").parent, "skills/far")
    os.symlink("loop", "skills/loop")
    result = workspace.run("check")
    assert result.code == 0
    assert "skills/far: links outside" in result.err
    assert "skills/loop: is a broken link" in result.err
    assert workspace.names("skills/far") == ["far"]


def test_gitignore_is_respected_unless_the_folder_is_named(workspace):
    workspace.write(".gitignore", "build/\n[\n\\\nskills/old-*\n")
    workspace.write("skills/.gitignore", "!old-but-kept\n")
    for name in ("a", "old-one", "old-but-kept"):
        workspace.skill(name)
    workspace.skill("built", folder="build/out")
    workspace.commit()
    assert workspace.names() == workspace.names("skills") == ["a", "old-but-kept"]
    assert "skills/old-one: ignored by .gitignore" in workspace.run("check").err
    assert workspace.names("build") == ["built"]


def test_fixtures_are_skipped_and_counted(workspace):
    workspace.skill("test")
    workspace.skill("unit", folder="skills/tests")
    workspace.skill("x", workspace.QUESTION, folder="tests/data")
    workspace.skill("y", workspace.QUESTION, folder="src/__fixtures__")
    result = workspace.run("check")
    assert (result.code, workspace.names()) == (0, ["test", "unit"])
    assert result.err.startswith("skipped 2: ") and "test fixture" in result.err
    assert workspace.names("tests") == ["x"]
    assert "1 skipped (test fixture)" in workspace.run("check", "src").err
    workspace.write("asymmetry.toml", "include-fixtures = true")
    assert len(workspace.names()) == 4


@pytest.mark.parametrize("name", ["a.skill", "a.zip"])
def test_a_bundle_is_read_in_place_with_its_files(workspace, name):
    members = {
        "a/SKILL.md": "# Steps\n\nRead `references/flow.md` and follow it.",
        "a/references/flow.md": workspace.QUESTION,
        "__MACOSX/a/SKILL.md": b"\0\5",
        "../SKILL.md": workspace.QUESTION,
    }
    bundle(workspace, name, members)
    for target in (name, "."):
        (skill,) = workspace.json(target)["skills"]
        assert (skill["path"], skill["verdict"]) == (f"{name}/a/SKILL.md", "blocked")
        assert skill["files"] == [f"{name}/a/references/flow.md"]
    assert os.listdir() == [name]


def test_a_zip_with_no_skill_matters_only_when_named(workspace):
    workspace.skill("a")
    bundle(workspace, "photos.zip", {"a.txt": "text"})
    assert (workspace.run("check").code, workspace.run("check").err) == (0, "")
    assert "holds no SKILL.md" in workspace.run("check", "photos.zip").err


def test_archive_limits(workspace):
    bundle(workspace, "big.skill", {"SKILL.md": "a" * (MAX_FILE_BYTES + 1)})
    assert "file size limit" in workspace.run("check", "big.skill").err
    bundle(workspace, "many.skill", dict.fromkeys(map(str, range(10_001)), ""))
    assert "limit of 10,000 files" in workspace.run("check", "many.skill").err
    with zipfile.ZipFile("bomb.skill", "w") as archive:
        archive.writestr("SKILL.md", "a")
        archive.getinfo("SKILL.md").file_size = MAX_ARCHIVE_BYTES + 1
    os.truncate("big.skill", MAX_ARCHIVE_BYTES + 1)
    for name in ("bomb.skill", "big.skill"):
        assert "archive size limit" in workspace.run("check", name).err


def test_a_plugins_commands_are_skills(workspace):
    workspace.write("kit/.claude-plugin/plugin.json", '{"name": "kit"}')
    workspace.write("shop/.claude-plugin/marketplace.json", "{}")
    commands = ["kit/commands/db/seed.md", "kit/commands/ship.md", "shop/plugins/a/commands/b.md"]
    pages = ["kit/commands/README.md", "kit/docs/commands/ship.md", "cli/commands/init.md"]
    for path in commands + pages:
        workspace.write(path, workspace.QUESTION)
    skills = workspace.json(".")["skills"]
    assert [(s["path"], s["verdict"], s["notes"]) for s in skills] == [
        (path, "blocked", []) for path in commands
    ]
    assert workspace.run("check", "--changed", "kit/commands/ship.md").code == 1
    assert workspace.run("check", "--changed", "cli/commands/init.md").code == 0


@pytest.mark.parametrize(
    ("listed", "names"),
    [
        ('"./tasks"', ["seed", "ship"]),
        ('["./tasks/ship.md", "docs/help.md", 3]', ["help", "ship"]),
        ('["../other"]', []),
        ("{", []),
    ],
)
def test_a_manifest_names_more_commands(workspace, listed, names):
    workspace.write("kit/.claude-plugin/plugin.json", f'{{"commands": {listed}}}')
    for path in ("kit/tasks/ship", "kit/tasks/db/seed", "kit/docs/help", "other/x"):
        workspace.write(f"{path}.md", workspace.QUESTION)
    assert workspace.names(".") == names
    changed = workspace.run("check", "--changed", "kit/tasks/ship.md")
    assert changed.code == ("ship" in names)


def test_a_bundle_holds_its_plugins_commands(workspace):
    with zipfile.ZipFile("kit.zip", "w") as bundle:
        bundle.writestr(".claude-plugin/plugin.json", "{}")
        bundle.writestr("commands/ship.md", workspace.QUESTION)
        bundle.writestr("docs/commands/help.md", workspace.QUESTION)
    assert workspace.names("kit.zip") == ["ship"]


def test_a_command_calls_the_skill_of_its_own_name_with_no_git(workspace):
    workspace.write(".claude-plugin/plugin.json", "{}")
    workspace.skill("ship", workspace.QUESTION)
    workspace.write("commands/ship.md", "Invoke the `ship` skill.\n")
    [command] = workspace.json("commands/ship.md")["skills"]
    assert (command["calls"], command["verdict"]) == (["skills/ship/SKILL.md"], "blocked")
