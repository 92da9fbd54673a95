"""Turns parsed shell into facts."""

import re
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

_NAMES_SOMETHING = r"(?i)\b(?:name[ds]?|key|label|slug|tag|push|extract|derive|parse|title|file)\b"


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
        used = _uses_branch(snippet, call)
        yield ReadsBranchName(at=at, block=block, snippet=snippet, answer=answer, used=used)


def _uses_branch(snippet: Snippet, call: Call) -> bool:
    name = call.place.captured and re.escape(call.place.captured)
    if name and re.search(rf"""(?:-[zn] "?\$\{{?{name}\b|{name}:-|= ?["']?HEAD\b)""", snippet.text):
        return False
    if name is not None:
        return not call.place.tested
    return bool(re.search(_NAMES_SOMETHING, f"{snippet.lead_in[-120:]} {snippet.sequel[:120]}"))


def _answer_when_detached(arguments: tuple[str, ...]) -> str | None:
    if arguments[-3:] == ("rev-parse", "--abbrev-ref", "HEAD"):
        return "the word `HEAD`"
    return "nothing" if arguments[-2:] == ("branch", "--show-current") else None
