import json
import os
import pty
import signal
import subprocess
import sys
from concurrent.futures import Executor, Future, ProcessPoolExecutor, ThreadPoolExecutor

import pytest

import asymmetry
from asymmetry import batch

COUNT = 80
NAMES = [f"s{number:02}" for number in range(COUNT)]

# The real command line, with a fault or a delay put into the analysis of chosen skills.
PATCHED = """
import os, signal, time
from asymmetry import batch, cli

analyze = batch.analyze_skill

def patched(skill, *rest, **keywords):
    {}
    return analyze(skill, *rest, **keywords)

batch.analyze_skill = patched
cli.main()
"""
needs_fork = pytest.mark.skipif(sys.platform != "linux", reason="workers must inherit the patch")


@pytest.fixture
def many(workspace):
    for name in NAMES:
        workspace.skill(name, f"Ask the user which branch of {name} to deploy.")
    return workspace


def start(statement, *arguments, **keywords):
    command = [sys.executable, "-c", PATCHED.format(statement), "check", "--jobs", "2", *arguments]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    # A shell starts a background job with Ctrl-C ignored, and children inherit that.
    keywords["preexec_fn"] = lambda: signal.signal(signal.SIGINT, signal.SIG_DFL)
    return subprocess.Popen(command, text=True, start_new_session=True, **pipes | keywords)


@pytest.mark.parametrize("format", ["json", "jsonl", "text"])
def test_output_is_the_same_for_any_number_of_jobs(many, format):
    serial = many.run("check", "--format", format, "--jobs", 1)
    assert serial.out.count("s79/SKILL.md") >= 1
    assert many.run("check", "--format", format, "--jobs", 3) == serial


def test_a_few_skills_start_no_pool(workspace, monkeypatch):
    monkeypatch.setattr(ProcessPoolExecutor, "__init__", None)
    workspace.skill("a")
    workspace.skill("b")
    assert workspace.names("--jobs", 8) == ["a", "b"]


@needs_fork
def test_a_dead_worker_costs_one_result(many):
    die = "if skill.name in ('s03', 's04', 's70'): os.kill(os.getpid(), signal.SIGKILL)"
    process = start(die, "--format", "json")
    out, err = process.communicate(timeout=120)
    report = json.loads(out)
    assert process.returncode == 2 and "Traceback" not in err
    assert [error["path"][7:10] for error in report["errors"]] == ["s03", "s04", "s70"]
    assert len(report["skills"]) == COUNT - 3


def test_a_fault_in_one_analysis_costs_one_result(many, monkeypatch):
    analyze = batch.analyze_skill
    monkeypatch.setattr(
        batch, "analyze_skill", lambda s, *a, **k: 1 / 0 if s.name == "s01" else analyze(s, *a, **k)
    )
    report = many.json("--jobs", 1)
    assert len(report["skills"]) == COUNT - 1
    assert "internal error (ZeroDivisionError" in report["errors"][0]["message"]


@needs_fork
@pytest.mark.parametrize("whole_group", [True, False])
def test_json_lines_stream_and_ctrl_c_ends_every_process(many, whole_group):
    process = start("if skill.name > 's07': time.sleep(600)", "--format", "jsonl")
    assert json.loads(process.stdout.readline())["name"] == "s00"
    (os.killpg if whole_group else os.kill)(process.pid, signal.SIGINT)
    # Workers hold the pipes too, so this returns only once they have all gone.
    assert process.communicate(timeout=60)[1] == ""
    assert process.returncode == 130


@pytest.mark.parametrize("format", ["jsonl", "text"])
def test_a_closed_pipe_ends_it_quietly(many, format):
    reader, writer = os.pipe()
    os.close(reader)
    process = start("pass", "--format", format, stdout=writer)
    os.close(writer)
    assert process.communicate(timeout=60)[1] == ""
    assert process.returncode == 141


def on_a_terminal(statement, stream, **environment):
    screen, terminal = pty.openpty()
    environment = {**os.environ, "TERM": "xterm", "NO_COLOR": "", **environment}
    process = start(statement, env=environment, **{"stdout": subprocess.DEVNULL, stream: terminal})
    os.close(terminal)
    shown = b""
    with open(screen, "rb", buffering=0) as file:
        try:
            while chunk := file.read(65536):
                shown += chunk
        except OSError:  # How Linux says that the other end has closed.
            pass
    process.communicate(timeout=60)
    return shown.decode()


def test_a_long_run_shows_progress_only_on_a_terminal(many):
    slow = "if skill.name == 's00': time.sleep(0.6)"
    assert f"/{COUNT}" in on_a_terminal(slow, "stderr")
    assert "Analysing" not in start(slow).communicate(timeout=60)[1]


def test_colour_needs_a_terminal_and_no_no_color(workspace):
    workspace.skill("a", workspace.QUESTION)
    assert "\x1b[" in on_a_terminal("pass", "stdout")
    assert "\x1b[" not in on_a_terminal("pass", "stdout", NO_COLOR="1")
    assert "\x1b[" not in workspace.run("check").out


@pytest.mark.parametrize("kind", [ThreadPoolExecutor, ProcessPoolExecutor])
def test_the_batch_api_takes_any_executor_and_leaves_it_open(many, kind):
    expected = list(asymmetry.analyze_many(["skills"]))
    assert [report.name for report in expected] == NAMES
    with kind(2) as executor:
        assert list(asymmetry.analyze_many(["skills"], executor=executor)) == expected
        assert executor.submit(int, "1").result() == 1


def test_a_batch_outlives_an_executor_that_breaks(many):
    with ProcessPoolExecutor(1) as executor:
        assert executor.submit(os._exit, 1).exception()
        reports = asymmetry.analyze_many(["skills"], executor=executor)
        assert [report.name for report in reports] == NAMES


def test_the_batch_api_works_only_a_little_ahead(many):
    class Counting(Executor):
        skills = 0

        def submit(self, function, jobs):
            self.skills += len(jobs)
            future = Future()
            future.set_result(function(jobs))
            return future

    executor = Counting()
    assert next(asymmetry.analyze_many(["skills"], executor=executor, jobs=1)).name == "s00"
    assert 0 < executor.skills < COUNT / 2


THREADS = """
import os, threadpoolctl
threads = lambda: [pool["num_threads"] for pool in threadpoolctl.threadpool_info()]
"""


def test_the_command_gives_numpy_one_thread(workspace):
    workspace.skill("a")
    code = f"{THREADS}import atexit, asymmetry.cli as c\natexit.register(lambda: print(threads()))"
    command = [sys.executable, "-c", f"{code}\nc.main()", "check"]
    environment = os.environ | {"OPENBLAS_NUM_THREADS": "2"}
    run = subprocess.run(command, capture_output=True, text=True, env=environment)
    assert set(json.loads(run.stdout.splitlines()[-1])) <= {1}


@needs_fork
def test_the_api_limits_its_workers_and_leaves_its_caller_alone(many):
    code = f"""{THREADS}
import numpy, asymmetry
before = dict(os.environ), threads()
from asymmetry import batch
batch.run_job = lambda job: batch.problem(job.target.path, str(max(threads(), default=1)))
assert {{each.message for each in asymmetry.analyze_many(["skills"], jobs=2)}} == {{"1"}}
assert (dict(os.environ), threads()) == before
"""
    environment = os.environ | {"OPENBLAS_NUM_THREADS": "2"}
    subprocess.run([sys.executable, "-c", code], check=True, env=environment)
