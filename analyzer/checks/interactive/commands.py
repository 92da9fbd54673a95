"""Commands and scripts that wait for a person, or never exit."""

from collections.abc import Iterable, Iterator
from typing import TypeVar

from ...flow.analysis import Analysis
from ...flow.guards import skipping_guard
from ...flow.scripts import is_reached
from ...read.code.facts import Halts, Prompts, Stalls
from ..hits import once_each
from ..registry import Hit, rule

H = TypeVar("H", bound=Halts)
_NEEDS = {
    "terminal": "needs a terminal",
    "editor": "opens an editor",
    "browser": "needs a person to use a browser",
    "answer": "needs a typed answer",
}


@rule("interactive/command")
def needs_a_person(analysis: Analysis) -> Iterator[Hit]:
    return once_each(_stalls(analysis, *_NEEDS))


@rule("interactive/command-stdin")
def reads_open_input(analysis: Analysis) -> Iterator[Hit]:
    return once_each(_stalls(analysis, "stdin"))


@rule("interactive/command-server")
def never_exits(analysis: Analysis) -> Iterator[Hit]:
    return once_each(_stalls(analysis, "never-exits"))


@rule("interactive/command-prompt")
def prompts(analysis: Analysis) -> Iterator[Hit]:
    for prompt, flags in _reached(analysis, analysis.facts(Prompts)):
        way = next(iter(prompt.consents), "")
        yield Hit(
            prompt,
            prompt.name,
            {"flag": way if way.startswith("-") else f"{way}=1"},
            doubtful=not prompt.snippet.step,
            fix="fix-flag" if way else "fix",
            unless_flags=flags,
        )


def _stalls(analysis: Analysis, *needs: str) -> Iterator[Hit]:
    wanted = (stall for stall in analysis.facts(Stalls) if stall.entry.needs in needs)
    for stall, flags in _reached(analysis, wanted):
        yield Hit(
            stall,
            stall.name,
            {"needs": _NEEDS.get(stall.entry.needs, ""), "instead": stall.entry.instead},
            doubtful=stall.doubtful or not _is_run(analysis, stall),
            # A runner may be logged in already, or need no password for `sudo`.
            always=False if stall.is_login or stall.name == "sudo" else None,
            unless_flags=flags,
        )


def _is_run(analysis: Analysis, stall: Stalls) -> bool:
    if stall.snippet.origin == "script":
        return True
    if stall.is_login:
        is_run = stall.snippet.step or stall.ordered or analysis.document.is_surely_a_procedure
        return is_run and "unattended-login" not in analysis.overview.remarks
    is_server = stall.entry.needs == "never-exits"
    return stall.snippet.step and not (is_server and "background" in analysis.overview.remarks)


def _reached(analysis: Analysis, facts: Iterable[H]) -> Iterator[tuple[H, tuple[str, ...]]]:
    """The waits that an unattended run reaches, each with any flag that skips its step."""
    for fact in facts:
        guard = skipping_guard(analysis, fact)
        if (guard is None or guard.flag) and is_reached(analysis, fact):
            yield fact, (guard.flag,) if guard and guard.flag else ()
