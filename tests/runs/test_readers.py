import json

import pytest

from asymmetry.runs.audit import audit_runs

INIT = {"type": "system", "subtype": "init", "session_id": "s"}
GEMINI = {"sessionId": "s", "projectHash": "p"}


def audited(path):
    audit = audit_runs([str(path)])
    assert audit.errors == []
    return audit


def facts(path, kinds=("error", "denial", "interruption", "ask")):
    run = audited(path).runs[0]
    return run.tool_calls, [(e.kind, e.position) for e in run.events if e.kind in kinds]


def kinds(path):
    return [failure.kind for failure in audited(path).failures]


def use(name, tool, **arguments):
    block = {"type": "tool_use", "id": name, "name": tool, "input": arguments}
    return {"type": "assistant", "session_id": "s", "message": {"content": [block]}}


def answer(name, text, error=False):
    block = {"type": "tool_result", "tool_use_id": name, "content": text, "is_error": error}
    return {"type": "user", "session_id": "s", "message": {"content": [block]}}


def result(**fields):
    return {"type": "result", "subtype": "success", "session_id": "s"} | fields


def item(kind, **fields):
    return {"type": "response_item", "payload": {"type": kind} | fields}


def said(role, text):
    return item("message", role=role, content=[{"type": "input_text", "text": text}])


def rollout(tool, arguments, output, source="cli"):
    return (
        {"type": "session_meta", "payload": {"source": source}},
        item("function_call", name=tool, arguments=json.dumps(arguments), call_id="c"),
        item("function_call_output", call_id="c", output=output),
    )


def gemini_call(name, tool, status, arguments, **response):
    outcome = [{"functionResponse": {"response": response}}]
    call = {"id": name, "name": tool, "args": arguments, "status": status, "result": outcome}
    return {"id": name, "type": "gemini", "content": "", "toolCalls": [call]}


def test_replayed_records_and_progress_copies_count_once(session):
    session.bash("make", "make: broken", 2)
    lines = session.path.read_text().splitlines()
    progress = {"type": "progress", "data": {"message": json.loads(lines[2])}}
    session.path.write_text("\n".join([*lines, json.dumps(progress), *lines]))
    assert facts(session.path) == (1, [("error", 3)])


def test_damaged_lines_are_counted_and_the_rest_is_read(session):
    session.bash("make", "make: broken", 2)
    request, call, outcome = session.path.read_text().splitlines()
    session.path.write_text("\n".join([request[:30], request + call, "noise", outcome, call[:40]]))
    assert audited(session.path).runs[0].damaged_lines == [1, 2, 3, 5]
    assert facts(session.path) == (1, [("error", 4)])


def test_a_result_outlives_its_lost_call(session):
    session.bash("make", "make: broken", 2)
    request, call, outcome = session.path.read_text().splitlines()
    session.path.write_text("\n".join([request, call[:20], outcome]))
    assert facts(session.path) == (0, [("error", 3)])


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "utf-16-le"])
def test_windows_encodings_and_unicode_separators_keep_positions(session, encoding):
    session.bash("make", "make: broken here", 2)
    text = session.path.read_text().replace("broken here", "broken\u2028here\x85")
    session.path.write_bytes(text.replace("\n", "\r\n").encode(encoding))
    assert facts(session.path) == (1, [("error", 3)])


@pytest.mark.parametrize("encoding", ["utf-8", "cp1252", "utf-16", "utf-32"])
def test_a_transcript_has_the_encodings_of_a_skill(session, encoding):
    session.bash("make", "make: broken here", 2)
    text = session.path.read_text().replace("Tidy the project.", "Tidy the café’s project.")
    session.path.write_bytes(text.encode(encoding))
    assert audited(session.path).runs[0].goal == "Tidy the café’s project."


def test_a_character_that_is_cut_short_garbles_no_other_line(session):
    text = session.path.read_text().replace("Tidy the project.", "Tidy → ship.")
    session.path.write_bytes(text.encode() + '{"text": "→'.encode()[:-1])
    assert audited(session.path).runs[0].goal == "Tidy → ship."


def test_markers_quoted_by_a_tool_are_not_events(session):
    quoted = "The user doesn't want to proceed with this tool use. the user said:\nthat is wrong"
    session.bash("cat log", quoted)
    session.bash("cat log", "[Request interrupted by user]")
    line = session.bash("./replay", quoted, 1)
    session.agent("You're right, my mistake.")
    assert facts(session.path) == (3, [("error", line)])
    assert kinds(session.path) == ["error"]


@pytest.mark.parametrize(
    ("text", "flags"),
    [
        ("That is wrong.", {"isMeta": True}),
        ("That is wrong.", {"isCompactSummary": True}),
        ("That is wrong.", {"isSidechain": True}),
        ("<bash-stdout>That is wrong.</bash-stdout>", {}),
        ("<task-notification>That is wrong.</task-notification>", {}),
        ("<system-reminder>That is wrong.</system-reminder>Thanks", {}),
    ],
)
def test_what_the_host_wrote_is_not_the_user(session, text, flags):
    session.agent("Here it is.")
    session.user(text, **flags)
    assert session.failures == []


def test_a_typed_skill_is_loaded_and_a_built_in_command_is_not(new_session):
    session = new_session(None)
    session.user("<command-name>/model</command-name>")
    session.user("<local-command-stdout>Set</local-command-stdout>")
    session.user("<command-name>/ship</command-name>\n<command-args>v2</command-args>")
    session.user("Tag the release.", isMeta=True)
    session.user("<command-name>/init</command-name>")
    session.user("Analyse this code base.", isMeta=True)
    session.agent("Tagged.", attributionSkill="notes")
    run = session.audit().runs[0]
    assert (run.skills, run.goal) == (["ship", "notes"], "/ship v2")


def test_newer_permission_fields(session):
    line = session.call("Bash", {"command": "make"}, "No.", True, toolDenialKind="permission-rule")
    accepted = {"decision": "accept", "source": "user_temporary"}
    session.call("Bash", {"command": "gh pr list"}, "#1", permissionDecision=accepted)
    assert facts(session.path) == (2, [("denial", line)])
    assert session.audit().permissions.proposed[0].rules == ["Bash(gh pr list)"]


@pytest.mark.parametrize(("entry", "mode"), [("cli", False), ("sdk-cli", True), ("sdk-py", None)])
def test_entry_points(new_session, entry, mode):
    assert new_session(entrypoint=entry).audit().runs[0].headless is mode


def test_stream_denials_come_from_the_list_whatever_their_wording(write):
    denials = [{"tool_name": "Bash", "tool_use_id": name} for name in "ab"]
    path = write(
        INIT,
        use("a", "Bash", command="make"),
        {"type": "stream_event", "event": {"type": "content_block_start"}},
        answer("a", "Some new wording", True),
        use("b", "Bash", command="date"),
        {"type": "system", "subtype": "permission_denied", "tool_use_id": "b"},
        result(permission_denials=denials),
        result(permission_denials=denials),
    )
    assert facts(path) == (2, [("denial", 4), ("denial", 7)])


def test_stream_with_a_refused_question_and_skill(write):
    path = write(
        INIT,
        use("a", "Skill", skill="ship"),
        answer("a", "Execute skill: ship", True),
        use("b", "AskUserQuestion", questions=[{"question": "Which branch?"}]),
        answer("b", "Answer questions?", True),
        result(result="Stopping."),
    )
    assert facts(path) == (2, [("denial", 3), ("ask", 4), ("denial", 5)])
    assert kinds(path) == ["skill-not-loaded", "unanswered-question"]
    assert audited(path).runs[0].skills == []


@pytest.mark.parametrize(
    ("fields", "kind", "cause"),
    [
        ({"subtype": "error_max_turns"}, "abandonment", "turn-limit"),
        ({"subtype": "error_max_budget_usd"}, "abandonment", "budget-limit"),
        ({"subtype": "error_of_tomorrow"}, "abandonment", "unclear"),
        ({"is_error": True, "result": "API Error: 529 busy"}, "api-error", "service-down"),
        ({"terminal_reason": "aborted_tools"}, "interruption", "interrupted"),
        ({"result": "Unknown skill: ship"}, "skill-not-loaded", "skill-unknown"),
    ],
)
def test_results_that_are_no_success(write, fields, kind, cause):
    audit = audited(write(json.dumps(result(**fields), indent=2)))
    assert [(f.kind, f.cause_id, f.evidence[0].position) for f in audit.failures] == [
        (kind, cause, 1)
    ]
    assert (audit.runs[0].format, audit.runs[0].tool_calls) == ("claude-json", None)


def test_verbose_json_is_an_array_of_events(write):
    events = [INIT, use("a", "Bash", command="make"), answer("a", "Exit code 2", True), result()]
    for indent in (None, 1):
        assert facts(write(json.dumps(events, indent=indent))) == (1, [("error", 3)])


def test_a_host_that_answers_prompts_is_not_headless(write):
    request = {
        "type": "control_request",
        "request": {"subtype": "can_use_tool", "tool_name": "Bash"},
    }
    audit = audited(write(INIT, use("a", "Bash", command="docker ps"), request, answer("a", "")))
    assert audit.runs[0].headless is False
    assert audit.permissions.proposed[0].rules == ["Bash(docker ps)"]


@pytest.mark.parametrize(
    ("output", "events"),
    [
        ('{"output": "boom", "metadata": {"exit_code": 2}}', ["error"]),
        ("Exit code: 2\nWall time: 1 seconds\nOutput:\nboom", ["error"]),
        ("Chunk ID: a1\nWall time: 1 seconds\nProcess exited with code 2\nOutput:\n", ["error"]),
        ("Exit code: 0\nWall time: 1 seconds\nOutput:\nExit code: 2", []),
        ("Exit code: 0\nOutput:\nexec command rejected by user", []),
        ("Chunk ID: a1\nProcess running with session ID 4\nOutput:\nExit code: 2", []),
        ([{"type": "input_text", "text": "Script failed\nOutput:\nboom"}], ["error"]),
        ("exec command rejected by user", ["denial"]),
        ("patch rejected by user", ["denial"]),
        ("approval policy is Never; reject command", ["denial"]),
    ],
)
def test_codex_outcomes(write, output, events):
    path = write(*rollout("shell", {"command": ["bash", "-lc", "make"]}, output))
    assert facts(path) == (1, [(kind, 3) for kind in events])


def test_codex_skills_questions_and_injected_messages(write):
    printed = rollout("shell_command", {"command": "cat skills/notes/SKILL.md"}, "Exit code: 0\nHi")
    refusal = "request_user_input is unavailable in Default mode"
    path = write(
        *printed,
        said("user", "<environment_context>x</environment_context>"),
        said("user", "Ship it"),
        said("user", "<skill>\n<name>ship</name>\n<path>x</path>\nTag it.\n</skill>"),
        *rollout("request_user_input", {"questions": [{"question": "Tag?"}]}, refusal, "exec"),
    )
    run = audited(path).runs[0]
    assert (run.skills, run.goal, run.headless) == (["notes", "ship"], "Ship it", True)
    assert kinds(path) == ["unanswered-question"]


def test_codex_polls_a_long_command_for_its_exit_code(write):
    path = write(
        *rollout("exec_command", {"cmd": "pytest"}, "Process running with session ID 7\nOutput:"),
        *rollout("write_stdin", {"session_id": 7}, "Process exited with code 1\nOutput:\n1 failed"),
        said("assistant", "All tests pass."),
    )
    assert facts(path) == (2, [("error", 6)])
    assert kinds(path) == ["false-success", "error"]


def test_legacy_codex_has_bare_items(write):
    _, call, output = rollout("shell", {"command": ["make"]}, '{"metadata": {"exit_code": 2}}')
    path = write({"id": "s"}, {"record_type": "state"}, call["payload"], output["payload"])
    assert facts(path) == (1, [("error", 4)])


def test_codex_exec(write):
    def event(stage, name, kind="command_execution", **fields):
        return {"type": f"item.{stage}", "item": {"id": name, "type": kind} | fields}

    path = write(
        "Reading prompt from stdin...",
        {"type": "thread.started"},
        event("started", "a", command="/bin/bash -lc 'rg todo'"),
        event("completed", "a", command="/bin/bash -lc 'rg todo'", exit_code=1, status="failed"),
        event("completed", "b", command="git push", status="declined"),
        event(
            "completed", "c", "mcp_tool_call", tool="get", status="failed", error={"message": "x"}
        ),
        event("completed", "d", "error", message="Old model"),
        {"type": "turn.failed", "error": {"message": "usage limit reached"}},
    )
    assert facts(path) == (3, [("error", 4), ("denial", 5), ("error", 6)])
    assert sorted(kinds(path)) == ["abandonment", "denial", "error"]


def test_gemini_revisions_rewinds_and_outcomes(write):
    failed = gemini_call("a", "run_shell_command", "success", {}, output="Output: x\nExit Code: 2")
    path = write(
        GEMINI,
        gemini_call("old", "read_file", "error", {}, error="gone"),
        {"$set": {"messages": []}},
        failed,
        failed,
        gemini_call("b", "run_shell_command", "success", {}, output="Exit Code: 2\nwas logged"),
        gemini_call(
            "c",
            "replace",
            "cancelled",
            {},
            error="[Operation Cancelled] Reason: User denied execution.",
        ),
        gemini_call("d", "replace", "error", {}, error="Tool execution denied by policy."),
        gemini_call("e", "activate_skill", "success", {"name": "ship"}, output="ok"),
        gemini_call("f", "ask_user", "success", {}, output="User dismissed ask_user dialog."),
        gemini_call("g", "read_file", "error", {}, error="gone"),
        {"id": "h", "type": "info", "content": "Request cancelled."},
        {"$rewindTo": "g"},
    )
    assert facts(path) == (
        7,
        [("error", 2), ("error", 5), ("denial", 7), ("denial", 8), ("ask", 10)],
    )
    assert audited(path).runs[0].skills == ["ship"]
    assert "unanswered-question" in kinds(path)


def test_gemini_document(write):
    messages = [{"type": "user", "content": "Go"}, gemini_call("a", "glob", "error", {}, error="x")]
    assert facts(write(json.dumps(GEMINI | {"messages": messages}, indent=2))) == (
        1,
        [("error", 2)],
    )


def test_gemini_stream_joins_deltas(write):
    path = write(
        {"type": "init", "session_id": "s"},
        {"type": "tool_use", "tool_name": "read_file", "tool_id": "a", "parameters": {}},
        {"type": "tool_result", "tool_id": "a", "status": "error", "error": {"message": "gone"}},
        {"type": "message", "role": "assistant", "content": "Which fi", "delta": True},
        {"type": "message", "role": "assistant", "content": "le is it?", "delta": True},
        {"type": "result", "status": "success"},
    )
    assert facts(path) == (1, [("error", 3)])
    assert audited(path).failures[0].symptom == "Which file is it?"


def test_warnings_before_a_document_are_only_damage(write):
    document = json.dumps({"response": "Hello", "stats": {}}, indent=2)
    run = audited(write("Loaded cached credentials.", document)).runs[0]
    assert (run.format, run.damaged_lines) == ("gemini-json", [1])


def test_gemini_json(write):
    path = write({"response": "", "stats": {}, "error": {"message": "Unauthorized"}})
    assert facts(path) == (None, [])
    assert audited(path).failures[0].cause_id == "not-authenticated"


@pytest.mark.parametrize("shape", ["bare", "messages", "history", "lines"])
def test_message_arrays_pair_a_repeated_id_with_its_latest_call(write, shape):
    def exchange(command, output):
        function = {"name": "bash", "arguments": json.dumps({"command": command})}
        yield {"role": "assistant", "tool_calls": [{"id": "x", "function": function}]}
        yield {"role": "tool", "tool_call_id": "x", "content": output}

    messages = [*exchange("ls", "a"), *exchange("make", "<returncode>2</returncode>\nboom")]
    path = (
        write(*messages)
        if shape == "lines"
        else write(messages if shape == "bare" else {shape: messages})
    )
    assert facts(path) == (2, [("error", 4)])
    assert audited(path).failures[0].evidence[0].command == "make"


def test_anthropic_messages_with_and_without_a_flag(write):
    unflagged = {"type": "tool_result", "tool_use_id": "b", "content": "Error: no such table"}
    messages = [
        {"role": "assistant", **use("a", "lookup")["message"]},
        {"role": "user", **answer("a", "nope", True)["message"]},
        {"role": "assistant", **use("b", "query")["message"]},
        {"role": "user", "content": [unflagged]},
        {"role": "user", "content": "OBSERVATION: that is wrong"},
    ]
    path = write(messages)
    assert facts(path, ("error", "suspected-error")) == (2, [("error", 2), ("suspected-error", 4)])
    assert {f.evidence[0].position: f.certain for f in audited(path).failures} == {
        2: True,
        4: False,
    }


def test_atif_skips_copied_context_and_reads_subagents(write):
    def step(extra, **fields):
        call = {"tool_call_id": "a", "function_name": "bash", "arguments": {"command": "make"}}
        results = [{"source_call_id": "a", "content": "boom", "extra": extra}]
        return {
            "source": "agent",
            "tool_calls": [call],
            "observation": {"results": results},
        } | fields

    document = {
        "schema_version": "ATIF-v1.7",
        "steps": [
            step({"is_error": True}, is_copied_context=True),
            step({"exit_code": 2}),
            step({}),
        ],
        "subagent_trajectories": [{"steps": [step({"is_error": True})]}],
    }
    assert facts(write(document)) == (3, [("error", 2), ("error", 3)])


def test_atif_2_steps_and_events(write):
    meta = {"type": "meta", "meta": {"schema_version": "ATIF-v2.0"}}
    refused = {"action_id": "b", "name": "Bash", "approval": {"decision": "rejected"}}
    step = {"source": "agent", "actions": [{"action_id": "a", "name": "Bash"}, refused]}
    path = write(
        meta,
        {"type": "event", "event": {"step": step}},
        {"type": "event", "event": {"action": {"action_id": "a", "errored": True}}},
        {"type": "step", "step": step | {"original_trajectory_id": "earlier"}},
    )
    assert facts(path) == (2, [("denial", 2), ("error", 3)])


def test_labels_inside_a_fence_are_not_turns(write):
    path = write(
        "**User:** Explain the log",
        "Assistant: It reads:\n```\nUser: that is wrong\n```",
        "User: No, use the other log.",
    )
    assert [f.evidence[0].position for f in audited(path).failures] == [6]


def test_screen_text(write):
    path = write(
        "> ship it",
        "⏺ Skill(ship)\n  ⎿  Successfully loaded skill",
        "● Bash(make\n      build)\n  ⎿  Error: Exit code 127\n     sh: make: command not found",
        "⏺ Update(a.py)\n  ⎿  User rejected update to a.py",
        "⏺ Looking (again) now.\n  ⎿  Interrupted · What should Claude do instead?",
    )
    assert facts(path) == (3, [("error", 6), ("denial", 9), ("interruption", 11)])
    assert audited(path).runs[0].skills == ["ship"]
    assert "make build" in [f.evidence[0].command for f in audited(path).failures]


@pytest.mark.parametrize(
    ("content", "reason"),
    [
        ("", "is empty"),
        ('{"type": "summary", "summary": "Fixed it", "leafUuid": "u"}', "no turns"),
        (json.dumps(GEMINI), "no turns"),
        ("The run went well.\n\n> A quotation\n", "unknown format"),
        ("# Notes\nModel: large\n", "unknown format"),
        ('{"name": "package"}', "unknown format"),
        ('[\n {"role": "user",\n "content": "cut', "cut short at line 3"),
    ],
)
def test_what_is_no_run_is_refused_with_the_reason(write, content, reason):
    audit = audit_runs([write(content)])
    assert audit.runs == []
    assert reason in audit.errors[0].message


def test_a_session_that_ends_in_a_refusal_is_not_clean(session):
    session.user("Rotate the keys.")
    session.agent("", message={"role": "assistant", "content": [], "stop_reason": "refusal"})
    assert kinds(session.path) == ["api-error"]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16", "utf-16-be", "utf-32"])
def test_a_session_that_is_cut_inside_a_character_keeps_its_earlier_lines(session, encoding):
    session.user("Build it.")
    failed = session.bash("make", "make: *** No targets.", 2)
    text = session.path.read_text() + '{"type": "user", "message": "é'
    session.path.write_bytes(text.encode(encoding)[:-1])
    assert facts(session.path) == (1, [("error", failed)])
    assert audited(session.path).runs[0].damaged_lines == [failed + 1]
