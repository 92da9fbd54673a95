"""A baseline holds when another version reads the same sentence differently."""

import builtins
import hashlib
import json
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from functools import partialmethod

import pytest
from filelock import SoftFileLock

from asymmetry import analyze_many

ASK = "Ask the user which branch to deploy."
OTHER = "Ask the user for a release title."
WAIT = "Do not go on until they have answered."
NEED = "Fetch the berths with `mcp__harbour__list_berths`."
BAN = "Do not deploy until the user approves the plan."
APPROVAL = "Wait for the user to approve the plan."
FILE = ".asymmetry-baseline.json"


def entry(rule, span, *, twin=1, file="skill.md", **fields):
    """As 0.1.0 wrote it."""
    key = f"{rule} {file} {' '.join(span.split())} {twin}"
    fingerprint = hashlib.sha256(key.encode()).hexdigest()[:20]
    return {
        "rule": rule,
        "fingerprint": fingerprint,
        "severity": "critical",
        "always": True,
    } | fields


def accept(workspace, *entries):
    skills = {"skills/a/SKILL.md": {"name": "a", "findings": entries}}
    workspace.write(FILE, json.dumps({"version": 1, "skills": skills}))


def known(workspace, steps, *entries):
    workspace.skill("a", *steps)
    accept(workspace, *entries)
    (skill,) = workspace.json()["skills"]
    return [f["baselined"] for f in skill["findings"] if f["severity"] != "info"]


@pytest.fixture
def known_on(workspace, monkeypatch):
    """Whether a finding of `rule` would be known, had a reader put it on `span`."""

    def run(text, rule, span, *entries):
        workspace.skill("a", text, "## Finish", OTHER)
        accept(workspace, *entries)
        (report,), column = analyze_many("skills/a"), text.index(span) + 1
        place = {"line": 8, "end_line": 8, "column": column, "end_column": column + len(span)}
        kind = {"rule": rule, "category": rule.partition("/")[0], "fingerprint": "other"}
        finding = report.findings[-1].model_copy(update=place | kind | {"severity": "critical"})
        report = report.model_copy(update={"findings": [finding]})
        with monkeypatch.context() as patch:
            patch.setattr("asymmetry.batch.analyze_skill", lambda *_, **__: report)
            return workspace.json()["skills"][0]["findings"][0]["baselined"]

    return run


@pytest.mark.parametrize(
    ("text", "old"),
    [
        (ASK, entry("interactive/approval", ASK)),
        (ASK, entry("interactive/ask-if", ASK, always=False)),
        (f"1. Run `make`.\n2. {BAN}", entry("interactive/approval", BAN, always=False)),
        (NEED, entry("context/credential", NEED, severity="warning")),
        (f"- **{ASK}**", entry("interactive/approval", f"**{ASK}**")),
        ("> Ask the user which\n> branch to deploy.", entry("interactive/approval", ASK)),
        (f"List the tags. {ASK}", entry("interactive/ask", f"List the tags. {ASK}")),
        (f"## Branch\n\n- {ASK}", entry("interactive/ask-if", f"Branch - {ASK}")),
        (f"{ASK}\n\n- main\n- next", entry("interactive/ask", f"{ASK} - main")),
    ],
)
def test_the_rule_and_the_span_may_change(workspace, text, old):
    assert known(workspace, [text], old) == [True]


def test_in_a_page_that_the_skill_loads(workspace):
    workspace.write("skills/a/references/keys.md", f"{ASK}\n")
    steps = ["Name each key by following `references/keys.md`."]
    assert known(workspace, steps, entry("interactive/approval", ASK, file="keys.md")) == [True]
    assert known(workspace, steps, entry("interactive/approval", ASK)) == [False]


@pytest.mark.parametrize(
    ("text", "old"),
    [
        (ASK, entry("input/implicit", ASK)),
        (ASK, entry("interactive/approval", OTHER)),
        (ASK, entry("interactive/approval", ASK, severity="warning")),
        (ASK, entry("interactive/ask", "Ask the user which branch")),
        (ASK, entry("interactive/ask-if", ASK, always=False, subject="Ask (on some runs)")),
        (APPROVAL, entry("interactive/approval", APPROVAL, always=False)),
        ("Ask the user whether to run `make`.", entry("interactive/command", "make")),
        ("1. Run `git commit --amend`.", entry("interactive/command", "git commit")),
        ("1. Run:\n\n```bash\ngit commit --amend\n```", entry("interactive/command", "git commit")),
    ],
)
def test_what_is_new_stays_new(workspace, text, old):
    assert known(workspace, [text], old) == [False]


def test_an_entry_covers_one_finding(workspace):
    steps = [ASK, "## Again", ASK]
    first, second = (entry("interactive/approval", ASK, twin=twin) for twin in (1, 2))
    assert known(workspace, steps, first) == [True, False]
    assert known(workspace, steps, first, second) == [True, True]
    assert known(workspace, steps, entry("interactive/ask", ASK)) == [True, False]


def test_a_suppressed_finding_keeps_its_entry(workspace):
    steps = ["<!-- asymmetry-ignore interactive: on call -->", ASK, "## Again", ASK]
    assert known(workspace, steps, entry("interactive/ask", ASK)) == [False]


@pytest.mark.parametrize(("old", "new"), [(ASK, WAIT), (WAIT, ASK)])
def test_either_sentence_of_a_gate_may_be_picked(known_on, old, new):
    before = entry("interactive/ask", old)
    assert known_on(f"{ASK} {WAIT}", "interactive/approval", new, before)


@pytest.mark.parametrize("text", [f"{OTHER} {ASK}", f"{OTHER} List the tags. {ASK}"])
def test_another_question_in_the_block_is_another_gate(known_on, text):
    assert not known_on(text, "interactive/ask", OTHER, entry("interactive/ask", ASK))


def test_a_gate_does_not_reach_into_the_next_block(known_on):
    before = entry("interactive/approval", WAIT)
    assert not known_on(f"{ASK}\n\n{WAIT}", "interactive/ask", ASK, before)


@pytest.mark.parametrize(
    ("rule", "sentence", "token"),
    [
        ("input/argument", "Sum up the minutes in $ARGUMENTS.", "$ARGUMENTS"),
        ("context/machine-path", "Read `~/notes/clients.md` first.", "~/notes/clients.md"),
        ("interactive/delegated", "Invoke the `proofread` skill.", "`proofread`"),
    ],
)
def test_a_token_may_widen_to_its_sentence(known_on, rule, sentence, token):
    assert known_on(sentence, rule, sentence, entry(rule, token))
    assert not known_on(sentence, rule, sentence, entry(rule, "$1"))


def test_an_up_to_date_baseline_reads_nothing_again(workspace, monkeypatch):
    workspace.skill("a", ASK)
    workspace.run("baseline")
    workspace.skill("a", ASK, "## Finish", OTHER)
    opened, real = [], builtins.open
    monkeypatch.setattr(builtins, "open", lambda *a, **k: opened.append(str(a[0])) or real(*a, **k))
    assert "1 baselined" in workspace.run("check").out
    assert sum(path.endswith("SKILL.md") for path in opened) == 1


def test_commands_at_once_keep_each_others_entries(workspace):
    names = [f"skill-{number}" for number in range(5)]
    files = [workspace.skill(name, workspace.QUESTION) for name in names]
    command = [sys.executable, "-m", "asymmetry", "baseline", "--output", "accepted.json"]
    running = [subprocess.Popen([*command, file], stderr=subprocess.DEVNULL) for file in files]

    assert [process.wait() for process in running] == [0] * 5
    entries = json.loads((workspace.root / "accepted.json").read_text())["skills"]
    assert [entry["name"] for entry in entries.values()] == names
    assert sorted(path.name for path in workspace.root.iterdir()) == ["accepted.json", "skills"]


def test_a_lock_that_is_never_released_is_an_error(workspace, monkeypatch):
    workspace.skill("deploy", workspace.QUESTION)
    impatient = partialmethod(SoftFileLock.acquire, timeout=0)
    monkeypatch.setattr(SoftFileLock, "acquire", impatient)
    with ThreadPoolExecutor(1) as other, SoftFileLock("accepted.json.lock"):
        result = other.submit(workspace.run, "baseline", "--output", "accepted.json").result()

    assert (result.code, "accepted.json.lock" in result.err) == (2, True)
    assert not (workspace.root / "accepted.json").exists()
