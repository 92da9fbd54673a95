"""`asymmetry review`, and what stored answers do to the other commands."""

import json

import pytest

import asymmetry

STORE = ".asymmetry-answers.json"
ASK = "Ask the user which branch to deploy."
MISSED = "The colour is teal."
SWALLOW = "Run this:\n\n```bash\nnpm run build || true\n```"
GERMAN = """---
name: zahl
description: Zählt Dateien.
---

# Schritte

Frage den Benutzer, welcher Ordner für die Zählung verwendet werden soll.

Zähle die Dateien in dem Ordner und gib die Zahl mit einer kurzen Erklärung aus.
"""


def questions(workspace, *arguments):
    result = workspace.run("review", *arguments)
    assert result.code == 0, result.err
    return [question for file in json.loads(result.out)["files"] for question in file["questions"]]


def reply(workspace, answers):
    workspace.write("reply.json", json.dumps({"answers": answers}))
    return workspace.run("review", "--answers", "reply.json")


def answer(workspace, by_text):
    ids = {question["text"]: question["id"] for question in questions(workspace, "--all")}
    result = reply(workspace, {ids[text]: given for text, given in by_text.items()})
    assert result.code == 0, result.err


def report(workspace, *arguments):
    return workspace.json(*arguments)["skills"][0]


def rules(workspace, *arguments):
    return [f["rule"] for f in report(workspace, *arguments)["findings"] if f["severity"] != "info"]


def test_it_lists_a_doubtful_sentence_with_its_context_and_not_the_rest(workspace):
    workspace.skill("deploy", "Open the log.", ASK)
    (question,) = (q for q in questions(workspace) if q["text"] == ASK)
    assert (question["line"], question["heading"]) == (10, "Steps")
    assert question["before"] == "Open the log."
    assert len(questions(workspace)) < len(questions(workspace, "--all")) == 4


def test_an_answer_replaces_the_tagger_in_every_report_but_not_with_no_config(workspace):
    path = workspace.skill("deploy", ASK)
    answer(workspace, {ASK: "none"})
    assert ASK not in [question["text"] for question in questions(workspace)]
    assert (report(workspace)["verdict"], report(workspace)["answers_used"]) == ("ready", 1)
    assert asymmetry.analyze(path).skills[0].verdict == "ready"
    assert asymmetry.analyze(path, config=False).skills[0].verdict == "blocked"
    assert rules(workspace, "--no-config") == ["interactive/ask"]
    for command in (["check"], ["report"], ["report", "--format", "html"]):
        assert "1 stored answer used" in workspace.run(*command).out
    workspace.skill("other")
    assert "1 stored answer used" in " ".join(workspace.run("report").out.split())


@pytest.mark.parametrize(
    ("given", "rule"),
    [
        ("ask", "interactive/ask"),
        ("Ask, if", "interactive/ask-if"),
        ("ask missing", "interactive/ask-if"),
        ("approval", "interactive/approval"),
        ("handoff", "interactive/handoff"),
        ("input", "input/implicit"),
        ("conversation", "context/conversation"),
        ("editor", "context/editor"),
        ("credential", "context/credential"),
        ("service", "context/credential-service"),
        ("server", "context/machine-prerequisite"),
        ("folder", "context/machine-folder"),
        ("varies", "output/varies"),
        ("branches", "output/branches"),
        ("fallback", "silent/fallback"),
        ("guess", "silent/guess"),
    ],
)
def test_each_fault_gives_its_finding(workspace, given, rule):
    workspace.skill("paint", MISSED)
    answer(workspace, {MISSED: given})
    assert rules(workspace) == [rule]


def test_the_graph_still_decides(workspace):
    guard = "At night, take main."
    workspace.skill("deploy", f"{ASK} {guard}")
    answer(workspace, {ASK: "ask", guard: "none"})
    assert rules(workspace) == ["interactive/ask"]
    answer(workspace, {guard: "go-on"})
    assert rules(workspace) == []


def test_an_answer_about_a_sentence_leaves_its_command_alone(workspace):
    step = "Run `git rebase -i main`."
    workspace.skill("tidy", step)
    asked = questions(workspace, "--all")
    reply(workspace, {q["id"]: "none" for q in asked if "rule" not in q})
    assert rules(workspace) == ["interactive/command"]


def test_a_finding_in_code_can_be_rejected_until_its_line_changes(workspace):
    workspace.skill("build", SWALLOW)
    answer(workspace, {"npm run build || true": "none"})
    assert (rules(workspace), report(workspace)["answers_used"]) == ([], 1)
    workspace.skill("build", SWALLOW.replace("build", "release"))
    assert rules(workspace) == ["silent/swallow"]


def test_a_doubtful_finding_in_code_can_be_confirmed(workspace):
    workspace.skill("build", "Run this:\n\n```bash\nexport-reports --from /opt/reports/all\n```")
    (doubtful,) = rules(workspace, "--pedantic")
    assert rules(workspace) == []
    reply(workspace, {q["id"]: "fault" for q in questions(workspace) if "rule" in q})
    assert rules(workspace) == [doubtful]


@pytest.mark.parametrize(
    ("old", "new", "holds"),
    [
        ("which branch", "which\r\nbranch", True),
        ("# Steps", "Be brief.\n\n# Steps", True),
        ("which branch", "which tag", False),
        ("# Steps", "# Work", False),
        ("Count the files", "Count the folders", False),
    ],
)
def test_an_answer_lapses_with_its_sentence_or_context(workspace, old, new, holds):
    path = workspace.skill("deploy", ASK)
    answer(workspace, {ASK: "none"})
    path.write_bytes(path.read_bytes().replace(old.encode(), new.encode()))
    assert (rules(workspace) == []) is holds
    assert ("no longer match: 1" in workspace.run("check").out) is not holds
    reply(workspace, {})
    assert (ASK in (workspace.root / STORE).read_text()) is holds


def test_a_person_can_add_a_sentence(workspace):
    workspace.skill("paint", "The **colour** is teal.")
    files = {"./skills/paint/SKILL.md": [{"text": MISSED, "answer": "handoff"}]}
    workspace.write(STORE, json.dumps({"version": 1, "files": files}).encode("utf-8-sig"))
    assert rules(workspace) == ["interactive/handoff"]
    reply(workspace, {})
    (stored,) = json.loads((workspace.root / STORE).read_text())["files"]["skills/paint/SKILL.md"]
    assert stored["id"]
    assert rules(workspace) == ["interactive/handoff"]


def store(workspace, files):
    workspace.write(STORE, json.dumps({"version": 1, "files": files}))


@pytest.mark.parametrize(
    "text", ["2. The colour is [teal](a.md).", "- [ ] The colour is <b>teal</b>", MISSED]
)
def test_an_added_sentence_matches_with_or_without_its_markup(workspace, text):
    workspace.skill("paint", "The colour is [teal](https://example.com/teal).")
    store(workspace, {"skills/paint/SKILL.md": [{"text": text, "answer": "handoff"}]})
    assert rules(workspace) == ["interactive/handoff"]


def test_two_spellings_of_a_path_both_count(workspace):
    workspace.skill("paint", MISSED, ASK)
    added, cleared = {"text": MISSED, "answer": "handoff"}, {"text": ASK, "answer": "none"}
    store(workspace, {"skills/paint/SKILL.md": [added], ".\\skills\\paint\\SKILL.md": [cleared]})
    assert rules(workspace) == ["interactive/handoff"]


@pytest.mark.parametrize("path", ["skills/paint", "skills/renamed/SKILL.md"])
def test_answers_that_match_nothing_are_never_passed_over_in_silence(workspace, path):
    workspace.skill("paint", MISSED)
    added = {"text": MISSED, "answer": "handoff"}
    store(workspace, {path: [added], "skills/paint/SKILL.md": [added, added | {"text": "Typo."}]})
    assert f"{path}: has stored answers, but is no file" in workspace.run("check").err
    first, second = reply(workspace, {}).err.splitlines()
    assert first == "Dropped 2 stored answers that matched nothing."
    assert "1 answer," in second
    assert "stored answers" not in workspace.run("check").err


def test_answers_hold_from_another_folder_and_for_their_own_file_alone(workspace, monkeypatch):
    workspace.skill("a", ASK)
    answer(workspace, {ASK: "none"})
    workspace.skill("b", ASK)
    monkeypatch.chdir("skills")
    assert [skill["verdict"] for skill in workspace.json()["skills"]] == ["ready", "blocked"]


def test_a_caller_inherits_what_was_answered_of_its_callee(workspace):
    workspace.skill("caller", "Invoke the `paint` skill.")
    workspace.skill("paint", MISSED)
    workspace.commit()
    assert rules(workspace, "skills/caller") == []
    answer(workspace, {MISSED: "ask"})
    assert rules(workspace, "skills/caller") == ["interactive/delegated"]
    assert report(workspace, "skills/caller")["answers_used"] == 1


def test_diff_reads_the_answers_of_each_side(workspace):
    workspace.skill("paint", MISSED)
    workspace.skill("deploy", ASK)
    answer(workspace, {ASK: "none"})
    workspace.commit()
    answer(workspace, {MISSED: "ask"})
    result = workspace.run("diff", "HEAD", "--format", "json")
    (change,) = json.loads(result.out)["skills"]
    assert (change["name"], change["verdict_before"], result.code) == ("paint", "ready", 1)
    assert workspace.run("check", "--since", "HEAD").code == 1


def test_the_trials_of_suggest_use_the_answers(workspace):
    path = workspace.skill("build", MISSED, "Open the log.", SWALLOW)
    answer(workspace, {MISSED: "handoff"})
    fixes = asymmetry.analyze(path).skills[0].suggestions.fixes
    assert {fix.verdict_after for fix in fixes} == {"blocked"}


def test_another_language_gets_a_verdict_once_every_sentence_is_answered(workspace):
    workspace.write("skills/zahl/SKILL.md", GERMAN)
    title, ask, count = (question["id"] for question in questions(workspace))
    reply(workspace, {title: "none", count: "none"})
    assert report(workspace)["verdict"] == "unknown"
    reply(workspace, {ask: "none"})
    assert report(workspace)["verdict"] == "ready"
    reply(workspace, {ask: "ask"})
    assert report(workspace)["verdict"] == "blocked"


def test_secrets_reach_neither_the_questions_nor_the_file(workspace):
    token = "ghp_" + "a1B2c3D4e5F6" * 3
    workspace.skill("deploy", f"Ask the user whether to use {token}.")
    reply(workspace, {question["id"]: "ask" for question in questions(workspace)})
    assert token not in workspace.run("review", "--all").out + (workspace.root / STORE).read_text()
    assert report(workspace)["answers_used"] > 0


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ('{"answers": {"ID": "aks"}}', "no such answer as `aks`"),
        ('{"answers": {"ID": "if"}}', "`if` without `ask`"),
        ('{"answers": {"ID": "none ask"}}', "`none` beside another"),
        ('{"answers": {"ID": "fault"}}', "cannot be `fault`"),
        ('{"answers": {"ID": "ask", "0123": "ask"}}', "no question has the id `0123`"),
        ('{"answers": {"ID": "ask", "ID": "none"}}', "twice"),
        ("{}", "`answers` is missing"),
        ("ask", "JSON"),
    ],
)
def test_a_bad_reply_stores_nothing(workspace, content, cause):
    workspace.skill("deploy", ASK)
    workspace.write("reply.json", content.replace("ID", questions(workspace)[0]["id"]))
    result = workspace.run("review", "--answers", "reply.json")
    (line,) = result.err.splitlines()
    assert (result.code, line.startswith("error: reply.json: ")) == (2, True)
    assert cause in line
    assert not (workspace.root / STORE).exists()


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("<<<<<<< HEAD", "JSON"),
        ('{"version": 2, "files": {}}', "`version`"),
        ('{"version": 1, "files": {"a": [], "a": []}}', "has `a` twice"),
        ('{"version": 1, "files": {"a": [{"text": "x", "answer": "fault"}]}}', "cannot be `fault`"),
        ('{"version": 1, "files": {"a": [{"text": "x", "anwser": "ask"}]}}', "`answer`"),
    ],
)
def test_a_damaged_file_is_an_error_and_never_a_pass(workspace, content, cause):
    workspace.skill("deploy")
    workspace.write(STORE, content)
    result = workspace.run("check")
    assert (result.code, result.err.startswith(f"error: {STORE}: ")) == (2, True)
    assert cause in result.err
    assert workspace.run("check", "--no-config").code == 0
