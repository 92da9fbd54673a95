import os
import shutil
import subprocess
import sys
import sysconfig
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]


@pytest.fixture
def try_repo(workspace, monkeypatch):
    """`pre-commit try-repo` on our hook's definition.

    The hook's repository gives the installed command, as a real install would need the network.
    With ASYMMETRY_TEST_INSTALL set, pre-commit installs this checkout for itself.
    """
    hooks = ROOT
    if not os.environ.get("ASYMMETRY_TEST_INSTALL"):
        definition = (ROOT / ".pre-commit-hooks.yaml").read_text("utf-8")
        assert "language: python" in definition
        local = definition.replace("language: python", "language: system")
        hooks = workspace.write("../hooks/.pre-commit-hooks.yaml", local).parent
        with monkeypatch.context() as patch:
            patch.chdir(hooks)
            workspace.git("init")
            workspace.commit()
        monkeypatch.setenv("PATH", sysconfig.get_path("scripts"), prepend=os.pathsep)

    def run():
        workspace.git("add", "-A")
        command = [sys.executable, "-m", "pre_commit", "try-repo", "--verbose", str(hooks)]
        return subprocess.run(command, capture_output=True, text=True)

    return run


@pytest.mark.skipif(not shutil.which("git"), reason="git is not on PATH")
def test_the_hook_checks_the_skill_that_owns_a_changed_file(workspace, try_repo):
    workspace.skill("old", workspace.QUESTION)
    workspace.skill("tool", "Read `references/flow.md` and follow it.")
    workspace.write("skills/tool/references/flow.md", "List the files.\n")
    workspace.commit()

    workspace.write("README.md", "Our skills.\n")
    run = try_repo()
    assert run.returncode == 0 and "Passed" in run.stdout, run.stdout
    assert "Checked" not in run.stdout

    workspace.write("skills/tool/references/flow.md", "Ask the user for a title.\n")
    run = try_repo()
    assert run.returncode == 1
    assert "skills/tool/references/flow.md:1" in run.stdout and "skills/old" not in run.stdout
