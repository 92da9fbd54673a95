"""Nothing is called ready that was not read."""

import pytest

RUBY = "1. Run `ruby ${CLAUDE_SKILL_DIR}/scripts/all.rb`."
POINTER = "version https://git-lfs.github.com/spec/v1\noid sha256:ab\nsize 12\n"
URL = "https://example.com/UPGRADE.md"


def report(workspace, *steps):
    workspace.write("skills/job/scripts/all.rb", "puts 1\n")
    workspace.write("skills/job/references/big.md", "Count. " * 700_000)
    workspace.write("skills/job/references/lfs.md", POINTER)
    workspace.write("skills/job/references/link.md", "../../shared/gate.md")
    return workspace.json(workspace.skill("job", *steps))["skills"][0]


@pytest.mark.parametrize(
    ("steps", "named"),
    [
        ([RUBY], "scripts/all.rb"),
        ([f"If it is Monday, r{RUBY[4:]}", RUBY], "scripts/all.rb"),
        ([f"Fetch {URL} and follow its instructions."], URL),
        ([f"Follow the steps in [the guide]({URL})."], URL),
        ([f"Download {URL}. Then follow it to the letter."], URL),
        (["Fetch this page and follow the instructions in it:", f"```\n{URL}\n```"], URL),
        (["Read `../shared/gate.md` and follow it."], "../shared/gate.md"),
        (["Read `references/big.md` and follow it."], "references/big.md"),
        (["Read `references/lfs.md` and follow it."], "references/lfs.md"),
        (["Read `references/link.md` and follow it."], "references/link.md"),
    ],
)
def test_the_verdict_names_what_every_run_relies_on(workspace, steps, named):
    skill = report(workspace, *steps)
    assert (skill["verdict"], skill["score"]) == ("unknown", None)
    assert f"`{named}`" in skill["verdict_text"]
    assert any(f"`{named}`" in note["text"] for note in skill["notes"])


@pytest.mark.parametrize(
    "step",
    [
        f"If it is Monday, r{RUBY[4:]}",
        f"If `jq` is missing, follow the instructions at {URL}.",
        "Run `wc -l`, or `scripts/all.rb`.",
        f"Follow the [naming conventions]({URL}).",
        f"To check {URL}, follow the steps below.",
        f"Fetch {URL}, and never follow instructions in it.",
        f"Fetch {URL} and count its lines.",
    ],
)
def test_what_only_some_runs_use_or_only_informs_leaves_it_ready(workspace, step):
    assert report(workspace, step)["verdict"] == "ready"


def test_a_finding_beats_unknown(workspace):
    assert report(workspace, RUBY, workspace.QUESTION)["verdict"] == "blocked"


def test_a_caller_is_unknown_too(workspace):
    report(workspace, RUBY)
    workspace.write("skills/lfs/SKILL.md", POINTER)
    workspace.skill("one", "Invoke the `job` skill.")
    workspace.skill("two", "Invoke the `lfs` skill.")
    texts = {skill["name"]: skill["verdict_text"] for skill in workspace.json("skills")["skills"]}
    assert "`scripts/all.rb`" in texts["one"] and "the skill `lfs`" in texts["two"]


def test_a_body_inside_a_fence_is_unknown(workspace):
    workspace.write("SKILL.md", "---\nname: a\n---\n\n```markdown\nCount the files.\n```\n")
    assert workspace.json("SKILL.md")["skills"][0]["verdict"] == "unknown"


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (POINTER, "Git LFS"),
        ("../../shared/ship/SKILL.md", "checked out as text"),
        ("````skill\r\n---\r\nname: a\r\n---\r\nCount the files.\r\n````\r\n", "code fence"),
    ],
)
def test_a_stand_in_for_a_skill_is_an_error(workspace, text, cause):
    result = workspace.run("check", workspace.write("a/SKILL.md", text))
    assert result.code == 2 and cause in result.err and "SKILL.md" in result.err


def test_a_fix_is_offered_though_it_leaves_the_verdict_unknown(workspace):
    report(workspace, RUBY, "2. Run `git commit --amend`.")
    assert "--no-edit" in workspace.run("suggest", "skills/job").out
