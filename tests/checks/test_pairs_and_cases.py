"""Small skills whose right answer is known. `tests/known_gaps.toml` lists those that fail.

A pair, in `tests/pairs`, is a broken skill and its fixed twin; `case.json` says where the fault is.

A case, in `tests/cases`, gives a `body`, the `raw` file, or one `step` to stand between two
harmless ones. It may add `front`matter, `files` beside the skill, `args` and `git = false`. It
expects any of: `verdict` (one of these), `flag` (the mode that the verdict names), and `fires` and
`quiet` (the start of a rule id, among criticals and warnings).
"""

import json
import shutil
import tomllib
from pathlib import Path

import pytest

TESTS = Path(__file__).parents[1]
STEPS = "# Job\n\n1. Run `npm test`.\n2. {}\n3. Write the totals to `totals.txt`.\n"

GAPS = tomllib.loads((TESTS / "known_gaps.toml").read_text(encoding="utf-8"))
PAIRS = sorted(path.parent.name for path in TESTS.glob("pairs/*/case.json"))
CASES = {
    path.stem: tomllib.loads(path.read_text(encoding="utf-8"))["case"]
    for path in sorted(TESTS.glob("cases/*.toml"))
}


def marks(group, name):
    """Strict, so that a gap that closes must leave the list. A crash is never a known gap."""
    gap = pytest.mark.xfail(reason="in known_gaps.toml", strict=True, raises=AssertionError)
    return [gap] if name in GAPS[group] else []


def pairs(group):
    return [pytest.param(name, marks=marks(group, name)) for name in PAIRS]


def only_skill(result):
    if "internal error" in result.err + result.out:
        pytest.fail(result.err)
    assert result.code in (0, 1), result.err
    return json.loads(result.out)["skills"][0]


def check_pair(workspace, name, side):
    # A copy, so that this repository's own files and configuration play no part.
    shutil.copytree(TESTS / "pairs" / name, workspace.root / name)
    case = json.loads((workspace.root / name / "case.json").read_text(encoding="utf-8"))
    host = [] if case["host"] == "any" else ["--host", case["host"]]
    result = workspace.run("check", "--format", "json", *host, f"{name}/{side}")
    return case, only_skill(result)["findings"]


@pytest.mark.parametrize("name", pairs("pairs-broken"))
def test_the_fault_of_a_pair_is_caught(workspace, name):
    case, findings = check_pair(workspace, name, "broken")
    first, last = case["lines"]
    assert any(
        finding["path"].endswith(case["file"])
        and finding["category"] in case["categories"]
        and first - 1 <= finding["end_line"]
        and first - 3 <= finding["line"] <= last + 1
        and (finding["severity"] != "info" or case.get("info_is_enough", False))
        for finding in findings
    ), case["what"]


@pytest.mark.parametrize("name", pairs("pairs-fixed"))
def test_the_fixed_skill_of_a_pair_is_clean(workspace, name):
    _, findings = check_pair(workspace, name, "fixed")
    assert [(f["rule"], f["line"]) for f in findings if f["severity"] != "info"] == []


@pytest.mark.parametrize(
    "case",
    [
        pytest.param(case, id=f"{group}-{case['name']}", marks=marks(group, case["name"]))
        for group, cases in CASES.items()
        for case in cases
    ],
)
def test_case(workspace, monkeypatch, case):
    front = f"---\nname: job\ndescription: Does a chore.\n{case.get('front', '')}---\n\n"
    text = case.get("raw") or front + (case.get("body") or STEPS.format(case["step"]))
    folder = workspace.root / "skills" / "job"
    for name, content in {"SKILL.md": text, **case.get("files", {})}.items():
        workspace.write((folder / name).resolve(), content)
    if case.get("git", True):
        workspace.git("init")
    monkeypatch.chdir(folder)

    result = workspace.run("check", "--format", "json", *case.get("args", []), ".")

    if result.code == 2 and "error" in case.get("verdict", []):
        return
    skill = only_skill(result)
    rules = [finding["rule"] for finding in skill["findings"] if finding["severity"] != "info"]
    if "verdict" in case:
        assert skill["verdict"] in case["verdict"], rules
    if "flag" in case:
        flag = skill["mode"]["flag"] if skill["mode"] else ""
        assert bool(flag) == bool(case["flag"]) and case["flag"] in flag
    if "fires" in case:
        assert any(rule.startswith(case["fires"]) for rule in rules), rules
    if "quiet" in case:
        assert not any(rule.startswith(case["quiet"]) for rule in rules), rules


def test_every_known_gap_names_a_pair_or_a_case():
    names = {group: [case["name"] for case in cases] for group, cases in CASES.items()}
    names |= {"pairs-broken": PAIRS, "pairs-fixed": PAIRS}
    assert GAPS.keys() == names.keys()
    assert [name for group in GAPS for name in GAPS[group] if name not in names[group]] == []
