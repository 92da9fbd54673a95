"""Tells how a call or a reply ended. Markers count only where the host puts them."""

import re
from collections.abc import Iterator
from typing import Literal, NamedTuple

from ..events import Outcome, ToolCall
from .record import Record

_BY_PERSON = re.compile(
    r"The user doesn['’]t want to (?:proceed|take this action)|Permission prompt was aborted"
    r"|(?:exec command|patch) rejected by user|(?:\[Operation Cancelled\] Reason: )?User "
    r"(?:denied|did not allow|rejected|declined)|(?:exec_command failed|execution error)"
    r"[^\n]{0,300}rejected by user"
)
_BY_POLICY = re.compile(
    r"approval policy is [^\n]{1,60}; reject command|patch rejected: "
    r"|Tool execution (?:for [^\n]{1,80} )?denied by policy"
    r"|Permission (?:to use|to read|to edit|for this) .{0,2000}?(?:has been|was) (?:auto-)?denied"
    r"|Claude requested permissions to |This (?:Bash )?command (?:requires approval|contains "
    r"multiple operations\. The following parts? requires? approval)"
    r"|[^\n]{1,300} was blocked\. For security, Claude Code"
    r"|File is in a directory that is denied by your permission settings"
    r"|Answer questions\?|Execute skill: |Exit plan mode\?",
    re.S,
)
_WRAPPER = re.compile(r"\A\s*(?:<tool_use_error>|<error>|Error: |Script error:\s*)?")
_UNANSWERED = re.compile(
    r"(?:User has answered your questions|Your questions have been answered): ?\."
    r"|The user did not answer|User dismissed ask_user dialog|\{\s*\"answers\":\s*\{\s*\}\s*\}"
    r"|request_user_input (?:is (?:not |un)(?:available|supported)|was cancelled)"
)
_FAILURE_PREFIX = (
    "Script failed",
    "apply_patch verification failed",
    "<tool_error>",
    "<tool_use_error>",
    "Your proposed edit has introduced new syntax error",
)
_ERROR_OPENING = re.compile(
    r"(?:Error|ERROR|fatal|error)(?::| executing| calling| invoking)|Traceback \(most recent call"
    r"|failed to parse function arguments|unsupported call: |execution error: |exec_command failed"
    r"|failed in sandbox|(?:/bin/)?(?:ba|z)?sh: [^\n]{1,200}(?:not found|No such file)"
)
_CODE = r"(-?\d{1,10})"
_HEADER_LINE = r"(?:(?:Chunk ID|Wall time|Original token count|Total output lines)\b[^\n]*\n)"
_LEADING_CODE = re.compile(
    rf"{_HEADER_LINE}{{0,4}}(?:Error: )?(?:Exit code:?|Process exited with code|<returncode>)"
    rf" ?{_CODE}(?:</returncode>)?[^\n]{{0,20}}\n?{_HEADER_LINE}{{0,4}}(?:Output:\n?)?",
    re.I,
)
_TRAILING_CODE = re.compile(
    rf"(?:^|\n)(?:\[(?:The command completed|Command finished) with exit code|Exit Code:"
    rf"|Command exited with code|Return code:|returncode:) {_CODE}\.?(?:\]|</tool_error>)?"
    r"(?:\n(?:Signal:|Background PIDs:|Process Group PGID:|\[Current|\[Python)[^\n]*){0,4}\s*\Z"
)
# An older Codex gives these with an exit code.
_BARE_REFUSALS = ("exec command rejected by user", "patch rejected by user")
# The names of fields, in lower case and without underscores.
_DETAILS = re.compile("meta|extra|details|kwargs|info")
_ERROR_FIELDS = ("error", "errored", "errormessage", "iserror", "toolresultiserror", "refusal")
_NO_ERROR = ("null", "None", "none", "false", "False")
_CODE_FIELDS = ("exitcode", "returncode", "exitstatus")
_OUTPUT_FIELDS = ("output", "stdout", "stderr", "text")
_STATUS_FIELDS = ("status", "state", "stopreason", "finishreason", "donereason", "exitstatus")
_BAD_STATUS = re.compile(
    r"(?i)error|fail|timed?.?out|incomplete|exceeded|^length|^max.?(?:tokens|turns|steps|output)"
    r"|content.?filter|refus|safety|malformed|^exit_(?:cost|context|format|api)"
)
_CANCELLED = re.compile(r"(?i)abort|cancel|interrupt")
_FAILED = re.compile(r"(?i)error|fail(?:ed|ure)?|timed?.?out")
_NAMES_A_THING = {"id", "number", "name", "title"}


class StatedOutcome(NamedTuple):
    """What the fields of a record say of how it ended."""

    failed: bool | None = None
    exit_code: int | None = None
    error: str = ""
    status: str = ""
    """A status or stop reason that shows a failure or a cancellation."""
    cancelled: bool = False


def stated(record: Record) -> StatedOutcome:
    """Reads the flags, statuses and exit codes that harnesses add, however they are spelt."""
    found = StatedOutcome()
    for name, value in _fields(record):
        if name in _CODE_FIELDS and re.fullmatch(_CODE, str(value)):
            found = found._replace(exit_code=int(str(value)))
        elif name in _ERROR_FIELDS and value in (False, "false", "False"):
            found = found._replace(failed=found.failed or False)
        elif name in _ERROR_FIELDS and value and value not in _NO_ERROR:
            message = "" if value in (True, "true", "True") else Record(error=value).error()
            found = found._replace(failed=True, error=found.error or message)
        elif name in ("success", "ok") and value is False:
            found = found._replace(failed=True)
        elif name in _STATUS_FIELDS and isinstance(value, str) and len(value) < 60:
            if _CANCELLED.search(value):
                found = found._replace(cancelled=True, status=value)
            elif _BAD_STATUS.search(value):
                found = found._replace(failed=True, status=value)
    return found


def _fields(record: Record) -> Iterator[tuple[str, object]]:
    """The record's fields and those of its metadata."""
    for key, value in record.items():
        yield key.replace("_", "").lower(), value
        if _DETAILS.search(key.lower()):
            yield from _fields(record.child(key))


def refused_by(output: str) -> Literal["person", "policy"] | None:
    said = _WRAPPER.sub("", output)
    return "person" if _BY_PERSON.match(said) else "policy" if _BY_POLICY.match(said) else None


def feedback(refusal: str) -> str:
    """What the person typed when refusing a call."""
    said = refusal.partition("the user said:")[2].strip()
    # The host writes this one itself, when the user picks "chat about this".
    return "" if said.startswith("The user wants to") else said


def outcome_of(call: ToolCall, output: str, failed: bool | None) -> Outcome:
    """How the call ended. `failed` is None where the format has no flag, and wording decides."""
    said = output.strip()
    # With an exit code, the text is the command's own, and may quote any marker.
    from_host = call.exit_code is None and failed is not False
    if (from_host and refused_by(output)) or (call.exit_code and said in _BARE_REFUSALS):
        return "denied"
    if failed or call.exit_code or (from_host and said.startswith(_FAILURE_PREFIX)):
        return "error"
    if call.kind == "ask" and _UNANSWERED.match(said):
        return "unanswered"
    if from_host and (_ERROR_OPENING.match(said) or _is_an_error_object(Record.of(said))):
        return "suspected-error"
    return "ok"


def _is_an_error_object(returned: Record) -> bool:
    """Whether the JSON that a tool returned is about the call, and says that it failed.

    The status of a build or an order that was looked up, or a count of errors, is only data.
    """
    is_flagged = any(returned.get(key) is False for key in ("success", "ok"))
    is_flagged |= any(returned.get(key) is True for key in ("error", "is_error", "isError"))
    errors = map(returned.get, ("error", "errorMessage", "error_message"))
    has_error = any(e and isinstance(e, str | dict) and e not in _NO_ERROR for e in errors)
    has_failed = _FAILED.fullmatch(returned.string("status")) is not None
    return is_flagged or has_error or (has_failed and _NAMES_A_THING.isdisjoint(returned))


def split_exit_code(output: str) -> tuple[int | None, str]:
    """The exit code that the host put before or around a command's output, and the output."""
    wrapped = Record.of(output)
    # What has a name and no output is a job that was looked up, and not this command.
    is_data = wrapped.string("id", "name") and wrapped.keys().isdisjoint(_OUTPUT_FIELDS)
    if (code := stated(wrapped).exit_code) is not None and not is_data:
        parts = (wrapped.string("output", "stdout", "text"), wrapped.string("stderr"))
        return code, "\n".join(filter(None, parts))
    match = _LEADING_CODE.match(output)
    return (int(match[1]), output[match.end() :]) if match else (None, output)


def split_trailing_exit_code(output: str) -> tuple[int | None, str]:
    match = _TRAILING_CODE.search(output, max(0, len(output) - 600))
    return (int(match[1]), output[: match.start()]) if match else (None, output)
