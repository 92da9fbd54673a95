"""A standard stream that is closed or full changes no exit code but its own."""

import os
import subprocess
import sys

import pytest

pytestmark = pytest.mark.skipif(not os.path.exists("/dev/full"), reason="needs /dev/full")


def shell(arguments):
    command = f'"$0" -m asymmetry {arguments}'
    return subprocess.run(["sh", "-c", command, sys.executable], capture_output=True, text=True)


@pytest.mark.parametrize("redirect", [">&-", ">/dev/full"])
@pytest.mark.parametrize("arguments", ["check", "suggest", "--version", "check --help"])
def test_results_that_cannot_be_written(workspace, arguments, redirect):
    workspace.skill("a", "Run:\n\n```bash\nnpm test || true\ngit commit\n```")
    done = shell(f"{arguments} {redirect}")
    assert done.returncode == 2
    assert done.stderr.startswith("error: standard output: cannot be written: ")
    assert done.stderr.count("\n") == 1


def test_a_closed_output_that_is_not_needed(workspace):
    workspace.skill("a")
    assert shell("check --output out.json >&- <&-").returncode == 0
    assert '"ready"' in (workspace.root / "out.json").read_text()


@pytest.mark.parametrize("redirect", ["2>&-", "2>/dev/full"])
@pytest.mark.parametrize(
    ("arguments", "code"), [("check gone", 2), ("check --no-such", 2), ("baseline", 0)]
)
def test_messages_that_cannot_be_written(workspace, arguments, code, redirect):
    workspace.skill("a", workspace.QUESTION)
    done = shell(f"{arguments} {redirect}")
    assert (done.returncode, done.stdout) == (code, "")


@pytest.mark.parametrize("arguments", ["check -", "audit -", "review --answers -"])
def test_an_input_that_is_closed_or_a_terminal(workspace, arguments):
    workspace.skill("a")
    ends = os.openpty()
    for redirect in ("<&-", f"<{os.ttyname(ends[1])}"):
        done = shell(f"{arguments} {redirect}")
        assert (done.returncode, done.stderr.count("\n")) == (2, 1)
        assert "nothing is piped in" in done.stderr
    for end in ends:
        os.close(end)
