"""Tells from its wording how a call ended. Markers count only where the host puts them."""

import re
from dataclasses import dataclass
from typing import Literal

from .values import decoded, first_string, integer, mapping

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
_WRAPPER = re.compile(r"\s*(?:<tool_use_error>|<error>|Error: |Script error:\s*)?")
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
    rf"|Return code:|returncode:) {_CODE}\.?(?:\]|</tool_error>)?"
    r"(?:\n(?:Signal:|Background PIDs:|Process Group PGID:|\[Current|\[Python)[^\n]*){0,4}\s*\Z"
)


@dataclass(frozen=True)
class Refusal:
    by: Literal["person", "policy"]
    feedback: str = ""


def refusal(output: str) -> Refusal | None:
    wrapper = _WRAPPER.match(output)
    start = wrapper.end() if wrapper else 0
    if _BY_PERSON.match(output, start):
        feedback = output.partition("the user said:")[2].strip()
        # The host writes this one itself, when the user picks "chat about this".
        return Refusal("person", "" if feedback.startswith("The user wants to") else feedback)
    return Refusal("policy") if _BY_POLICY.match(output, start) else None


def is_bare_refusal(output: str) -> bool:
    """Whether the output is an older Codex's refusal, which comes with an exit code."""
    return output.strip() in ("exec command rejected by user", "patch rejected by user")


def is_unanswered(output: str) -> bool:
    return bool(_UNANSWERED.match(output.lstrip()))


def has_failure_prefix(output: str) -> bool:
    return output.lstrip().startswith(_FAILURE_PREFIX)


def opens_with_error(output: str) -> bool:
    return bool(_ERROR_OPENING.match(output.lstrip()))


def split_exit_code(output: str, *, trailing: bool) -> tuple[int | None, str]:
    """The exit code that the host wrapped around a command's output, and the output alone."""
    wrapped = decoded(output)
    for holder in (mapping(wrapped.get("metadata")), wrapped):
        for key in ("exit_code", "returncode", "exitCode"):
            if (code := integer(holder.get(key))) is not None:
                parts = (first_string(wrapped, "output", "stdout"), first_string(wrapped, "stderr"))
                return code, "\n".join(filter(None, parts))
    if match := _LEADING_CODE.match(output):
        return int(match[1]), output[match.end() :]
    return trailing_exit_code(output) if trailing else (None, output)


def trailing_exit_code(output: str) -> tuple[int | None, str]:
    if match := _TRAILING_CODE.search(output, max(0, len(output) - 600)):
        return int(match[1]), output[: match.start()]
    return None, output
