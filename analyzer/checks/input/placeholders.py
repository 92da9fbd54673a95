"""Blanks in commands that nothing fills in."""

from collections.abc import Iterator

from ...flow.analysis import Analysis
from ...flow.inputs import declared_words
from ...read.code.facts import Command, Placeholder, UsesVariable
from ...read.code.vocabulary import is_locator, is_secret
from ...read.prose.facts import Asks, Needs
from ...read.prose.lexicon import content_words, says
from ...read.prose.origins import tells_origin
from ..code import host_profile, once_each
from ..registry import Hit, rule

_Blank = Placeholder | UsesVariable
_MOST_IN_A_PROCEDURE = 8
"""A skill with more blanks than this is the manual of a tool."""


@rule("input/placeholder")
def nothing_fills_placeholder(analysis: Analysis) -> Iterator[Hit]:
    variables = (use for use in analysis.facts(UsesVariable) if not is_secret(use.name))
    every: list[_Blank] = [*analysis.facts(Placeholder), *variables]
    blanks = [
        blank
        for blank in every
        if blank.snippet.origin in ("fence", "inline") and not _is_supplied(analysis, blank.name)
    ]
    subject = _first_subject(analysis, blanks)
    lines = set()
    for hit in once_each(
        Hit(blank, _text(blank), doubtful=blank is not subject) for blank in blanks
    ):
        if (line := (hit.at.source, hit.at.line, hit.doubtful)) not in lines:
            lines.add(line)
            yield hit


@rule("input/placeholder-load-time")
def placeholder_at_load_time(analysis: Analysis) -> Iterator[Hit]:
    host = host_profile(analysis)
    if host and host.load_time_commands:
        for blank in analysis.facts(Placeholder):
            if blank.snippet.origin == "load-time" and blank.at.source is analysis.skill.source:
                yield Hit(blank, blank.text, always=True)


def _text(blank: _Blank) -> str:
    return blank.text if isinstance(blank, Placeholder) else f"${blank.name}"


def _is_supplied(analysis: Analysis, name: str) -> bool:
    declared = analysis.skill.frontmatter.text("arguments").replace(",", " ").split()
    is_own_folder = bool(content_words(name) & {"skill", "plugin", "basedir"})
    return is_own_folder or name in declared or analysis.defined(name) or analysis.checked([name])


def _first_subject(analysis: Analysis, blanks: list[_Blank]) -> _Blank | None:
    """The blank that stands for what the whole job is about, if the skill never takes it in.

    Most blanks are for the agent to compose, or to copy from an earlier command's output.
    """
    takes_input = declared_words(analysis) or any(not n.doubtful for n in analysis.facts(Needs))
    if takes_input or len({blank.name for blank in blanks}) > _MOST_IN_A_PROCEDURE:
        return None
    own = (blank for blank in blanks if blank.at.source is analysis.skill.source)
    subjects = filter(_names_a_subject, own)
    first = min(subjects, key=lambda blank: blank.at.start, default=None)
    return first if first and not _may_be_known(analysis, first) else None


def _names_a_subject(blank: _Blank) -> bool:
    """Whether a blank in a step names what the job is about, as `<ticket-id>` does."""
    is_synopsis = "synopsis" in blank.block.topics or blank.block.text.startswith(
        ("Usage", "Synopsis")
    )
    if not blank.snippet.step or is_synopsis:
        return False
    if says(blank.name, "of-a-service"):
        return False
    return is_locator(blank.name) or says(blank.name, "job-subject")


def _may_be_known(analysis: Analysis, blank: _Blank) -> bool:
    """Whether an earlier question, step or command may have given the blank a value."""
    asks = (
        ask for ask in analysis.facts(Asks) if ask.kind == "ask" and not (ask.offer or ask.doubtful)
    )
    return (
        blank.block.conditional
        or any(analysis.anchor(ask).index <= blank.block.index + 2 for ask in asks)
        or _comes_from_command(analysis, blank)
        or tells_origin(analysis.document, blank)
    )


def _comes_from_command(analysis: Analysis, blank: _Blank) -> bool:
    """Whether the blank's own command accounts for it, or an earlier command may print it."""
    own = (c for c in analysis.facts(Command) if c.at.source is blank.at.source and c.snippet.step)
    so_far = [command for command in own if command.at.start <= blank.at.start]
    if not so_far:
        return False
    *earlier, last = so_far
    if last.program and last.program in analysis.skill.name:
        return True  # the manual of that program, which is there for whatever task has the value
    if "-b" in last.words or says(" ".join(last.words[1:3]), "makes-new"):
        return True
    may_print_it = len(earlier) > 2 or any(command.program == last.program for command in earlier)
    is_synopsis = any(word.startswith("[") for word in last.words)
    return (may_print_it or is_synopsis) and not says(blank.name, "web-address")
