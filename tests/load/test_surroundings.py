import pytest

from asymmetry.load.targets import Target, load_skill, skill_from_text


def opened(skill, path):
    source = skill.surroundings.open(path, skill.source)
    return source and source.path


def test_a_path_is_tried_under_the_skill_the_plugin_and_the_repository(workspace):
    workspace.skill("a", folder="plugins/p/skills")
    for path in ("plugins/p/skills/a/own.md", "plugins/p/plugin.md", "top.md", "own.md"):
        workspace.write(path, "text")
    workspace.commit()
    skill = load_skill(Target("plugins/p/skills/a/SKILL.md"))
    assert opened(skill, "own.md") == "plugins/p/skills/a/own.md"
    assert opened(skill, "plugin.md") == opened(skill, "../../plugin.md") == "plugins/p/plugin.md"
    assert opened(skill, "top.md") == "top.md"
    assert not skill.surroundings.exists("absent.md", skill.source)
    around = skill.surroundings
    assert around.is_bundled(around.open("own.md", skill.source))
    assert not around.is_bundled(around.open("top.md", skill.source))


def test_a_path_is_tried_beside_the_file_that_names_it_first(workspace):
    skill = load_skill(Target(workspace.skill("a").relative_to(workspace.root).as_posix()))
    for path in ("references/one.md", "references/two.md", "two.md"):
        workspace.write(f"skills/a/{path}", "text")
    one = skill.surroundings.open("references/one.md", skill.source)
    assert skill.surroundings.open("two.md", one).path == "skills/a/references/two.md"


@pytest.mark.parametrize("in_git", [True, False])
def test_nothing_outside_is_opened(workspace, in_git):
    outside = workspace.write("../outside/notes.md", "private")
    workspace.skill("other", folder="../outside")
    file = workspace.skill("a")
    (file.parent / "link.md").symlink_to(outside)
    (file.parent / "folder").symlink_to(outside.parent)
    (file.parent.parent / "other").symlink_to(outside.parent / "other")
    if in_git:
        workspace.commit()
    skill = load_skill(Target(str(file), "" if in_git else str(workspace.root)))
    for path in ("link.md", "folder/notes.md", "../../../outside/notes.md", str(outside), "a\0"):
        assert opened(skill, path) is None
    assert skill.surroundings.skill("other") is None


def test_a_name_resolves_in_the_callers_own_folder_first(workspace):
    for folder in ("one/skills", "two/skills"):
        workspace.skill("helper", folder=folder)
    workspace.skill("far", folder="one/skills")
    workspace.skill("caller", folder="two/skills")
    workspace.commit()
    caller = load_skill(Target("two/skills/caller/SKILL.md"))
    find = caller.surroundings.skill
    assert find("helper").source.path == "two/skills/helper/SKILL.md"
    assert find("one:helper").source.path == "one/skills/helper/SKILL.md"
    assert find("/far").source.path == "one/skills/far/SKILL.md"
    assert find("helper").surroundings.skill("caller") is caller
    assert find("nobody") is find("..") is None


def test_pasted_text_has_no_surroundings(workspace):
    workspace.write("notes.md", "text")
    skill = skill_from_text("Read notes.md.")
    assert not skill.surroundings.known
    assert opened(skill, "notes.md") is None
