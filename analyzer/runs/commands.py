"""What a recorded shell command was for, on top of the shell reader."""

import re
from functools import lru_cache

from ..read.code import syntax
from ..read.code.shell import parse_shell
from ..read.permissions import is_read_only
from .causes import diagnose
from .events import Call
from .tables import command_pattern, table

Part = syntax.Call
"""One simple command of a command line."""

_INTERPRETERS = ("python", "node", "bash", "sh", "zsh", "ruby", "perl", "tsx")
_RUNNERS = ("npm", "pnpm", "yarn", "bun", "mise")


@lru_cache(maxsize=1024)
def parsed(command: str) -> syntax.ShellCode:
    return parse_shell(command)


def plain(part: Part) -> str:
    """Its start, on one line and without quotes or wrappers."""
    return " ".join(" ".join([part.program, *part.arguments]).split())[:500]


def main_parts(command: str) -> list[Part]:
    """The parts that do the work: not `cd`, nor the filters at the end of a pipe."""
    parts = parsed(command).calls
    incidental = table()["commands"]["incidental"]
    working = (part for part in parts if part.program not in incidental)
    return [part for part in working if not (part.place.piped_in and only_reads(part))] or parts


def only_reads(part: Part) -> bool:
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
    if program in _RUNNERS:
        program, operands = "run", operands[operands[:1] == ["run"] :]
    takes_subcommand = program == "git" or not is_read_only(part)
    depth = 2 if program in ("gh", "glab", "aws", "az") else int(takes_subcommand)
    named = [word for word in operands[:depth] if re.fullmatch(r"[a-z][\w:-]*", word)]
    return " ".join([program, *([] if program == "pytest" else named)])[:200]


def purposes(call: Call) -> list[str]:
    """What has to succeed later for a failure of this call to be over."""
    if call.kind == "shell":
        doing = (p for p in main_parts(call.subject) if not p.has_flag("--help", "--version"))
        return list(dict.fromkeys(map(purpose, doing))) or [call.subject]
    if call.kind in ("edit", "skill"):
        return [f"{call.kind}:{re.split(r'[/:]', call.subject)[-1]}"]
    return [f"tool:{call.tool}"]


def activities(call: Call) -> set[str]:
    """The kinds of work, such as `test` or `push`, that a shell call does."""
    if call.kind != "shell":
        return set()
    doing = [purpose(part) for part in main_parts(call.subject) if not only_reads(part)]
    known = table()["activities"].items()
    return {name for name, row in known if any(re.match(row["command"], text) for text in doing)}


def runs_fewer_tests(later: Call, earlier: Call) -> bool:
    if "test" not in activities(earlier) or diagnose(earlier.output).cause.id != "test-failed":
        return False
    new = set(later.subject.split()) - set(earlier.subject.split())
    return any(
        re.search(r"^(?:-k|-t|-run|--deselect|--ignore.*)$|test\S*[./:]", w[:200]) for w in new
    )


def has_effect(call: Call) -> bool:
    """Whether it does more than look around."""
    if call.kind == "shell":
        return not all(map(only_reads, parsed(call.subject).calls))
    writing = r"(?i)create|update|delete|send|post|write|publish|deploy|upload|merge"
    from_server = call.kind == "other" and not call.tool.startswith(("Task", "Todo", "update_"))
    return call.kind == "edit" or (from_server and bool(re.search(writing, call.tool)))


def answered_no(call: Call) -> Part | None:
    """The part whose exit status of 1 is an answer, as from a `grep` that finds nothing."""
    # Older hosts give no status, only the word "Error".
    silent = call.output.strip() in ("", "Error")
    said_no = call.exit_code == 1 or (call.exit_code is None and silent)
    parts = parsed(call.subject).calls if call.kind == "shell" and said_no else []
    # Any command of a final `&&` chain may have given the status; earlier ones cannot have.
    last = [p for p in parts if p.place.statement == parts[-1].place.statement]
    deciding = [p for p in last if not p.place.piped_to and p.place.captured is None]
    probes = [p for p in deciding if command_pattern("answers_no").match(plain(p))]
    others = [p for p in deciding if p not in probes]
    return probes[0] if probes and (silent or all(map(only_reads, others))) else None


def describe(call: Call) -> str:
    return call.subject if call.kind == "shell" else f"{call.tool} {call.subject}".strip()
