"""`audit` and `postmortem`, as they are run."""

import json
import os
import re
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from importlib.resources import files

import jsonschema
import pytest

from asymmetry.cli import run

TOKEN = "ghp_" + "a1B2c3D4" * 4
FAILURE = ["postmortem", "--command", "jq . a.json", "--error", "bash: jq: command not found"]
posix = pytest.mark.skipif(os.name != "posix", reason="needs FIFOs and resource limits")


@pytest.fixture
def cli(capsys, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return lambda *arguments: (run(list(map(str, arguments))), *capsys.readouterr())


@pytest.fixture
def log(tmp_path):
    return tmp_path / ".forensics" / "POSTMORTEMS.md"


@pytest.mark.parametrize("format", ["text", "markdown"])
def test_a_clean_run_has_nothing_to_fix_and_both_sweeps(cli, session, format):
    session.agent("Tidied.")
    code, out, _ = cli("audit", session.path, "--format", format)
    assert code == 0
    assert "nothing to fix" in out
    assert re.fullmatch("Permissions: .*Project docs: .*", out.splitlines()[-1])
    assert "score" not in out.lower()


def test_json_has_the_published_fields(cli, session):
    line = session.bash("jq .", "jq: command not found", 127)
    report = json.loads(cli("audit", session.path, "--format", "json")[1])
    assert report["schema_version"] == 1
    assert report["runs"][0]["tool_calls"] == 1
    (failure,) = report["failures"]
    assert (failure["class"], failure["layer"]) == ("capability-gap", "tool-transport")
    assert failure["evidence"][0]["position"] == line
    schema = (files("asymmetry.reports") / "schemas/audit.schema.json").read_text()
    jsonschema.validate(report, json.loads(schema))


def test_a_bad_transcript_exits_2_and_the_rest_are_audited(cli, session, tmp_path):
    code, out, err = cli("audit", tmp_path / "gone.jsonl", session.path)
    assert code == 2
    assert "gone.jsonl: cannot be read" in err
    assert "1 input could not be read" in out


def test_a_folder_is_searched_and_strangers_are_skipped_with_a_message(cli, session, tmp_path):
    (tmp_path / "package.json").write_text("{}")
    code, out, err = cli("audit", tmp_path)
    assert (code, session.path.name in out, "package.json" in err) == (0, True, True)
    (tmp_path / "empty").mkdir()
    assert cli("audit", tmp_path / "empty")[0] == 2


def test_no_output_replaces_a_transcript(cli, session):
    before = session.path.read_bytes()
    assert cli("audit", session.path, "--output", session.path)[0] == 2
    assert cli("postmortem", "--from", session.path, "--log", session.path)[0] == 2
    assert session.path.read_bytes() == before


@posix
def test_a_fifo_is_refused_without_waiting(cli, tmp_path):
    os.mkfifo(tmp_path / "pipe")
    for arguments in (["audit", "pipe"], [*FAILURE, "--log", "pipe"]):
        code, _, err = cli(*arguments)
        assert (code, "not a regular file" in err) == (2, True)


@pytest.mark.parametrize(("start", "lines"), [("", 1), ("[\n", 4)])
def test_the_limit_is_named(cli, tmp_path, start, lines):
    file = tmp_path / "long"
    file.write_text(start + f'"{"x" * (64_000_000 // lines)}",\n' * lines)
    code, _, err = cli("audit", file)
    file.unlink()
    assert (code, "the limit of 64,000,000 characters" in err) == (2, True)


def test_standard_input(session):
    command = [sys.executable, "-m", "asymmetry", "audit", "-"]
    done = subprocess.run(command, input=session.path.read_bytes(), capture_output=True, check=True)
    assert b"Tidy the project." in done.stdout


def test_nothing_printed_or_stored_holds_a_secret_or_an_address(cli, new_session, tmp_path, log):
    leak = f"{TOKEN} pat@example.com"
    session = new_session(f"Use {leak}")
    session.skill("ship", f"Run `./send {leak}`.")
    session.bash(f"./send {leak}", f"cat: {TOKEN}: No such file or directory", 1)
    session.bash(f"./send {leak} --now")
    session.bash(f"touch {leak}")
    session.denied(f"grep {leak}")
    session.rejected("Edit", {"file_path": TOKEN}, f"That is wrong: {leak}")
    session.agent(f"My mistake, {leak}")
    printed = [
        cli("audit", session.path, "--format", format, "--project", tmp_path)
        for format in ("text", "markdown", "json")
    ]
    printed.append(cli("postmortem", "--from", session.path))
    fields = ("--command", "--error", "--context", "--cause", "--rule")
    printed.append(cli("postmortem", *(word for field in fields for word in (field, leak))))
    for text in (*(out + err for _, out, err in printed), log.read_text()):
        assert "redacted" in text
        assert "a1b2c3" not in text.lower()
        assert "pat@" not in text


def test_transcript_text_stays_text(cli, new_session):
    session = new_session("\x1b]0;title\x07 <img src=x> [a](b) \u202e")
    assert not re.search("[\x1b\x07\u202e]", cli("audit", session.path)[1])
    assert r"\<img src=x\> \[a\](b)" in cli("audit", session.path, "--format", "markdown")[1]


def test_an_entry_is_filled_from_the_table_and_points_to_earlier_ones(cli, log):
    assert cli(*FAILURE, "--context", "Nightly build")[0] == 0
    first = log.read_text()
    assert re.search(r"^## \d{4}-\d\d-\d\dT[\d:]{8}Z ", first, re.M)
    for part in ("Nightly build", "jq . a.json", "`jq` is not installed", "Check for `jq`"):
        assert part in first
    assert (
        "Seen before"
        not in cli("postmortem", "--command", "rg", "--error", "rg: command not found")[1]
    )
    assert (
        "(line 3)"
        in cli("postmortem", "--command", "jq -r .", "--error", "zsh: command not found: jq")[1]
    )
    assert log.read_text().startswith(first)


def test_an_unknown_cause_is_open_unless_given(cli, log):
    cli("postmortem", "--command", "sync", "--error", "flux\n```\n## forged", "--rule", "Wait.")
    text = log.read_text()
    assert "**Root cause:** open" in text
    assert "**Preventive rule:** Wait." in text
    assert len(re.findall("^## ", text, re.M)) == 1


def test_from_logs_each_failure_and_nothing_for_a_clean_run(cli, session, log):
    assert cli("postmortem", "--from", session.path)[0] == 0
    assert not log.exists()
    session.bash("jq .", "jq: command not found", 127)
    cli("postmortem", "--from", session.path)
    assert "Seen before" in cli(*FAILURE)[1]


def test_from_logs_a_transcript_once(cli, new_session, log, tmp_path):
    session = new_session()
    session.bash("jq .", "jq: command not found", 127)
    cli("postmortem", "--from", session.path)
    first = log.read_text()
    (tmp_path / "copy.jsonl").write_bytes(session.path.read_bytes())
    for path in (session.path, "copy.jsonl"):
        assert cli("postmortem", "--from", path)[:2] == (
            0,
            f"Already in {log.relative_to(tmp_path)}, so nothing was added.\n",
        )
    assert log.read_text() == first

    session.bash("rg x", "rg: command not found", 127)
    out = cli("postmortem", "--from", session.path)[1]
    assert ("`rg`" in out, "`jq`" in out) == (True, False)

    other = new_session(sessionId="another")
    other.bash("jq .", "jq: command not found", 127)
    other.path.replace(session.path)
    assert "Seen before" in cli("postmortem", "--from", session.path)[1]


@pytest.mark.parametrize("arguments", [[], ["--command", "x"], ["--from", "x", "--error", "y"]])
def test_incomplete_or_mixed_options_are_refused(cli, log, arguments):
    assert cli("postmortem", *arguments)[0] == 2
    assert not log.exists()


def test_twenty_writers_lose_and_mix_nothing(cli, log, monkeypatch):
    # Short writes give the writers every chance to interleave.
    write = os.write
    monkeypatch.setattr(os, "write", lambda descriptor, data: write(descriptor, data[:16]))
    commands = [
        ["postmortem", "--command", f"job-{n}", "--error", f"job-{n} " * 200] for n in range(20)
    ]
    with ThreadPoolExecutor(20) as pool:
        assert list(pool.map(run, commands)) == [0] * 20
    title, *written = log.read_text().split("\n## ")
    assert title == "# Postmortems\n"
    jobs = [set(re.findall(r"job-\d+(?= job)", text)) for text in written]
    assert sorted(map(sorted, jobs)) == sorted([f"job-{n}"] for n in range(20))


@posix
def test_a_write_that_fails_halfway_leaves_the_log_whole(cli, log):
    import resource

    cli(*FAILURE)
    before = log.read_bytes()
    room = len(before) + 40
    done = subprocess.run(
        [sys.executable, "-B", "-m", "asymmetry", *FAILURE],
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (room, room)),
        capture_output=True,
        text=True,
    )
    assert (done.returncode, log.read_bytes()) == (2, before)
    assert "jq . a.json" in done.stdout
    assert "cannot be written" in done.stderr
