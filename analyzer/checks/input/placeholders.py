"""Blanks in commands that nothing fills in."""

from collections.abc import Iterator

from ...flow.analysis import Analysis
from ...flow.inputs import declared_words
from ...read.code.facts import Command, Described, Placeholder, UsesVariable
from ...read.code.vocabulary import is_locator, is_secret
from ...read.prose.lexicon import content_words
from ..code import host_profile, once_each
from ..registry import Hit, rule


@rule("input/placeholder")
def nothing_fills_placeholder(analysis: Analysis) -> Iterator[Hit]:
    blanks: list[tuple[Placeholder | UsesVariable, str]] = [
        *((blank, blank.text) for blank in analysis.facts(Placeholder)),
        *((use, f"${use.name}") for use in analysis.facts(UsesVariable) if not is_secret(use.name)),
    ]
    lines = set()
    for hit in once_each(
        Hit(blank, text, doubtful=not _is_sure(analysis, blank))
        for blank, text in blanks
        if blank.snippet.origin in ("fence", "inline") and not _is_supplied(analysis, blank.name)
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


def _is_supplied(analysis: Analysis, name: str) -> bool:
    declared = analysis.skill.frontmatter.text("arguments").replace(",", " ").split()
    is_own_folder = bool(content_words(name) & {"skill", "plugin", "basedir"})
    return is_own_folder or name in declared or analysis.defined(name) or analysis.checked([name])


def _is_sure(analysis: Analysis, blank: Placeholder | UsesVariable) -> bool:
    """Most blanks are for the agent to compose, or to copy from an earlier command's output.

    That leaves those that name something elsewhere, of which the prose says nothing.
    """
    if not blank.snippet.step or blank.snippet.origin != "fence" or not is_locator(blank.name):
        return False
    pages = analysis.facts(Described)
    if blank.block.index < 6 and analysis.facts(Command)[0].snippet is blank.snippet:
        return not any(page.explains(blank.name) for page in pages) and not declared_words(analysis)
    return isinstance(blank, UsesVariable) and not any(page.mentions(blank.name) for page in pages)
