"""Finds where a shell script reports an error and then exits 0."""

import re
from collections.abc import Iterator

from ...document import Snippet
from ..facts import Swallows
from ..syntax import Call, ShellCode
from ..vocabulary import reports_error

_SAYS = r"echo|printf|log|(?:log_|print_)?(?:err|error)"
_FATAL = r"die|fail|fatal|abort|bail"


def read_false_successes(snippet: Snippet, code: ShellCode) -> Iterator[Swallows]:
    calls = code.calls
    # The script's own `error` may well exit.
    fatal = {c.place.function for c in calls if c.program == "exit" and not _leaves_with_zero(c)}
    work = [c for c in calls if not _says(c) and not _leaves_with_zero(c)]
    last_work = max((c.start for c in work if c.words[0] != "main"), default=0)
    last_failure = max((c.start for c in work if _may_fail_the_run(c)), default=-1)
    recorded = {assignment.place.guards for assignment in code.assignments}
    for index, said in enumerate(calls):
        place = said.place
        if not _says(said) or said.program in fatal or place.captured is not None:
            continue
        is_helper = bool(re.fullmatch(_FATAL, place.function))
        is_error = "err" in said.program or reports_error(" ".join(said.arguments))
        if not is_helper and not (is_error and (place.guards or place.function)):
            continue
        if said.writes_file or _is_json(said):
            continue
        branch = [
            call
            for call in calls[index + 1 : index + 5]
            if call.place.guards == place.guards and call.place.function == place.function
        ]
        leaves = next((call for call in branch if call.program in ("exit", "return")), None)
        if any(map(_is_json, branch)):
            continue
        if leaves and _leaves_with_zero(leaves):
            end = leaves.end
        elif leaves or place.function not in ("", "main") or place.guards in recorded:
            continue
        elif said.start > last_work or (place.loop and last_failure < place.loop.start):
            end = said.end
        else:
            continue
        yield Swallows(
            at=snippet.at.part(said.start, end),
            snippet=snippet,
            how="exit-zero",
            subject=" ".join(said.arguments)[:60],
        )


def _says(call: Call) -> bool:
    return bool(re.fullmatch(_SAYS, call.program))


def _is_json(said: Call) -> bool:
    """Whether the command prints JSON, in which the caller can read an error."""
    return any(word.startswith(('{"', '{\\"')) for word in said.arguments)


def _leaves_with_zero(call: Call) -> bool:
    ends_run = call.program == "exit" or (call.program, call.place.function) == ("return", "main")
    return ends_run and call.arguments in (("0",), ())


def _may_fail_the_run(call: Call) -> bool:
    return bool(re.fullmatch(f"exit|return|false|{_FATAL}", call.program))
