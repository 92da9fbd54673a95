"""Details that only some versions of a host write."""

import json

import pytest

from asymmetry.runs.audit import audit_runs
from asymmetry.runs.redact import redact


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
        "/bot123456789:AA{0}{0}{0}/send",
    ],
)
def test_a_secret_is_known_by_its_place(form):
    assert "tulip42bulb" not in redact(form.format("tulip42bulb"))


@pytest.mark.parametrize(
    "text", ["TOKEN_FILE=/run/token", "echo hello | sort", "npm config set a b"]
)
def test_what_is_no_secret_stays(text):
    assert redact(text) == text
