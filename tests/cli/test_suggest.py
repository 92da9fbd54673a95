"""`asymmetry suggest`, with real `git apply`."""

import base64
import codecs
import io
import json
import os
import random
import re
import subprocess
import zipfile

import pytest

from asymmetry.fixes.patch import make_patch
from asymmetry.model import Edit

TEXT = (
    "---\nname: labels\ndescription: Prints the café’s labels.\n---\n\n# Labels\n\n"
    "Sort the café’s addresses.\n\nAsk the user for:\n\n- the printer\n- the size\n"
)
ADDED = "\nUnattended: take the answer from the request;"
SCRIPT = "#!/bin/bash\nset -e\nnpm test || true\n"
RUN_SCRIPT = "1. Run `bash ${CLAUDE_SKILL_DIR}/%s`."


def apply(diff, folder="."):
    done = subprocess.run(["git", "apply"], input=diff, cwd=folder, capture_output=True)
    assert done.returncode == 0, done.stderr


def diff_of(workspace, *arguments):
    file = workspace.root.parent / "fixes.diff"
    result = workspace.run("suggest", "--output", file, *arguments)
    assert (result.code, result.out) == (0, "")
    return file.read_bytes()


@pytest.mark.parametrize("in_repository", [True, False])
@pytest.mark.parametrize(
    "save",
    [
        pytest.param(str.encode, id="utf-8"),
        pytest.param(lambda text: text.replace("\n", "\r\n").encode(), id="crlf"),
        pytest.param(lambda text: text.replace("\n", "\r").encode(), id="cr"),
        pytest.param(lambda text: text.replace("\n", "\r\n", 3).encode(), id="mixed"),
        pytest.param(lambda text: codecs.BOM_UTF8 + text.encode(), id="bom"),
        pytest.param(lambda text: text.encode("cp1252"), id="windows-1252"),
        pytest.param(lambda text: text.rstrip().encode(), id="no-last-newline"),
        pytest.param(lambda text: text.rstrip().replace("\n", "\r\n").encode(), id="crlf-no-last"),
    ],
)
def test_the_diff_applies_and_keeps_the_way_the_file_was_saved(workspace, save, in_repository):
    plain = workspace.write("plain/SKILL.md", TEXT)
    file = workspace.write("saved/SKILL.md", save(TEXT))
    if in_repository:
        workspace.commit()

    diff = diff_of(workspace)
    assert file.read_bytes() == save(TEXT), "suggest itself changes nothing"
    apply(diff)

    assert ADDED in plain.read_text("utf-8")
    assert file.read_bytes() == save(plain.read_text("utf-8"))


@pytest.mark.parametrize("folder", ["my skills/a b", "étiquettes", 'say "x"', "tab\there", "b\\c"])
def test_awkward_paths(workspace, folder):
    file = workspace.write(f"{folder}/SKILL.md", TEXT)

    apply(diff_of(workspace, folder))

    assert ADDED in file.read_text("utf-8")


@pytest.mark.parametrize("apply_in", [".", "skills/labels"])
def test_a_diff_made_in_a_subfolder_applies_there_and_at_the_root(workspace, monkeypatch, apply_in):
    file = workspace.write("skills/labels/SKILL.md", TEXT)
    workspace.commit()
    monkeypatch.chdir(file.parent)

    apply(diff_of(workspace), workspace.root / apply_in)

    assert ADDED in file.read_text("utf-8")


def test_a_skill_elsewhere_names_the_folder_to_apply_in(workspace, tmp_path):
    file = workspace.write("../elsewhere/labels/SKILL.md", TEXT)

    result = workspace.run("suggest", file.resolve())

    assert f"`git -C {file.resolve().parent} apply`" in result.err
    apply(result.out.encode(), file.parent)
    assert ADDED in file.read_text("utf-8")


def test_a_linked_skill_is_patched_under_its_real_path(workspace):
    file = workspace.write("skills/labels/SKILL.md", TEXT)
    os.makedirs(".claude")
    os.symlink("../skills", ".claude/skills")
    workspace.commit()

    apply(diff_of(workspace, ".claude/skills/labels"))

    assert ADDED in file.read_text("utf-8")


def test_only_the_diff_is_on_standard_output(workspace):
    workspace.skill("gate", "Wait for the user's approval before printing.")

    result = workspace.run("suggest")

    assert result.out.startswith("diff --git a/skills/gate/SKILL.md")
    assert all(line[0] in "d@+- " for line in result.out.splitlines())
    assert "only turns a hang into a loud stop: the skill stays blocked" in " ".join(
        result.err.split()
    )
    assert "For the author to decide" in result.err


def test_a_bundled_script_is_edited_and_stays_executable(workspace):
    workspace.skill("a", RUN_SCRIPT % "scripts/test.sh")
    script = workspace.write("skills/a/scripts/test.sh", SCRIPT)
    script.chmod(0o755)
    workspace.commit()

    apply(diff_of(workspace))

    assert script.read_text() == SCRIPT.replace(" || true", "")
    assert os.access(script, os.X_OK)


def test_a_file_that_two_skills_share_is_edited_once(workspace):
    for name in "ab":
        workspace.skill(name, RUN_SCRIPT % "../common/test.sh")
    script = workspace.write("skills/common/test.sh", SCRIPT)
    workspace.commit()

    report = json.loads(workspace.run("suggest", "--format", "json").out)
    apply(report["diff"].encode())

    assert report["diff"].count("diff --git") == 1
    assert "|| true" not in script.read_text()
    predicted = [skill["score_after"] for skill in report["skills"]]
    assert predicted == [skill["score"] for skill in workspace.json()["skills"]]
    assert all(skill["score_after"] > skill["score"] for skill in report["skills"])


def test_an_edit_to_a_shared_file_is_withdrawn_if_it_harms_the_other_skill(workspace):
    read = "1. Read `../common/steps.md` and follow it."
    workspace.skill("a", read)
    workspace.skill("b", read, fields="allowed-tools: Read, Bash(git rebase *)\n")
    workspace.write("skills/common/steps.md", "# Steps\n\n1. Run `git rebase --continue`.\n")
    workspace.commit()

    assert "GIT_EDITOR" in workspace.run("suggest", "skills/a", "--host", "claude-code").out
    both = workspace.run("suggest", "--host", "claude-code")

    assert both.out == ""
    assert "would not suit `b`" in " ".join(both.err.split())


def test_where_no_diff_is_possible_the_edit_is_spelt_out(workspace, monkeypatch):
    workspace.write("wide/SKILL.md", TEXT.encode("utf-16"))
    with zipfile.ZipFile("labels.zip", "w") as archive:
        archive.writestr("labels/SKILL.md", TEXT)
    monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(TEXT.encode())))

    for target, reason in [("wide", "UTF-16"), ("labels.zip", "archive"), ("-", "pasted text")]:
        result = workspace.run("suggest", target)

        assert (result.code, result.out) == (0, "")
        said = " ".join(result.err.split())
        assert "No diff is possible" in said
        assert reason in said
        assert ADDED.strip() in said


def test_json_carries_a_diff_that_is_not_utf8(workspace):
    file = workspace.write("labels/SKILL.md", TEXT.replace("size", "café").encode("cp1252"))

    report = json.loads(workspace.run("suggest", "--format", "json").out)

    assert report["diff"] is None
    apply(base64.b64decode(report["diff_base64"]), report["apply_in"])
    assert ADDED in file.read_text("cp1252")


def test_an_unreadable_skill_fails_the_run_but_not_the_others(workspace):
    workspace.write("good/SKILL.md", TEXT)
    workspace.write("bad/SKILL.md", b"\0\1\2" * 50)

    result = workspace.run("suggest")

    assert result.code == 2
    assert "good/SKILL.md" in result.out
    assert "error: bad/SKILL.md" in result.err


def test_the_output_never_replaces_a_file_that_was_read(workspace):
    workspace.skill("a", RUN_SCRIPT % "scripts/test.sh")
    script = workspace.write("skills/a/scripts/test.sh", SCRIPT)

    assert workspace.run("suggest", "--output", script).code == 2
    assert script.read_text() == SCRIPT


def test_git_makes_the_same_change_as_random_edits(workspace):
    rng = random.Random(5)
    edits, expected = [], {}
    for number in range(150):
        lines = [rng.choice(["", "a", "é b", "-- x", "@@"]) for _ in range(rng.randint(0, 25))]
        text = rng.choice(["\n", "\r\n"]).join(["top", *lines, rng.choice(["", "end"])])
        name = f"{number}.md"
        workspace.write(name, rng.choice(["", "\ufeff"]) + text)
        text = text.replace("\r\n", "\n")
        cuts, changed = sorted(rng.sample(range(len(text) + 1), 4)), text
        for start, end in (cuts[2:], cuts[:2]):
            old, new = text[start : rng.choice([start, end])], rng.choice(["N", "\nN\n"])
            line = text.count("\n", 0, start) + 1
            edits.append(Edit(path=name, line=line, start=start, old=old, new=new))
            changed = changed[:start] + new + changed[start + len(old) :]
        expected[name] = changed

    apply(make_patch(edits).diff)

    assert {name: (workspace.root / name).read_text("utf-8-sig") for name in expected} == expected


@pytest.mark.parametrize("format", ["text", "markdown", "html"])
def test_the_full_reports_give_the_predicted_gain(workspace, format):
    workspace.write("labels/SKILL.md", TEXT)
    (skill,) = json.loads(workspace.run("suggest", "--format", "json").out)["skills"]

    report = " ".join(workspace.run("report", "--format", format).out.split())

    assert skill["score_after"] > skill["score"]
    assert re.search(
        rf"Predicted: {skill['score']}/10 blocked \S+ {skill['score_after']}/10", report
    )


def test_opt_in_writes_the_flag_and_says_that_the_verdict_depends_on_it(workspace):
    workspace.write("a/SKILL.md", "1. Wait for the user's approval.\n2. Delete the old sheets.\n")

    assert "ready with `--yes`" in workspace.run("suggest", "--opt-in", "--yes").err
    apply(diff_of(workspace, "--opt-in", "--yes"))

    assert "ready with `--yes`, blocked without" in workspace.run("report", "a").out


@pytest.mark.parametrize("flag", ["", "a b", "`x`", "--yes\n"])
def test_opt_in_takes_one_word(workspace, flag):
    workspace.write("a/SKILL.md", TEXT)

    result = workspace.run("suggest", "--opt-in", flag)

    assert (result.code, result.out) == (2, "")
    assert "--opt-in" in result.err
