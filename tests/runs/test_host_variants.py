"""Details that only some versions of a host write."""

import json

import pytest

from asymmetry.runs.audit import audit_runs


def events(path):
    return [(event.kind, event.position) for event in audit_runs([path]).runs[0].events]


def codex_shell(command, output, code):
    call = {"type": "function_call", "name": "shell", "arguments": json.dumps({"command": command})}
    wrapped = json.dumps({"output": output, "metadata": {"exit_code": code}})
    return call, {"type": "function_call_output", "output": wrapped}


def test_a_skill_named_with_and_without_its_plugin_is_one(session):
    session.skill("ops:ship", "Ship it.")
    session.agent("Shipping.", attributionSkill="ship")
    session.agent("Linting.", attributionSkill="ops:lint")
    session.agent("Shipping.", attributionSkill="web:ship")
    assert session.audit().runs[0].skills == ["ops:ship", "ops:lint", "web:ship"]


@pytest.mark.parametrize(
    ("command", "skills"),
    [
        ("pwd; sed -n 1,200p skills/lint/SKILL.md", ["lint"]),
        ("cat a/SKILL.md b/SKILL.md", ["a", "b"]),
        ("cat <<EOF >notes\ncat a/SKILL.md\nEOF", []),
        ("ls a/SKILL.md", []),
    ],
)
def test_codex_loads_the_skills_that_it_prints(write, command, skills):
    assert audit_runs([write(*codex_shell(command, "Text", 0))]).runs[0].skills == skills


@pytest.mark.parametrize(("before", "kind"), [("", "denial"), ("log: ", "error")])
def test_a_refusal_with_an_exit_code(write, before, kind):
    path = write(*codex_shell("git push", f"{before}exec command rejected by user", 1))
    assert events(path)[0] == (kind, 2)


@pytest.mark.parametrize(
    "output",
    [
        "<untrusted_context>\nOutput: no rule\nExit Code: 2\n</untrusted_context>",
        "Command: make\nDirectory: (root)\nStdout: (empty)\nStderr: no rule\nError: (none)\n"
        "Exit Code: 2\nSignal: (none)",
    ],
)
def test_geminis_labels_are_not_the_symptom(write, output):
    call = {"id": "1", "name": "run_shell_command", "args": {"command": "make"}}
    call |= {
        "status": "success",
        "result": [{"functionResponse": {"response": {"output": output}}}],
    }
    path = write({"sessionId": "s", "projectHash": "h"}, {"type": "gemini", "toolCalls": [call]})
    assert [failure.symptom for failure in audit_runs([path]).failures] == ["no rule"]


def test_a_lone_result_with_no_answer_is_a_run(write):
    audit = audit_runs([write({"type": "result", "subtype": "success", "result": ""})])
    assert (audit.errors, audit.runs[0].tool_calls) == ([], None)
    assert "The run ended without an answer." in audit.runs[0].notes


def test_a_skill_that_fails_after_starting_is_not_loaded(write):
    path = write("> go", "⏺ Skill(x)", "  ⎿  Initializing…", "  ⎿  Error: Unknown skill: x")
    assert audit_runs([path]).runs[0].skills == []


def test_an_interruption_in_an_array_of_messages(write):
    turns = [("user", "Go."), ("assistant", "Going."), ("user", "[Request interrupted by user]")]
    path = write([{"role": role, "content": content} for role, content in turns])
    assert events(path)[0] == ("interruption", 3)


@pytest.mark.parametrize(
    "form",
    [
        "redis-cli -a {}",
        "aws configure set aws_secret_access_key {}",
        "<dbPassword>{}</dbPassword>",
        "gh secret set DEPLOY --body {}",
        "echo {} | docker login --password-stdin",
        "Incorrect API key provided: {}",
        "PASSWORD=a;{}",
        "API_KEYS=a,{}",
        "GITHUB_TOKEN_READ_ONLY={}",
        "Server=db;Pwd={};",
        "postgres:\\/\\/me:{}\\/x@db",
        "me:{}/x@tcp(db:3306)/app",
        "/bot123456789:AA{0}{0}{0}/send",
    ],
)
def test_a_secret_is_known_by_its_place(quoted, form):
    assert "tulip42bulb" not in quoted(form.format("tulip42bulb"))


@pytest.mark.parametrize(
    "text", ["TOKEN_FILE=/run/token", "echo hello | sort", "npm config set a b"]
)
def test_what_is_no_secret_stays(quoted, text):
    assert quoted(text) == text


@pytest.mark.parametrize(
    ("command", "note"),
    [("/compact", "Carry on."), ("/keybindings", "[Image: source: /a.png]")],
)
def test_a_note_after_a_built_in_command_is_no_skill(session, command, note):
    session.user(f"<command-name>{command}</command-name>")
    session.user(note, isMeta=True)
    assert session.audit().runs[0].skills == []


def test_an_exported_run_keeps_the_hosts_words_apart_from_the_users(write):
    steps = [
        {"source": "agent", "message": "Going."},
        {"source": "user", "message": "Base directory for this skill: /x\n\nThat is wrong."},
        {"source": "user", "message": "[Request interrupted by user]"},
        {"source": "agent", "message": "Stopped."},
    ]
    assert events(write({"schema_version": "ATIF-v1.6", "steps": steps})) == [("interruption", 3)]


@pytest.mark.parametrize("mark", "\"'`")
def test_a_command_in_any_kind_of_javascript_string(write, mark):
    script = f"await tools.exec_command({{cmd: {mark}git log{mark}}})"
    call = {"type": "custom_tool_call", "name": "exec", "input": script}
    result = {"type": "custom_tool_call_output", "output": "exec command rejected by user"}
    assert audit_runs([write(call, result)]).permissions.proposed[0].rules == ["Bash(git log)"]


def test_a_missing_ask_tool_shows_the_question(session):
    session.call("ask_user", {"question": "Which region?"}, 'Tool "ask_user" not found.', True)
    assert [failure.symptom for failure in session.failures] == ["Which region?"]
