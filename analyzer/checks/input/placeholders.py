"""Blanks in commands that nothing fills in."""

from collections.abc import Iterator

from ...flow.analysis import Analysis
from ...read.code.facts import Command, Placeholder, UsesVariable
from ...read.code.vocabulary import is_secret
from ...read.prose.blanks import Blank
from ...read.prose.facts import Asks, Needs
from ..hits import once_each
from ..registry import Hit, rule

_MOST_IN_A_PROCEDURE = 8
"""A skill with more blanks than this is the manual of a tool."""


@rule("input/placeholder")
def nothing_fills_placeholder(analysis: Analysis) -> Iterator[Hit]:
    variables = (use for use in analysis.facts(UsesVariable) if not is_secret(use.name))
    every = (Blank(fact, analysis.document) for fact in (*analysis.facts(Placeholder), *variables))
    blanks = [
        blank
        for blank in every
        if blank.fact.snippet.origin in ("fence", "inline") and not _is_supplied(analysis, blank)
    ]
    subject = _first_subject(analysis, blanks)
    lines = set()
    for hit in once_each(
        Hit(blank.fact, blank.written, doubtful=blank is not subject) for blank in blanks
    ):
        if (line := (hit.at.source, hit.at.line, hit.doubtful)) not in lines:
            lines.add(line)
            yield hit


@rule("input/placeholder-load-time")
def placeholder_at_load_time(analysis: Analysis) -> Iterator[Hit]:
    if analysis.host.load_time_commands:
        for blank in analysis.own(Placeholder):
            if blank.snippet.origin == "load-time":
                yield Hit(blank, blank.written, always=True)


def _is_supplied(analysis: Analysis, blank: Blank) -> bool:
    name = blank.fact.name
    is_declared = blank.is_own_folder or name in analysis.overview.usage.names
    return is_declared or analysis.defined(name) or name in analysis.checks


def _first_subject(analysis: Analysis, blanks: list[Blank]) -> Blank | None:
    """The blank that stands for what the whole job is about, if the skill never takes it in.

    Most blanks are for the agent to compose, or to copy from an earlier command's output.
    """
    takes_input = analysis.overview.usage.words or any(
        not n.doubtful for n in analysis.facts(Needs)
    )
    if takes_input or len({blank.fact.name for blank in blanks}) > _MOST_IN_A_PROCEDURE:
        return None
    own = (blank for blank in blanks if blank.fact.at.source is analysis.skill.source)
    subjects = (blank for blank in own if blank.names_a_subject)
    first = min(subjects, key=lambda blank: blank.fact.at.start, default=None)
    return first if first and not _may_be_known(analysis, first) else None


def _may_be_known(analysis: Analysis, blank: Blank) -> bool:
    """Whether an earlier question, step or command may have given the blank a value."""
    asks = (
        ask for ask in analysis.facts(Asks) if ask.kind == "ask" and not (ask.offer or ask.doubtful)
    )
    return (
        blank.fact.block.conditional
        or any(analysis.anchor(ask).index <= blank.fact.block.index + 2 for ask in asks)
        or _comes_from_command(analysis, blank)
        or blank.has_a_stated_origin
    )


def _comes_from_command(analysis: Analysis, blank: Blank) -> bool:
    """Whether the blank's own command accounts for it, or an earlier command may print it."""
    so_far = [
        c for c in analysis.own(Command) if c.snippet.step and c.at.start <= blank.fact.at.start
    ]
    if not so_far:
        return False
    *earlier, last = so_far
    if last.program and last.program in analysis.skill.name:
        return True  # the manual of that program, which is there for whatever task has the value
    if blank.is_made_by(last):
        return True
    may_print_it = len(earlier) > 2 or any(command.program == last.program for command in earlier)
    is_synopsis = any(word.startswith("[") for word in last.words)
    return (may_print_it or is_synopsis) and not blank.is_web_address
