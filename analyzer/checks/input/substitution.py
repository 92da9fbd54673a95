"""`$ARGUMENTS` and `$1`, which some hosts replace as plain text and others leave alone."""

from collections.abc import Iterator

from ...flow.analysis import Analysis
from ...read.code.facts import Command, Substitution
from ..hits import once_each
from ..registry import Hit, rule

_WHOLE = "$ARGUMENTS"


@rule("input/unsubstituted")
def host_does_not_substitute(analysis: Analysis) -> Iterator[Hit]:
    if analysis.host.substitutes_arguments is not False:
        return
    if "literal-arguments" not in analysis.overview.remarks:
        yield from once_each(
            Hit(use, _WHOLE, {"host": analysis.host.title})
            for use in analysis.own(Substitution)
            if use.token.startswith(_WHOLE)
        )


@rule("input/raw-arguments")
def whole_arguments_in_command(analysis: Analysis) -> Iterator[Hit]:
    if not analysis.host.substitutes_arguments:
        return
    is_sure = analysis.overview.usage.takes_several or analysis.settings.host
    yield from once_each(
        Hit(command, command.program, doubtful=not is_sure)
        for command in analysis.own(Command)
        if _takes_as_one_value(command)
    )


@rule("input/positional-clash")
def positional_token_in_code(analysis: Analysis) -> Iterator[Hit]:
    if analysis.host.substitutes_arguments:
        usage, tokens = analysis.overview.usage, analysis.own(Substitution)
        takes_whole = any(use.token.startswith(_WHOLE) for use in tokens)
        takes_arguments = usage.hint or usage.names or takes_whole
        yield from once_each(
            Hit(use, use.token, {"owner": use.owner}, doubtful=not takes_arguments)
            for use in tokens
            if use.owner
        )


@rule("input/positional-shift")
def positions_counted_from_one(analysis: Analysis) -> Iterator[Hit]:
    """Reports a skill that counts its arguments from `$1`, where the host counts from `$0`."""
    count = analysis.overview.usage.positions
    uses = [use for use in analysis.own(Substitution) if not use.owner]
    is_from_one = {use.token for use in uses} == {f"${n + 1}" for n in range(count)}
    if analysis.host.substitutes_arguments and count and is_from_one:
        yield Hit(uses[0], uses[0].token, {"last": f"${count}"})


def _takes_as_one_value(command: Command) -> bool:
    """Whether a command uses `$ARGUMENTS` as one value, and does not pass it to a script."""
    if command.program in ("echo", "printf", "[", "[[", "test", "set"):
        return False
    places = [i for i, word in enumerate(command.words) if word.replace("{", "").count(_WHOLE)]
    if not places or f"{_WHOLE}[" in command.words[places[0]]:
        return False
    is_whole_tail = command.words[-1] == _WHOLE and places == [len(command.words) - 1]
    return not (is_whole_tail and command.runs_script)
