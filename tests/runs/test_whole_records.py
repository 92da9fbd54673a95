"""A run that failed is never reported as clean, whatever shape its record has."""

import json

import pytest

from asymmetry.runs.audit import audit_runs

GEMINI = {"sessionId": "s", "projectHash": "p"}
ASKED = {"role": "user", "content": "Build it."}
CALL = {"id": "a", "function": {"name": "bash", "arguments": '{"command": "make"}'}}
USE = {"type": "tool_use", "id": "a", "name": "bash", "input": {"command": "make"}}
RESULT = {"role": "tool", "tool_call_id": "a", "content": "Exit code 2\nboom"}


def agent(content="", **fields):
    return {"role": "assistant", "content": content} | fields


def shell(output, status="success", message="m"):
    result = [{"functionResponse": {"response": {"output": output}}}]
    call = {"id": "c", "name": "run_shell_command", "args": {"command": "make"}, "status": status}
    return {"id": message, "type": "gemini", "toolCalls": [call | {"result": result}]}


@pytest.mark.parametrize(
    "snapshot",
    [
        [],
        [{"id": "s", "type": "user", "content": "<state_snapshot>Built.</state_snapshot>"}],
        [shell("boom\nExit Code: 2")],
        [shell("[output masked]")],
        [shell("boom\nExit Code: 2", message="renamed")],
    ],
)
def test_a_rewritten_gemini_history_erases_and_doubles_nothing(write, snapshot):
    asked = {"id": "u", "type": "user", "content": "Build it."}
    path = write(GEMINI, asked, shell("boom\nExit Code: 2"), {"$set": {"messages": snapshot}})
    audit = audit_runs([path])
    assert (audit.runs[0].goal, audit.runs[0].tool_calls) == ("Build it.", 1)
    assert [item.position for failure in audit.failures for item in failure.evidence] == [3]


def test_a_rewritten_gemini_history_may_bring_the_result(write):
    ended = {"$set": {"messages": [shell("boom\nExit Code: 2")]}}
    audit = audit_runs([write(GEMINI, shell("", "executing"), ended)])
    assert (audit.runs[0].tool_calls, len(audit.failures)) == (1, 1)


def test_a_rewind_is_noted(write):
    asked = {"id": "u", "type": "user", "content": "Build it."}
    audit = audit_runs([write(GEMINI, asked, shell("Exit Code: 2"), {"$rewindTo": "m"})])
    assert audit.runs[0].notes == ["Not audited: 1 message rewound at 4."]


@pytest.mark.parametrize(
    "messages",
    [
        [agent(tool_calls=json.dumps([CALL])), RESULT],
        [agent(tool_calls=[json.dumps(CALL)]), RESULT],
        [agent(tool_calls=CALL), RESULT],
        [agent(toolCalls=[CALL]), {"role": "tool", "toolCallId": "a", "error": "boom"}],
        [agent(json.dumps([USE])), RESULT],
        [
            agent([{"type": "toolCall", "id": "a", "name": "bash", "arguments": USE["input"]}]),
            {"role": "toolResult", "toolCallId": "a", "content": "boom", "isError": True},
        ],
    ],
)
@pytest.mark.parametrize("store", [list, json.dumps])
def test_calls_in_other_spellings_are_read(write, messages, store):
    (failure,) = audit_runs([write({"messages": store([ASKED, *messages])})]).failures
    assert (failure.symptom, failure.evidence[0].command) == ("boom", "make")


@pytest.mark.parametrize(
    ("fields", "kinds"),
    [
        ({"stopReason": "error"}, ["api-error"]),
        ({"stopReason": "error", "errorMessage": "429 Too Many Requests"}, ["api-error"]),
        ({"finish_reason": "error"}, ["api-error"]),
        ({"finish_reason": "length"}, ["api-error"]),
        ({"finish_reason": "content_filter"}, ["api-error"]),
        ({"stop_reason": "max_tokens"}, ["api-error"]),
        ({"stop_reason": "refusal"}, ["api-error"]),
        ({"error": {"message": "overloaded"}}, ["api-error"]),
        ({"finishReason": "MAX_TOKENS"}, ["api-error"]),
        ({"stop_reason": "model_context_window_exceeded"}, ["api-error"]),
        ({"stopReason": "stop", "status": "incomplete"}, ["api-error"]),
        ({"response_metadata": {"finish_reason": "length"}}, ["api-error"]),
        ({"refusal": "I cannot help with that."}, ["api-error"]),
        ({"stopReason": "canceled"}, ["interruption"]),
        ({"stopReason": "aborted"}, ["interruption"]),
        ({"stopReason": "stop", "error": None, "tool_calls": "[]", "function_call": None}, []),
    ],
)
def test_how_a_reply_ended(write, fields, kinds):
    audit = audit_runs([write([ASKED, agent(**fields)])])
    assert ([failure.kind for failure in audit.failures], audit.errors) == (kinds, [])


@pytest.mark.parametrize(
    ("message", "named"),
    [
        (agent(tool_calls="[{'id': 'a'}]"), "`tool_calls`"),
        (agent(tool_calls=[{"tool": "bash"}]), "`name`"),
        (agent(tool_calls=[CALL | {"error": "boom"}]), "`error`"),
        (agent(toolInvocations=[{"state": "error"}]), "`toolInvocations`"),
        (agent([{"type": "tool-call", "toolName": "bash"}]), "`tool-call`"),
        (agent([{"toolUse": {"name": "bash"}}]), "`toolUse`"),
        ({"role": "assistant", "parts": [{"type": "tool"}]}, "`parts`"),
        ({"role": "environment", "content": "boom"}, "`environment`"),
        ({"type": "function_result", "output": "boom"}, "no message"),
    ],
)
def test_a_shape_that_is_half_known_is_refused_by_name(write, message, named):
    audit = audit_runs([write([ASKED, message])])
    assert audit.runs == []
    assert "position 2" in audit.errors[0].message
    assert named in audit.errors[0].message


@pytest.mark.parametrize(
    "fields",
    [
        {"content": '{"error": "boom"}'},
        {"content": '{"id": 7, "error": {"message": "boom"}}'},
        {"content": '{"status": "failed", "reason": "boom"}'},
        {"content": '{"success": false, "message": "boom"}'},
        {"content": {"isError": True, "content": [{"type": "text", "text": "boom"}]}},
        {"content": {"text": "boom", "exit_code": 2}},
        {"content": '{"return_code": "2", "stderr": "boom"}'},
        {"content": json.dumps([{"type": "text", "text": "Exit code 2\nboom"}])},
        {"content": "boom\n\nCommand exited with code 2"},
        {"content": None, "output": "Exit code 2\nboom"},
        {"content": "boom", "exit_code": 2},
        {"content": "boom", "details": {"exitCode": 2}},
        {"content": "boom", "is_error": "true"},
        {"content": "boom", "status": "FAILURE"},
        {"role": "user"},
    ],
)
def test_a_failed_result_in_other_spellings_is_read(write, fields):
    (failure,) = audit_runs([write([ASKED, agent(tool_calls=[CALL]), RESULT | fields])]).failures
    assert ("boom" in failure.symptom, failure.evidence[0].command) == (True, "make")


@pytest.mark.parametrize(
    "fields",
    [
        {"content": '{"error": null, "status": "ok"}'},
        {"content": '{"status": "failed"}', "is_error": False},
        {"content": '{"error": "boom"}', "exit_code": 0},
        {"content": '{"id": 7, "status": "failed"}'},
        {"content": {"context": "ci/lint", "state": "FAILURE"}},
        {"content": '{"status": "incomplete"}'},
        {"content": '{"status": "no_errors", "error": "none"}'},
        {"content": '{"id": 7, "exit_code": 1}'},
        {"content": '{"name": "nightly", "exitCode": 137}'},
        {"content": '{"passed": 10, "error": 2}'},
        {"content": '{"payment_info": {"status": "refused"}}'},
        {"content": '[{"type": "text"}, {"type": "error"}]'},
        {"content": "Built.", "error": "None", "is_error": "false"},
    ],
)
def test_data_that_a_tool_returns_is_no_failure(write, fields):
    audit = audit_runs([write([ASKED, agent(tool_calls=[CALL]), RESULT | fields])])
    assert (audit.failures, audit.errors) == ([], [])


@pytest.mark.parametrize(
    ("output", "failures"),
    [("Signal: 78%", 0), ("Signal: SIGSEGV\nAddress: 0x0", 0), ("Signal: SIGKILL", 1)],
)
def test_only_the_hosts_line_says_that_a_command_was_killed(write, output, failures):
    path = write(GEMINI, shell(f"Output: report\n{output}\nProcess Group PGID: 12"))
    assert len(audit_runs([path]).failures) == failures


def claude(kind, message):
    return {"type": kind, "parentUuid": None, "message": message}


FAILED = {"type": "tool_result", "tool_use_id": "a", "is_error": True, "content": "boom"}
ATIF = {"schema_version": "ATIF-v1.6"}


@pytest.mark.parametrize(
    "records",
    [
        [{"messages": [ASKED, json.dumps(agent(tool_calls=[CALL])), json.dumps(RESULT)]}],
        [[ASKED, agent(USE), {"role": "user", "content": FAILED}]],
        [[ASKED, agent(additional_kwargs={"tool_calls": [CALL]}), RESULT]],
        [[ASKED, agent("make"), {"role": "user", "content": "<returncode>2</returncode>\nboom"}]],
        [{"messages": [ASKED, agent("Building.")], "error": "boom"}],
        [ASKED, agent("Building."), {"error": {"message": "boom"}}],
        [
            claude("assistant", agent(json.dumps([USE]))),
            claude("user", json.dumps(agent([FAILED]))),
        ],
        [claude("assistant", agent("boom", stopReason="error"))],
        [GEMINI, {"$set": {"messages": json.dumps([shell("boom\nExit Code: 2")])}}],
        [GEMINI, shell("boom", "failed")],
        [GEMINI, shell("error: boom\nSignal: 9")],
        [{"type": "item.completed", "item": {"type": "new", "status": "failed", "error": "boom"}}],
        [ATIF | {"steps": [json.dumps({"observation": {"results": [FAILED]}})]}],
        [ATIF | {"steps": [{"observation": [FAILED]}]}],
    ],
)
def test_a_failure_in_an_unusual_place_is_read(write, records):
    (failure,) = audit_runs([write(*records)]).failures
    assert failure.symptom.endswith("boom")


@pytest.mark.parametrize(
    ("records", "reason"),
    [
        ([[ASKED, agent()], [ASKED, agent(tool_calls=[CALL]), RESULT]], "several conversations"),
        ([[ASKED, [agent(tool_calls=[CALL]), RESULT]]], "several conversations"),
        ([{"history": [ASKED]}, {"history": [RESULT]}], "several conversations"),
        ([{"role": "environment", "content": "boom"}, ASKED], "`environment`"),
        ([claude("user", {"content": [{"type": "toolResult"}]})], "`toolResult`"),
        ([GEMINI, {"type": "user", "content": [{"functionResponse": {}}]}], "`functionResponse`"),
    ],
)
def test_no_part_is_dropped_in_silence(write, records, reason):
    assert reason in audit_runs([write(*records)]).errors[0].message


def test_a_stream_that_only_looks_like_claude_codes_is_refused(write):
    init = {"type": "system", "subtype": "init", "session_id": "s"}
    path = write(init, {"type": "tool_call", "session_id": "s"}, {"type": "result", "result": "Ok"})
    assert "`tool_call`" in audit_runs([path]).errors[0].message


def test_messages_of_an_unknown_shape_are_not_called_a_summary(write):
    path = write({"messages": [{"from": "gpt", "value": "Built."}]})
    assert audit_runs([path]).errors[0].message.startswith("unknown format")
