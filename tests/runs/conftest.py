import json
from itertools import count

import pytest

from asymmetry.runs.audit import audit_runs

REJECTED = "The user doesn't want to proceed with this tool use. The tool use was rejected."


class Session:
    """Writes a Claude Code session file. Each method returns the line of its last record."""

    def __init__(self, path, **fields):
        self.path, self.fields, self.lines = path, fields, 0

    def add(self, kind, content, **extra):
        self.lines += 1
        record = {"type": kind, "uuid": f"u{self.lines}", "parentUuid": None, "sessionId": "s"}
        record |= {"cwd": "/repo", "message": {"role": kind, "content": content}}
        with self.path.open("a", encoding="utf-8") as file:
            file.write(json.dumps(record | self.fields | extra) + "\n")
        return self.lines

    def user(self, text, **extra):
        return self.add("user", text, **extra)

    def agent(self, text, **extra):
        return self.add("assistant", [{"type": "text", "text": text}], **extra)

    def call(self, tool, arguments, output="", error=False, **extra):
        """An output of None leaves the call without a result."""
        name = f"t{self.lines}"
        self.add("assistant", [{"type": "tool_use", "id": name, "name": tool, "input": arguments}])
        if output is None:
            return self.lines
        result = {"type": "tool_result", "tool_use_id": name, "content": output, "is_error": error}
        return self.add("user", [result], **extra)

    def bash(self, command, output="", code=0):
        output = f"Exit code {code}\n{output}" if code else output
        return self.call("Bash", {"command": command}, output, bool(code))

    def edit(self, path="/repo/app.py"):
        return self.call("Edit", {"file_path": path, "new_string": str(self.lines)}, "Updated.")

    def rejected(self, tool, arguments, feedback=""):
        said = f" To tell you how to proceed, the user said:\n{feedback}" if feedback else ""
        return self.call(tool, arguments, REJECTED + said, True)

    def denied(self, command):
        return self.call("Bash", {"command": command}, "This command requires approval", True)

    def skill(self, name, body):
        self.call("Skill", {"skill": name}, f"Launching skill: {name}")
        return self.user(f"Base directory for this skill: /skills/{name}\n\n{body}", isMeta=True)

    def audit(self, **options):
        return audit_runs([str(self.path)], **options)

    @property
    def failures(self):
        return self.audit().failures


@pytest.fixture
def new_session(tmp_path):
    numbers = count()

    def make(request="Tidy the project.", **fields):
        session = Session(tmp_path / f"run-{next(numbers)}.jsonl", **fields)
        if request:
            session.user(request)
        return session

    return make


@pytest.fixture
def session(new_session):
    return new_session()


@pytest.fixture
def quoted(new_session):
    """A text as an audit repeats it: redacted, on one line, and cut at 300 characters."""
    return lambda text: new_session().audit(goal=text).runs[0].goal


@pytest.fixture
def write(tmp_path):
    """Writes text as it is, or records as JSONL, and returns the path."""
    numbers = count()

    def make(*records):
        path = tmp_path / f"transcript-{next(numbers)}"
        lines = (r if isinstance(r, str) else json.dumps(r) for r in records)
        path.write_text("\n".join(lines) + "\n", encoding="utf-8")
        return str(path)

    return make
