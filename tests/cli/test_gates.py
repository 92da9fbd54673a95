import json

import pytest

SOMETIMES = "If the build fails, ask the user what to do."
CHINESE = "请先读取项目中的全部文件，然后统计每个文件的行数，最后把结果整理成表格并输出。\n\n" * 5
MEANT_FOR_A_PERSON = 'metadata:\n  interactive: "true"\n'


@pytest.mark.parametrize(
    ("target", "codes"),
    [
        ("ready", [0, 0, 0, 0]),
        ("warned", [0, 0, 0, 1]),
        ("unknown", [0, 0, 0, 1]),
        ("risky", [0, 0, 1, 1]),
        ("blocked", [0, 1, 1, 1]),
    ],
)
def test_fail_on(workspace, target, codes):
    workspace.skill("ready")
    workspace.skill("warned", workspace.QUESTION)
    workspace.skill("unknown", CHINESE)
    workspace.skill("risky", SOMETIMES)
    workspace.skill("blocked", workspace.QUESTION)
    config = '[[overrides]]\npaths = ["warned"]\nseverity = { interactive = "warning" }'
    workspace.write("asymmetry.toml", config)
    levels = ["never", "blocked", "critical", "warning"]
    path = f"skills/{target}"
    assert [workspace.run("check", path, "--fail-on", level).code for level in levels] == codes
    assert workspace.run("check", path).code == codes[2]


def test_min_score(workspace):
    workspace.skill("a", SOMETIMES)
    score = workspace.json()["skills"][0]["score"]
    assert workspace.run("check", "--fail-on", "never", "--min-score", score).code == 0
    result = workspace.run("check", "--fail-on", "never", "--min-score", score + 1)
    assert result.code == 1 and f"a score of {score}" in result.err
    workspace.skill("a", CHINESE)
    assert workspace.run("check", "--min-score", 0).code == 1


def test_an_unreadable_input_beats_a_failed_gate(workspace):
    workspace.skill("a", workspace.QUESTION)
    assert workspace.run("check", "skills", "absent").code == 2


@pytest.mark.parametrize(
    ("fields", "config"),
    [
        (MEANT_FOR_A_PERSON, ""),
        ("disable-model-invocation: true\n", ""),
        ("", '[[overrides]]\npaths = ["skills/a"]\ninteractive = true'),
    ],
)
def test_a_skill_meant_for_a_person_keeps_its_verdict_and_passes(workspace, fields, config):
    workspace.skill("a", workspace.QUESTION, fields=fields)
    workspace.write("asymmetry.toml", config)
    (skill,) = workspace.json()["skills"]
    assert (skill["verdict"], skill["interactive_by_design"]) == ("blocked", True)
    assert workspace.run("check", "--min-score", 8).code == 0
    assert workspace.run("check", "--gate-interactive").code == 1


def test_a_skill_that_delegates_to_one_meant_for_a_person_fails(workspace):
    workspace.skill("interview", workspace.QUESTION, fields=MEANT_FOR_A_PERSON)
    workspace.skill("nightly", "Invoke the `interview` skill.")
    result = workspace.run("check")
    assert result.code == 1
    assert "failed: skills/nightly" in result.err and "failed: skills/inter" not in result.err


@pytest.mark.parametrize(
    "claim", ["This skill runs nightly on a schedule.", "This skill is called by other agents."]
)
def test_hiding_it_from_the_model_does_not_excuse_an_unattended_skill(workspace, claim):
    workspace.skill("a", claim, workspace.QUESTION, fields="disable-model-invocation: true\n")
    assert workspace.run("check").code == 1


def test_adopting_the_check(workspace):
    workspace.skill("clean")
    deploy = workspace.skill("deploy", workspace.QUESTION)
    workspace.skill("build", SOMETIMES)
    before = workspace.json()
    assert workspace.run("check").code == 1

    assert workspace.run("baseline").code == 0
    result = workspace.run("check")
    assert result.code == 0 and "2 baselined" in result.out
    scores = [[(s["verdict"], s["score"]) for s in r["skills"]] for r in (before, workspace.json())]
    assert scores[0] == scores[1]
    assert workspace.run("check", "--min-score", 8).code == 1
    assert workspace.run("check", "--no-baseline").code == 1

    moved = "List the files.\n\nAsk the user which\nbranch to deploy."
    deploy.write_text(deploy.read_text().replace(workspace.QUESTION, moved))
    assert workspace.run("check").code == 0

    deploy.write_text(deploy.read_text() + "\n## Finish\n\nAsk the user for a release title.\n")
    result = workspace.run("check")
    assert result.code == 1
    assert "release title" in result.out and "fix:" in result.out
    assert "branch to deploy" not in result.out
    assert "asymmetry-ignore RULE: reason" in result.err


def test_a_baseline_follows_a_moved_skill_but_not_a_copy(workspace, monkeypatch):
    workspace.skill("a", workspace.QUESTION)
    workspace.run("baseline")
    (workspace.root / "skills").rename("moved")
    with monkeypatch.context() as patch:
        patch.chdir("moved/a")
        assert workspace.run("check").code == 0
    workspace.run("baseline")
    workspace.skill("a", workspace.QUESTION)
    assert workspace.run("check").code == 1


def test_a_finding_that_grows_worse_is_new(workspace):
    workspace.skill("a", "## If the build fails", workspace.QUESTION)
    workspace.run("baseline")
    workspace.skill("a", "## Deploy", workspace.QUESTION)
    assert workspace.run("check").code == 1


def test_baselining_one_skill_keeps_the_others(workspace):
    workspace.skill("a", workspace.QUESTION)
    workspace.skill("b", workspace.QUESTION)
    workspace.skill("c", CHINESE)
    workspace.run("baseline")
    workspace.skill("a")
    workspace.run("baseline", "skills/a")
    content = json.loads((workspace.root / ".asymmetry-baseline.json").read_text())
    assert content["version"] == 1
    assert list(content["skills"]) == ["skills/b/SKILL.md", "skills/c/SKILL.md"]
    assert workspace.run("check", "--fail-on", "warning").code == 0


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("<<<<<<< HEAD", "not valid JSON"),
        ("[]", "not a baseline"),
        ('{"version": 2}', "upgrade"),
        ('{"version": 1, "skills": {"a.md": {"nme": "a"}}}', "not a baseline"),
    ],
)
def test_a_bad_baseline_is_an_error_and_is_left_alone(workspace, content, cause):
    workspace.skill("a")
    file = workspace.write("old.json", content)
    for arguments in (["check", "--baseline", "old.json"], ["baseline", "-o", "old.json"]):
        result = workspace.run(*arguments)
        assert result.code == 2 and cause in result.err
    assert file.read_text() == content
