import inspect
from concurrent.futures import ThreadPoolExecutor

import pytest

import asymmetry

KEYWORDS = {
    "host": "codex",
    "given": ["branch"],
    "select": ["interactive"],
    "ignore": ["silent"],
    "pedantic": True,
    "config": False,
}


def parameters(function):
    return [
        f"{p.name} {p.kind.name}" + ("" if p.default is p.empty else f" = {p.default!r}")
        for p in inspect.signature(function).parameters.values()
    ]


def test_the_exports(released):
    assert released("api").keys() <= set(asymmetry.__all__)


def test_a_signature_gains_only_optional_keywords(released):
    for name, before in released("api").items():
        exported = getattr(asymmetry, name)
        if isinstance(before, dict):
            now = {key: field.is_required() for key, field in exported.model_fields.items()}
            assert before.items() <= now.items(), name
            assert not any(now[key] for key in now.keys() - before.keys()), name
        else:
            now = parameters(exported)
            assert [each for each in now if each in before] == before, name
            assert all("KEYWORD_ONLY = " in each for each in now if each not in before), name


def test_what_the_functions_take_and_return(project):
    report = asymmetry.analyze(project.root / "skills" / "deploy", **KEYWORDS)
    assert isinstance(report, asymmetry.Report)
    assert isinstance(report.skills[0].findings[0], asymmetry.Finding)

    skill = asymmetry.analyze_text(project.QUESTION, "a.md", **KEYWORDS)
    assert isinstance(skill, asymmetry.SkillReport)
    assert (skill.path, skill.verdict) == ("a.md", "blocked")

    with ThreadPoolExecutor(1) as pool:
        targets = ["absent.md", "skills/count"]
        many = asymmetry.analyze_many(targets, executor=pool, jobs=1, full=True, **KEYWORDS)
        assert [type(each) for each in many] == [asymmetry.Problem, asymmetry.SkillReport]


def test_the_error(workspace):
    with pytest.raises(asymmetry.InputError) as raised:
        asymmetry.analyze("absent.md")
    assert str(raised.value) == f"absent.md: {raised.value.message}"
    assert raised.value.path == "absent.md"
