"""Load-time commands, which run before the model reads the skill."""

from collections.abc import Iterator

from ...flow.analysis import Analysis
from ...read.code.facts import Command
from ...read.code.vocabulary import command_words, is_a
from ...read.document import Snippet
from ...read.hosts import HostProfile
from ..registry import Hit, rule


@rule("context/load-time-failure")
def load_time_command_may_fail(analysis: Analysis) -> Iterator[Hit]:
    if not analysis.host.load_time_commands:
        return
    for commands in _load_time(analysis).values():
        # The shell's status is that of the last statement.
        outer = [command for command in commands if command.call.place.captured is None]
        last = [c for c in outer if c.call.place.statement == outer[-1].call.place.statement]
        fragile = next((command for command in last if _may_fail(command, analysis.host)), None)
        if fragile:
            yield Hit(fragile, fragile.program, always=True)


@rule("context/load-time-unsupported")
def host_has_no_load_time_commands(analysis: Analysis) -> Iterator[Hit]:
    if analysis.host.load_time_commands is False:
        for first, *_ in list(_load_time(analysis).values())[:1]:
            yield Hit(first, first.program, {"host": analysis.host.title})


def _load_time(analysis: Analysis) -> dict[Snippet, list[Command]]:
    found: dict[Snippet, list[Command]] = {}
    for command in analysis.own(Command):
        if command.snippet.origin == "load-time":
            found.setdefault(command.snippet, []).append(command)
    return found


def _may_fail(command: Command, host: HostProfile) -> bool:
    """Whether it needs a tool, a file or a login that a fresh checkout can lack."""
    call = command.call
    if (
        call.place.fallback
        or call.place.piped_to
        or (call.place.guards and not call.place.guards[0].holds)
    ):
        return False
    words = command_words(call)
    if words[0] in host.tolerated_at_load or " ".join(words[:2]) in host.tolerated_at_load:
        return False
    if call.program == "git":
        return any("@{u" in word or word.startswith("origin/") for word in words) or (
            words[1:2] in (("describe",), ("symbolic-ref",), ("config",))
        )
    if call.program in ("ls", "head", "tail", "wc"):
        return not call.place.piped_in and any(not w.isdigit() for w in call.operands)
    # A bundled script is there, and answers for its own exit status.
    return not (is_a(call, "trivial") or command.runs_script or call.place.piped_in)
