"""Any bytes give an audit or a clean error."""

import json

from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from asymmetry.cli import run
from asymmetry.runs.audit import audit_runs

seeded = settings(
    derandomize=True,
    database=None,
    deadline=None,
    max_examples=60,
    suppress_health_check=list(HealthCheck),
)

OPENINGS = [
    {"parentUuid": None, "type": "user", "message": {"content": "Go"}},
    {"type": "system", "subtype": "init"},
    {"type": "session_meta", "payload": {}},
    {"type": "thread.started"},
    {"sessionId": "s", "projectHash": "p"},
    {"type": "init", "session_id": "s"},
    {"role": "user", "content": "Go"},
    {"type": "meta", "meta": {"schema_version": "ATIF-v2.0"}},
]
KEYS = """type subtype message content role id name input arguments command text payload item
tool_use_id is_error call_id output status exit_code toolCalls result tool_calls function steps step
source actions $set $rewindTo messages permission_denials error"""
WORDS = """user assistant tool agent gemini result tool_use tool_result response_item function_call
function_call_output item.completed command_execution Bash Skill AskUserQuestion error Done."""

leaves = st.none() | st.booleans() | st.integers() | st.sampled_from(WORDS.split()) | st.text()
keys = st.sampled_from(KEYS.split())
values = st.recursive(
    leaves, lambda v: st.lists(v, max_size=3) | st.dictionaries(keys, v, max_size=6)
)


def check(path, content):
    path.write_bytes(content)
    audit = audit_runs([str(path)], project=str(path.parent))
    assert len(audit.runs) + len(audit.errors) == 1
    for format in ("text", "markdown", "json") if audit.runs else ["json"]:
        report = path.with_name("report")
        code = run(["audit", str(path), "--format", format, "--output", str(report)])
        assert code == (2 if audit.errors else 0)
        assert b"\x1b" not in report.read_bytes()
    assert json.loads(report.read_bytes())["schema_version"] == 1
    return audit


@seeded
@given(
    start=st.sampled_from([b"", b"{", b"[", b"User: ", b"\xff\xfe", "⏺ ".encode()]),
    rest=st.binary(),
)
def test_any_bytes(tmp_path, start, rest):
    check(tmp_path / "run", start + rest)


@seeded
@given(opening=st.sampled_from(OPENINGS), rest=st.lists(st.dictionaries(keys, values), max_size=5))
def test_records_of_any_shape_give_positions_inside_the_file(tmp_path, opening, rest):
    audit = check(tmp_path / "run", "\n".join(map(json.dumps, [opening, *rest])).encode())
    assert all(1 <= e.position <= len(rest) + 1 for each in audit.runs for e in each.events)


@seeded
@given(command=st.text(), output=st.text(), said=st.text())
def test_any_text_in_a_well_formed_run(new_session, command, output, said):
    session = new_session()
    line = session.bash(command, output, 2)
    session.denied(command)
    session.agent(said)
    session.user(said)
    assert check(session.path, session.path.read_bytes()).runs[0].events[0].position == line


def test_deep_nesting_huge_numbers_and_lone_surrogates(session):
    session.bash("make \ud800", "error: \udfff", 2)
    hostile = b"[" * 100_000 + b'\n{"a": ' + b"9" * 10_000 + b"}\n"
    audit = check(session.path, session.path.read_bytes() + hostile)
    assert audit.runs[0].damaged_lines == [4, 5]
    assert len(audit.failures) == 1
