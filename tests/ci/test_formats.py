import json
import subprocess
import sys
import tomllib
from importlib.resources import files

import pytest
from jsonschema import Draft202012Validator

from asymmetry import Report, analyze_text


def published(name):
    return json.loads(files("asymmetry.reports").joinpath("schemas", name).read_text("utf-8"))


def sarif(workspace, *arguments):
    return json.loads(workspace.run("check", "--format", "sarif", *arguments).out)["runs"][0]


def annotations(workspace):
    return workspace.run("check", "--format", "github").out.splitlines()


def test_the_published_schemas_are_current(tmp_path):
    subprocess.run([sys.executable, "-m", "asymmetry.schemas", tmp_path], check=True)
    current = {file.name: json.loads(file.read_text("utf-8")) for file in tmp_path.iterdir()}
    names = [file.name for file in (files("asymmetry.reports") / "schemas").iterdir()]
    advice = "run: python -m asymmetry.schemas reports/schemas"
    assert {name: published(name) for name in names} == current, advice


def test_real_output_fits_the_schemas(workspace):
    workspace.skill("a", workspace.QUESTION)
    workspace.skill("b", "One line\u2028separator. " + workspace.QUESTION)
    workspace.skill("c", folder="tests")
    workspace.run("baseline")

    def errors(name, content):
        validator = Draft202012Validator(published(f"{name}.schema.json"))
        return [error.message for error in validator.iter_errors(content)]

    for command in ("check", "report"):
        whole = workspace.run(command, ".", "absent", "--format", "json").out
        assert errors("report", json.loads(whole)) == []
        lines = workspace.run(command, ".", "absent", "--format", "jsonl").out.splitlines()
        records = list(map(json.loads, lines))
        assert [record["type"] for record in records] == ["error", "skipped", "skill", "skill"]
        assert [errors("report-line", record) for record in records] == [[]] * 4
    baseline = (workspace.root / ".asymmetry-baseline.json").read_text()
    assert errors("baseline", json.loads(baseline)) == []
    assert errors("config", tomllib.loads('fail-on = "never"\n[[overrides]]\npaths = ["a"]')) == []
    assert errors("config", {"fail_on": "never"}) != []


def test_sarif_has_help_regions_and_related_locations(workspace, monkeypatch):
    workspace.skill("a b", "Read `references/flow.md` and follow it.")
    workspace.write("skills/a b/references/flow.md", f"List the files. {workspace.QUESTION}")
    workspace.commit()
    monkeypatch.chdir("skills")
    run = sarif(workspace)
    (result,) = run["results"]
    rule = run["tool"]["driver"]["rules"][result["ruleIndex"]]
    assert (rule["id"], result["level"]) == (result["ruleId"], "error")
    assert rule["help"]["markdown"] and rule["fullDescription"]["text"]
    place = result["locations"][0]["physicalLocation"]
    assert place["artifactLocation"]["uri"] == "skills/a%20b/references/flow.md"
    assert (place["region"]["startLine"], place["region"]["startColumn"]) == (1, 17)
    assert result["relatedLocations"][0]["physicalLocation"]["region"]["startLine"] == 8
    assert "Fix: " in result["message"]["text"]


def test_sarif_fingerprints_survive_moved_lines_and_differ_between_skills(workspace):
    def fingerprints():
        return [
            result["partialFingerprints"]["asymmetry/v1"] for result in sarif(workspace)["results"]
        ]

    workspace.skill("a", workspace.QUESTION)
    workspace.skill("b", workspace.QUESTION)
    before = fingerprints()
    workspace.skill("a", "List the files.", workspace.QUESTION.replace(" which", "\nwhich"))
    assert fingerprints() == before and before[0] != before[1]


def test_sarif_reports_an_unreadable_input(workspace):
    (invocation,) = sarif(workspace, "absent.md")["invocations"]
    assert invocation["executionSuccessful"] is False
    assert invocation["toolExecutionNotifications"][0]["level"] == "error"


def test_a_finding_in_a_shared_file_is_printed_once(workspace):
    workspace.write("common/flow.md", workspace.QUESTION)
    for name in "ab":
        workspace.skill(name, "Read `../../common/flow.md` and follow it.")
    assert [skill["verdict"] for skill in workspace.json()["skills"]] == ["blocked"] * 2
    assert len(sarif(workspace)["results"]) == 1
    assert sum(line.startswith("::error") for line in annotations(workspace)) == 1
    assert workspace.run("check", "--format", "concise").out.count("critical[") == 1


def test_what_fails_no_gate_is_no_error_on_the_code_host(workspace):
    workspace.skill("old", workspace.QUESTION)
    workspace.run("baseline")
    workspace.skill("person", workspace.QUESTION, fields="metadata: {interactive: true}\n")
    notice, summary = annotations(workspace)
    assert notice.startswith("::notice file=skills/person/") and "1 baselined" in summary
    states = [(r["baselineState"], r["level"]) for r in sarif(workspace)["results"]]
    assert states == [("unchanged", "error"), ("new", "note")]


def test_names_and_text_cannot_start_a_workflow_command(workspace):
    workspace.write("a,b:c%\n::warning::x/SKILL.md", "Ask the user for 100% of the \x1b[31m list.")
    *commands, summary = annotations(workspace)
    assert commands[0].startswith(
        "::error file=a%2Cb%3Ac%25%0A%3A%3Awarning%3A%3Ax/SKILL.md,line=1"
    )
    assert [line.split()[0] for line in commands] == ["::error", "::notice"]
    assert "\x1b" not in commands[0] and summary.startswith("Checked 1 skill")


def test_paths_start_in_the_repository_when_run_from_beside_it(workspace, monkeypatch):
    workspace.skill("a", workspace.QUESTION)
    workspace.commit()
    monkeypatch.chdir("..")
    assert "file=skills/a/SKILL.md," in workspace.run("check", "project", "--format", "github").out


@pytest.fixture
def sarif_of_lines(workspace, on_report):
    """What `check` prints if it has a finding on each of these lines of `page.md`."""
    skill = analyze_text(workspace.QUESTION, "page.md", select="interactive")

    def run(lines):
        places = ({"line": n, "end_line": n, "fingerprint": str(n)} for n in lines)
        findings = [skill.findings[0].model_copy(update=place) for place in places]
        report = Report(skills=[skill.model_copy(update={"findings": findings})])
        return on_report(report, "check", "--format", "sarif")

    return run


@pytest.mark.parametrize(
    ("content", "hashes"),
    [  # Values that github/codeql-action gives.
        (b"", {1: "c129715d7a2bc9a3:1"}),
        (b" a\r\nb\n  \t\tc\r d", {1: "271789c17abda88f:1", 2: "54703d4cd895b18:1"}),
        (b"Lorem ipsum dolor sit amet.\n" * 10, {2: "a7f2ff13bc495cf2:2"}),
    ],
)
def test_line_hashes_are_those_of_githubs_upload_action(workspace, sarif_of_lines, content, hashes):
    workspace.write("page.md", content)
    results = json.loads(sarif_of_lines(hashes).out)["runs"][0]["results"]
    prints = [result["partialFingerprints"] for result in results]
    assert [each["primaryLocationLineHash"] for each in prints] == list(hashes.values())


def test_sarif_carries_the_hash_of_each_results_line(workspace):
    workspace.skill("a", workspace.QUESTION)
    (result,) = sarif(workspace)["results"]
    prints = result["partialFingerprints"]
    assert prints["primaryLocationLineHash"] == "497dc01a9ba26040:1"
    assert prints["asymmetry/v1"]


@pytest.mark.parametrize(
    ("results", "warning"), [(5_000, ""), (5_001, "shows only 5,000;"), (25_001, "rejects")]
)
def test_sarif_warns_at_githubs_limits(sarif_of_lines, results, warning):
    result = sarif_of_lines(range(1, results + 1))
    assert len(json.loads(result.out)["runs"][0]["results"]) == results
    assert warning in result.err
    assert ("code scanning" in result.err) == bool(warning)
