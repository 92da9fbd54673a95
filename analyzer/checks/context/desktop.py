"""Commands that need a clipboard or a screen."""

from collections.abc import Iterator

from ...flow.analysis import Analysis
from ...flow.assumptions import unchecked_assumptions
from ...read.code.facts import Command
from ...read.code.vocabulary import is_a
from ..hits import once_each
from ..registry import Hit, rule


@rule("context/editor-command")
def command_needs_desktop(analysis: Analysis) -> Iterator[Hit]:
    if commands := desktop_commands(analysis):
        facts = analysis.result_of(unchecked_assumptions)
        said = {fact.block for fact in facts if not fact.doubtful and fact.kind != "editor"}
        yield from once_each(
            Hit(command, command.program, doubtful=not is_needed(command))
            for command in commands
            if command.block not in said
        )


def desktop_commands(analysis: Analysis) -> list[Command]:
    return [
        command
        for command in analysis.facts(Command)
        if is_a(command.call, "clipboard", "opens_window") and not _is_guarded(analysis, command)
    ]


def _is_guarded(analysis: Analysis, command: Command) -> bool:
    place = command.call.place
    return bool(place.tested or place.fallback or command.program in analysis.checks)


def is_needed(command: Command) -> bool:
    """Whether a command is a step that every run takes, and not a tip or one route of many."""
    is_bullet = command.snippet.origin == "inline" and command.block.marker in ("-", "*")
    return command.snippet.step and not command.block.conditional and not is_bullet
