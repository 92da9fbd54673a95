"""Turns parsed shell into facts."""

import re
from collections.abc import Iterator
from dataclasses import replace

from ....load.settings import Settings
from ...document import Snippet
from ...facts import Fact, UsesFile
from ..command_table import CommandTable
from ..facts import Command, Imports, ReadsBranchName
from ..partial_lists import read_caps, read_first_pages
from ..scripts import module_paths, script_call
from ..syntax import Call, ShellCode
from .errors import SwallowReader
from .exits import read_false_successes
from .interface import read_interface
from .parser import parse_shell
from .paths import read_paths
from .placeholders import read_placeholders
from .prompts import condition_of, read_waits_for_people
from .variables import read_variables
from .waits import read_waits

_ONLY_LOOKS = (
    r"(?i)\b(?:check|confirm|verify|ensure|make sure|show|display|note|context|main|master|empty"
    r"|nothing|blank)\b"
)
_TESTS_THE_NAME = r"(?i)\b(?:main|master|empty|nothing|blank|no (?:branch|name|output))\b|`HEAD`"
_BUILDS_ON_NAME = (
    r"(?i)\b(?:named? (?:\w+ ){0,2}(?:after|for)|slug|prefix|extract|derive|parse|ticket"
    r"|(?:that|this) (?:name|branch)|use (?:it|that) (?:as|for|in|to))\b"
)


def read_shell(snippet: Snippet, settings: Settings) -> Iterator[Fact]:
    code = parse_shell(snippet.text)
    for call in code.calls:
        yield from _read_call(snippet, call)
    table = CommandTable(settings.commands)
    yield from read_waits_for_people(snippet, code, table)
    for inner in _quoted_scripts(snippet, code):
        yield from read_waits_for_people(inner, parse_shell(inner.text), table)
    yield from SwallowReader(snippet, code).read()
    yield from read_variables(snippet, code)
    if snippet.origin != "script":
        yield from read_placeholders(snippet, code)
    yield from read_waits(snippet, code)
    yield from read_paths(snippet, code)
    yield from _branch_names(snippet, code)
    yield from read_first_pages(snippet, code)
    yield from read_caps(snippet, code)
    if snippet.origin == "script":
        yield from read_false_successes(snippet, code)
        yield from read_interface(snippet, code)


def _quoted_scripts(snippet: Snippet, code: ShellCode) -> Iterator[Snippet]:
    """The code in `bash -c '...'`, unless something outside it feeds it or limits its time."""
    for call in code.calls:
        if call.program in ("bash", "sh", "zsh") and call.arguments[:-1] in (("-c",), ("-lc",)):
            text, end = call.words[-1], call.word_ends[-1] - 1
            is_handled = call.has_input or call.place.background or "timeout" in call.wrappers
            if snippet.text.endswith(text, 0, end) and not is_handled:
                yield replace(snippet, at=snippet.at.part(end - len(text), end), text=text)


def _read_call(snippet: Snippet, call: Call) -> Iterator[Fact]:
    at, block = call.at(snippet), snippet.block
    condition = condition_of(call, snippet)
    yield Command(at=at, condition=condition, snippet=snippet, call=call)
    if run := script_call(call):
        yield UsesFile(
            at=at,
            block=block,
            condition=condition,
            path=run.path,
            runs=True,
            anchored=run.anchored,
            arguments=run.arguments,
        )
    elif call.program.startswith("python") and "-m" in call.arguments[:-1][:3]:
        module, *rest = call.arguments[call.arguments.index("-m") + 1 :]
        for path in module_paths(module, "__main__"):
            yield Imports(
                at=at, block=block, condition=condition, path=path, runs=True, arguments=tuple(rest)
            )


def _branch_names(snippet: Snippet, code: ShellCode) -> Iterator[ReadsBranchName]:
    for call in code.calls:
        if call.program == "git" and (answer := _answer_when_detached(call.arguments)):
            yield ReadsBranchName(
                at=call.at(snippet),
                snippet=snippet,
                answer=answer,
                used=call.place.captured not in code.checked and _uses_branch(snippet, call),
            )


def _uses_branch(snippet: Snippet, call: Call) -> bool:
    """Whether the branch's name goes on into something, and is not only shown or compared."""
    if call.place.captured is not None:
        return not call.place.tested
    start, end = call.place.statement
    stands_alone = len(snippet.text.strip()) - (end - start) < 10
    around = f"{snippet.lead_in[-120:]} {snippet.sequel[:120]}"
    if re.search(_TESTS_THE_NAME, f"{around} {snippet.sequel[120:300]}"):
        return False
    if re.search(_BUILDS_ON_NAME, around):
        return True
    # One of a row of commands only gives the agent its bearings.
    stands_alone &= not snippet.lead_in.endswith("`, `")
    return stands_alone and snippet.origin != "load-time" and not re.search(_ONLY_LOOKS, around)


def _answer_when_detached(arguments: tuple[str, ...]) -> str | None:
    if arguments[-1:] in (("HEAD",), ("@",)) and {"rev-parse", "--abbrev-ref"} <= set(arguments):
        return "the word `HEAD`"
    if arguments[:1] == ("symbolic-ref",) and arguments[-1] == "HEAD" and "-q" in arguments:
        return "nothing"
    return "nothing" if arguments[-2:] == ("branch", "--show-current") else None
