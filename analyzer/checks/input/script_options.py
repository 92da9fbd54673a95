"""Steps that pass a script other options than it takes."""

from collections.abc import Iterator
from difflib import get_close_matches

from ...flow.analysis import Analysis
from ...flow.scripts import ScriptRun, script_runs
from ...read.code.scripts import plain_word
from ...read.code.syntax import has_flag
from ..hits import once_each
from ..registry import Hit, rule


@rule("input/missing-option")
def required_option_left_out(analysis: Analysis) -> Iterator[Hit]:
    return once_each(hit for run in analysis.result_of(script_runs) for hit in _left_out(run))


def _left_out(run: ScriptRun) -> Iterator[Hit]:
    given, snippet = run.use.arguments, run.command.snippet
    # A sentence names a script or a flag, and leaves the rest to the agent.
    is_shorthand = snippet.origin == "inline" and (not given or not snippet.step)
    if is_shorthand or run.use.is_open_ended:
        return
    for option in run.script.required:
        is_given = has_flag(given, option.flags) or any(
            _abbreviates(w, option.flags) for w in given
        )
        is_told = any(map(run.command.is_told_to_pass, option.flags))
        if not (is_given or is_told) and option.command in ("", *given):
            fields = {"script": run.use.path}
            related = [(option.at, "required here")]
            yield Hit(run.command, max(option.flags, key=len), fields, related=related)


@rule("input/unknown-option")
def option_never_read(analysis: Analysis) -> Iterator[Hit]:
    return once_each(hit for run in analysis.result_of(script_runs) for hit in _never_read(run))


def _never_read(run: ScriptRun) -> Iterator[Hit]:
    script = run.script
    for flag in run.use.long_flags if script.parses_flags else ():
        if flag in ("--help", "--version"):
            continue
        if script.is_strict and run.is_alone:
            is_read = _abbreviates(flag, tuple(script.flags))
        else:
            names = {plain_word(flag), plain_word(flag.removeprefix("--no-"))}
            is_read = not names.isdisjoint(run.words) or _abbreviates(flag, tuple(script.flags))
        if not is_read:
            near = "".join(get_close_matches(flag, script.flags, 1))
            fields = {"script": run.use.path, "near": near}
            yield Hit(run.command, flag, fields, fix="fix-near" if near else "fix")


def _abbreviates(word: str, flags: tuple[str, ...]) -> bool:
    """Whether a word is the start of a long flag, which argparse accepts for the flag."""
    start = word.partition("=")[0]
    return len(start) > 2 and any(flag.startswith(start) for flag in flags)
