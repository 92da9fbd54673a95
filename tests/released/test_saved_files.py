import json
import re


def skills(project, *options):
    return {skill["name"]: skill for skill in project.json(*options)["skills"]}


def test_every_entry_of_the_baseline_still_covers_its_finding(project):
    saved = json.loads((project.root / "baseline.json").read_bytes())["skills"].values()
    known = {
        name: [
            finding["baselined"] for finding in skill["findings"] if finding["severity"] != "info"
        ]
        for name, skill in skills(project).items()
    }
    assert known == {"count": []} | {each["name"]: [True] * len(each["findings"]) for each in saved}
    assert project.run("check").code == 0
    assert project.run("check", "--no-baseline").code == 1


def test_the_baseline_does_not_cover_a_new_finding(project):
    file = project.root / "skills" / "deploy" / "SKILL.md"
    file.write_text(file.read_text() + "\n## Finish\n\nAsk the user for a release title.\n")
    result = project.run("check")
    assert result.code == 1
    assert "release title" in result.out and "which branch" not in result.out


def test_updating_the_baseline_keeps_its_version_and_the_other_skills(project):
    file = project.root / "baseline.json"
    before = json.loads(file.read_bytes())
    assert project.run("baseline", "skills/count").code == 0
    assert json.loads(file.read_bytes()) == before


def test_the_fingerprint_of_a_finding_on_code_is_unchanged(project):
    saved = json.loads((project.root / "baseline.json").read_bytes())["skills"]
    before = {finding["fingerprint"] for finding in saved["skills/tidy/SKILL.md"]["findings"]}
    assert before <= {finding["fingerprint"] for finding in skills(project)["tidy"]["findings"]}


def test_the_configuration(project):
    found = skills(project)
    severity = {f["rule"]: f["severity"] for skill in found.values() for f in skill["findings"]}
    assert found.keys() == {"berths", "count", "deploy", "tidy", "tutor"}
    assert (found["deploy"]["host"], found["count"]["host"]) == ("claude-code", "codex")
    assert found["tutor"]["interactive_by_design"]
    assert "output/no-contract" not in severity
    assert severity["context/machine-path"] == severity["interactive/sign-off"] == "critical"
    assert any("shipit release" in finding["subject"] for finding in found["deploy"]["findings"])
    only_a_warning = ["skills/tidy", "--select", "context", "--no-baseline"]
    assert project.run("check", *only_a_warning).code == 1
    assert project.run("check", *only_a_warning, "--fail-on", "critical").code == 0


def test_the_configuration_in_pyproject(project):
    before, file = project.json(), project.root / "asymmetry.toml"
    tables = re.sub(r"^\[+", r"\g<0>tool.asymmetry.", file.read_text(), flags=re.M)
    project.write("pyproject.toml", f"[tool.asymmetry]\n{tables}")
    file.unlink()
    assert project.json() == before


def test_the_postmortem_log_is_kept_and_its_entries_are_recognised(project):
    log = project.root / "POSTMORTEMS.md"
    before = log.read_bytes()
    headings = [n for n, line in enumerate(before.splitlines(), 1) if line.startswith(b"## ")]
    again = [
        ["--command", "jq . tides.json", "--error", "bash: jq: command not found"],
        ["--command", "tide sync", "--error", "the moon is missing"],
        ["--from", "run.jsonl"],
    ]
    results = [project.run("postmortem", "--log", log, *arguments) for arguments in again]
    assert [result.code for result in results] == [0, 0, 0]
    assert all(f"(line {n})" in "".join(result.out for result in results) for n in headings)
    assert log.read_bytes().startswith(before)
