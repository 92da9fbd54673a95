"""Turns parsed shell into facts."""

from collections.abc import Iterator

from ...load.settings import Settings
from ..document import Snippet
from ..facts import Fact, UsesFile
from .facts import Command, ReadsBranchName
from .places import read_places
from .scripts import script_run
from .shell import parse_shell
from .shell_errors import SwallowReader
from .shell_prompts import condition_of, read_waits_for_people
from .shell_values import read_placeholders, read_variables
from .shell_waits import read_waits
from .syntax import Call
from .table import Table


def read_shell(snippet: Snippet, settings: Settings) -> Iterator[Fact]:
    code = parse_shell(snippet.text)
    for call in code.calls:
        yield from _read_call(snippet, call)
    yield from read_waits_for_people(snippet, code, Table(settings.commands))
    yield from SwallowReader(snippet, code).read()
    yield from read_variables(snippet, code)
    yield from read_placeholders(snippet, code)
    yield from read_waits(snippet, code)
    yield from read_places(snippet, code)


def _read_call(snippet: Snippet, call: Call) -> Iterator[Fact]:
    at, block = snippet.at.part(call.start, call.end), snippet.block
    condition = condition_of(call)
    yield Command(at=at, block=block, condition=condition, snippet=snippet, call=call)
    if run := script_run(call):
        yield UsesFile(
            at=at,
            block=block,
            condition=condition,
            path=run.path,
            runs=True,
            anchored=run.anchored,
            arguments=run.arguments,
        )
    if call.program == "git" and (answer := _answer_when_detached(call.arguments)):
        yield ReadsBranchName(at=at, block=block, snippet=snippet, answer=answer)


def _answer_when_detached(arguments: tuple[str, ...]) -> str | None:
    if arguments[-3:] == ("rev-parse", "--abbrev-ref", "HEAD"):
        return "the word `HEAD`"
    return "nothing" if arguments[-2:] == ("branch", "--show-current") else None
