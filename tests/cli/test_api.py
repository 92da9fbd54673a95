import pytest

import asymmetry


def test_a_path_gives_the_report_that_the_command_prints(workspace):
    report = asymmetry.analyze(workspace.skill("a", workspace.QUESTION).parent)
    printed = workspace.run("report", "--format", "json", workspace.root / "skills/a").out
    assert report == asymmetry.Report.model_validate_json(printed)
    assert report.skills[0].verdict == "blocked"


def test_a_string_is_analysed_without_the_configuration_unless_asked(workspace):
    workspace.write("asymmetry.toml", 'ignore = ["interactive"]')
    report = asymmetry.analyze_text(workspace.QUESTION, "draft.md", host="codex")
    assert (report.path, report.host, report.verdict) == ("draft.md", "codex", "blocked")
    assert asymmetry.analyze_text(workspace.QUESTION, config=True).verdict != "blocked"
    assert asymmetry.analyze_text(workspace.QUESTION, ignore="interactive").verdict != "blocked"


def test_bad_input_raises(workspace):
    with pytest.raises(asymmetry.InputError, match="no such file"):
        asymmetry.analyze("absent/SKILL.md")
    with pytest.raises(asymmetry.InputError, match="is empty"):
        asymmetry.analyze_text(" ")
    with pytest.raises(asymmetry.InputError, match="did you mean `codex`"):
        asymmetry.analyze_text("Count.", host="codx")
    with pytest.raises(TypeError, match="hots"):
        asymmetry.analyze_text("Count.", hots="codex")


def test_a_batch_yields_its_problems(workspace):
    workspace.skill("a")
    kinds = [type(item) for item in asymmetry.analyze_many(["skills", "absent"])]
    assert kinds == [asymmetry.Problem, asymmetry.SkillReport]
    assert list(asymmetry.analyze_many([])) == []
