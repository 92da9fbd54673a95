import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
import yaml

ROOT = Path(__file__).parents[2]
ACTION = yaml.safe_load((ROOT / "action.yml").read_text("utf-8"))


def run_check_step(workspace, **inputs):
    """Runs the step's own script as the runner does."""
    step = ACTION["runs"]["steps"][-1]
    values = {f"inputs.{name}": spec["default"] for name, spec in ACTION["inputs"].items()}
    values |= {f"inputs.{name.replace('_', '-')}": value for name, value in inputs.items()}
    values["steps.install.outputs.command"] = str(Path(sys.executable).with_name("asymmetry"))
    temporary = workspace.root.parent
    environment = {
        **os.environ,
        **{name: values[expression.strip("${} ")] for name, expression in step["env"].items()},
        "RUNNER_TEMP": str(temporary),
        "GITHUB_OUTPUT": str(temporary / "output"),
        "GITHUB_STEP_SUMMARY": str(temporary / "summary"),
    }
    command = ["bash", "--noprofile", "--norc", "-eo", "pipefail", "-c", step["run"]]
    return subprocess.run(command, env=environment, capture_output=True, text=True)


def test_it_annotates_summarises_and_fails(workspace):
    workspace.skill("deploy", workspace.QUESTION)
    run = run_check_step(workspace, sarif_file="out.sarif")
    assert run.returncode == 1
    assert run.stdout.startswith("::error file=skills/deploy/SKILL.md,line=8,")
    assert "deploy" in (workspace.root.parent / "summary").read_text()
    assert (workspace.root.parent / "output").read_text() == "exit-code=1\n"
    assert json.loads((workspace.root / "out.sarif").read_text())["runs"][0]["results"]


def test_its_inputs_reach_the_command(workspace):
    workspace.skill("a", workspace.QUESTION, folder="my skills")
    workspace.skill("b")
    workspace.commit()
    paths = "my skills\nskills\n"
    assert "Checked 2 skills" in run_check_step(workspace, paths=paths).stdout
    assert run_check_step(workspace, fail_on="never").returncode == 0
    assert run_check_step(workspace, fail_on="never", min_score="8").returncode == 1
    assert run_check_step(workspace, args="--host codex\n--ignore interactive").returncode == 0
    assert run_check_step(workspace, since="HEAD").returncode == 0


@pytest.mark.skipif(not shutil.which("actionlint"), reason="actionlint is not on PATH")
def test_actionlint_accepts_the_action_and_the_documented_workflows(workspace):
    workspace.write("action.yml", (ROOT / "action.yml").read_bytes())
    # actionlint reads a composite action's metadata but not its steps, so they get a workflow.
    inputs = {name: {"type": "string"} for name in ACTION["inputs"]}
    job = {"runs-on": "ubuntu-latest", "steps": ACTION["runs"]["steps"]}
    steps = {"on": {"workflow_call": {"inputs": inputs}}, "jobs": {"steps": job}}
    workspace.write(".github/workflows/steps.yml", yaml.safe_dump(steps))
    blocks = (ROOT / "docs/ci.md").read_text("utf-8").split("```")
    documented = [block.removeprefix("yaml") for block in blocks if "runs-on:" in block]
    assert documented
    for number, text in enumerate(documented):
        local = text.replace("OWNER/asymmetry@REF", "./")
        workspace.write(f".github/workflows/documented-{number}.yml", local)
    workspace.commit()
    run = subprocess.run(["actionlint"], capture_output=True, text=True)
    assert (run.returncode, run.stdout) == (0, "")


def test_the_summary_can_be_the_diff(workspace):
    workspace.skill("a")
    workspace.commit()
    workspace.skill("a", "Run `npm test || true`.")
    assert run_check_step(workspace).returncode == 0
    (summary := workspace.root.parent / "summary").unlink()
    run = run_check_step(workspace, diff="HEAD")
    assert run.returncode == 1 and "::warning file=skills/a/SKILL.md" in run.stdout
    assert summary.read_text("utf-8").startswith("## 1 skill touched: 1 worse")
    assert run_check_step(workspace, diff="HEAD", fail_on="never").returncode == 0
    assert run_check_step(workspace, diff="HEAD", diff_args="--ignore silent").returncode == 0
    assert run_check_step(workspace, diff="absent", fail_on="never").returncode == 2
