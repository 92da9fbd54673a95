"""What a recorded shell command was for, on top of the shell reader."""

import re
from functools import lru_cache

from ..read.code import syntax
from ..read.code.shell.parser import parse_shell
from ..read.permissions import is_read_only
from .causes import diagnose
from .events import ToolCall
from .tables import command_pattern, table

Part = syntax.Call
"""One simple command of a command line."""

_INTERPRETERS = ("python", "node", "bash", "sh", "zsh", "ruby", "perl", "tsx")
_RUNNERS = ("npm", "pnpm", "yarn", "bun", "mise")
_LISTERS = ("ls", "cat", "head", "stat", "find", "grep", "rg")


@lru_cache(maxsize=1024)
def parsed(command: str) -> syntax.ShellCode:
    return parse_shell(command)


def plain(part: Part) -> str:
    """The part's first 500 characters, on one line and without quotes or wrappers."""
    return " ".join(" ".join([part.program, *part.arguments]).split())[:500]


def main_parts(command: str) -> list[Part]:
    """The parts that do the work: not `cd`, nor the filters at the end of a pipe."""
    parts = parsed(command).calls
    incidental = table()["commands"]["incidental"]
    working = (part for part in parts if part.program not in incidental)
    return [part for part in working if not (part.place.piped_in and only_reads(part))] or parts


def folder_at(command: str, offset: int) -> str:
    """Where the last `cd` before this offset leads, if there is one."""
    before = (part for part in reversed(parsed(command).calls) if part.start < offset)
    return next((p.operands[0] for p in before if p.program == "cd" and p.operands), "")


def only_reads(part: Part) -> bool:
    """Whether a command is certain to change nothing, so that an allow rule for it is safe."""
    text = plain(part)
    writes = any(redirect.writes_file for redirect in part.place.redirects)
    if writes or command_pattern("writes").match(text):
        return False
    return is_read_only(part) or (
        part.written[0] == part.program and bool(command_pattern("read_only").match(text))
    )


def purpose(part: Part) -> str:
    """The program and its subcommand or script: equal for two tries at the same thing."""
    program = re.sub(r"(?<=python)[\d.]+$|(?<=pip)[\d.]+$", "", part.program)
    operands = part.operands
    if program in _INTERPRETERS and operands and not part.has_flag("-c", "-e"):
        program, operands = operands[0].rpartition("/")[2], operands[1:]
    if program == "uv" and operands[:1] == ["pip"]:
        program, operands = "pip", operands[1:]
    if program in _RUNNERS:
        program, operands = "run", operands[operands[:1] == ["run"] :]
    takes_subcommand = program == "git" or not is_read_only(part)
    depth = 2 if program in ("gh", "glab", "aws", "az") else int(takes_subcommand)
    named = [word for word in operands[:depth] if re.fullmatch(r"[a-z][\w:-]*", word)]
    return " ".join([program, *([] if program == "pytest" else named)])[:200]


def purposes(call: ToolCall) -> list[str]:
    """The purposes that must succeed later for a failure of this call to count as mended."""
    if call.kind == "shell":
        doing = (p for p in main_parts(call.subject) if not p.has_flag("--help", "--version"))
        return list(dict.fromkeys(map(purpose, doing))) or [call.subject]
    if call.kind in ("edit", "skill"):
        return [f"{call.kind}:{re.split(r'[/:]', call.subject)[-1]}"]
    return [f"tool:{call.tool}"]


def activities(call: ToolCall) -> set[str]:
    """The kinds of work, such as `test` or `push`, that a shell call does."""
    if call.kind != "shell":
        return set()
    return {name for part in main_parts(call.subject) for name in activities_of(part)}


def activities_of(part: Part) -> set[str]:
    known = () if only_reads(part) else table()["activities"].items()
    return {name for name, row in known if re.match(row["command"], purpose(part))}


def runs_fewer_tests(later: ToolCall, earlier: ToolCall) -> bool:
    if "test" not in activities(earlier) or diagnose(earlier.output).id != "test-failed":
        return False
    new = set(later.subject.split()) - set(earlier.subject.split())
    return any(
        re.search(r"^(?:-k|-t|-run|--deselect|--ignore.*)$|test\S*[./:]", w[:200]) for w in new
    )


def has_effect(call: ToolCall) -> bool:
    """Whether a call changes something, and does not only read or probe."""
    if call.kind == "shell":
        return not all(map(_only_looks, parsed(call.subject).calls))
    writing = r"(?i)create|update|delete|send|post|write|publish|deploy|upload|merge"
    from_server = call.kind == "other" and not call.tool.startswith(("Task", "Todo", "update_"))
    return call.kind == "edit" or (from_server and bool(re.search(writing, call.tool)))


def answered_no(call: ToolCall) -> Part | None:
    """The part whose exit status is an answer, as from a `grep` that finds nothing."""
    parts = parsed(call.subject).calls if call.kind == "shell" else []
    # Any command of a final `&&` chain may have given the status; earlier ones cannot have.
    last = [p for p in parts if p.place.statement == parts[-1].place.statement]
    last = [p for p in last if p.place.captured is None]
    deciding = [p for p in last if not p.place.piped_to]
    # Older hosts give no status, only the word "Error".
    silent = call.output.strip() in ("", "Error")
    only_looks = all(map(_only_looks, last))
    # Whoever throws a listing's errors away expects that the path may be absent.
    silenced = [p for p in deciding if p.program in _LISTERS and p.hides_errors]
    if only_looks and silenced and call.exit_code in (1, 2) and (silent or len(deciding) == 1):
        return silenced[0]
    # `xargs` turns the 1 of its command into 123.
    said_no = call.exit_code == 1 or (silent and call.exit_code in (None, 123))
    # Under `pipefail`, the status may come from any part of a pipe.
    probes = [p for p in (last if silent and only_looks else deciding) if _is_probe(p)]
    others = [p for p in deciding if p not in probes]
    return probes[0] if said_no and probes and (silent or all(map(only_reads, others))) else None


def why_benign(call: ToolCall) -> str:
    """Why the status of the call's last command is no failure, where that is so."""
    parts = parsed(call.subject).calls if call.kind == "shell" else []
    if not parts:
        return ""
    last_line = call.output.strip().rpartition("\n")[2][:500]
    if parts[-1].has_flag("--help") and re.search(r"(?im)^usage\b", call.output):
        return "it printed the help that was asked for"
    for row in table()["benign"]:
        ended_so = row.get("status", call.exit_code) == call.exit_code
        said_so = re.match(row.get("output", ""), last_line)
        if ended_so and said_so and re.match(row["command"], plain(parts[-1])):
            return str(row["why"])
    return ""


def was_cut_short(call: ToolCall) -> bool:
    """Whether the agent's own `timeout` ended it, which is how a server is tried out."""
    return call.exit_code == 124 and bool(re.search(r"\bg?timeout ", call.subject))


def is_experiment(call: ToolCall) -> bool:
    """Whether it runs code given on the command line, as `python -c` does."""
    return bool(re.match(r"\S+ -[ce] ", call.subject))


def shown_by_output(call: ToolCall) -> set[str]:
    """The kinds of work that a successful command did, whatever it is called."""
    rows = table()["activities"].items()
    return {name for name, row in rows if re.search(row.get("passed", "(?!)"), call.output)}


def _only_looks(part: Part) -> bool:
    """Whether the command only reads or probes. Unlike `only_reads`, not safe for an allow rule."""
    writes = any(redirect.writes_file for redirect in part.place.redirects)
    return only_reads(part) or (_is_probe(part) and not writes and part.program != "pkill")


def _is_probe(part: Part) -> bool:
    return bool(command_pattern("answers_no").match(plain(part)))


def describe(call: ToolCall) -> str:
    return call.subject if call.kind == "shell" else f"{call.tool} {call.subject}".strip()
