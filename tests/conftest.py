import json
import subprocess
import sys
from itertools import count
from types import SimpleNamespace

import pytest


@pytest.fixture(autouse=True)
def temporary_home(tmp_path_factory, monkeypatch):
    """No test may see the real home folder's skills or agent configuration."""
    home = tmp_path_factory.mktemp("home")
    monkeypatch.setenv("HOME", str(home))
    monkeypatch.setenv("USERPROFILE", str(home))
    return home


class Workspace:
    """A scratch project, and the command line as a user would run it there."""

    QUESTION = "Ask the user which branch to deploy."

    def __init__(self, root, capsys):
        self.root = root
        self._capsys = capsys

    def write(self, path, content):
        file = self.root / path
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_bytes(content if isinstance(content, bytes) else content.encode())
        return file

    def skill(self, name, *steps, folder="skills", fields=""):
        """A skill with nothing wrong but what `steps` add. Its first step is on line 8."""
        head = f"---\nname: {name}\ndescription: Counts files.\n{fields}---\n\n# Steps\n\n"
        body = "\n\n".join([*steps, "Count the files and print the number."])
        return self.write(f"{folder}/{name}/SKILL.md", f"{head}{body}\n")

    def run(self, *arguments):
        from asymmetry.cli import run

        self._capsys.readouterr()
        code = run([str(argument) for argument in arguments])
        out, err = self._capsys.readouterr()
        return SimpleNamespace(code=code, out=out, err=err)

    def json(self, *arguments):
        return json.loads(self.run("check", "--format", "json", *arguments).out)

    def names(self, *arguments):
        return [skill["name"] for skill in self.json(*arguments)["skills"]]

    def git(self, *arguments):
        identity = ["-c", "user.name=Test", "-c", "user.email=test@example.com"]
        subprocess.run(["git", *identity, *arguments], check=True, capture_output=True)

    def commit(self):
        if not (self.root / ".git").exists():
            self.git("init", "-b", "main")
        self.git("add", "-A")
        self.git("commit", "--allow-empty", "-m", "Change")


@pytest.fixture
def workspace(tmp_path, monkeypatch, capsys):
    root = tmp_path / "project"
    root.mkdir()
    monkeypatch.chdir(root)
    return Workspace(root, capsys)


@pytest.fixture
def on_report(workspace, monkeypatch):
    """Runs a command as if the analysis had given a report that the test has built."""
    numbers = count()

    def run(report, command, *options, color=False):
        outcomes, folder = [*report.skills, *report.errors], f"run-{next(numbers)}"
        for number in range(len(outcomes)):
            workspace.write(f"{folder}/{number}/SKILL.md", "Count the files.")
        for number, problem in enumerate(report.skipped):
            workspace.skill(problem.path, folder=f"{folder}/tests/{number}")
        jobs = [] if command == "graph" else ["--jobs", 1]
        with monkeypatch.context() as patch:
            patch.setattr("asymmetry.batch.analyze_skill", lambda *_, **__: outcomes.pop(0))
            if color:
                patch.setattr(sys.stdout, "isatty", lambda: True)
                patch.setenv("TERM", "xterm")
                patch.setenv("NO_COLOR", "")
            result = workspace.run(command, folder, *jobs, *options)
        assert not outcomes, result.err
        return result

    return run


@pytest.fixture
def with_submodule(workspace):
    """A repository whose skill `caller` invokes `lint`, of the submodule `vendor/skills`."""
    workspace.skill("caller", "Invoke the `lint` skill.")
    for name in ("lint", "other"):
        workspace.skill(name, folder="vendor/skills")
    for command in (["init"], ["add", "-A"], ["commit", "-m", "Start"]):
        workspace.git("-C", "vendor/skills", *command)
    workspace.commit()
    return workspace
