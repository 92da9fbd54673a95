"""What the prose takes for granted: earlier turns, an editor, a login, a service."""

from collections.abc import Iterator

from ...flow.analysis import Analysis
from ...flow.assumptions import unchecked_assumptions
from ...flow.variables import unchecked_keys
from ...read.code.facts import CallsServer, Command, SetsVariable, UsesPath
from ...read.code.vocabulary import is_a
from ...read.prose.facts import Assumes
from ..registry import Hit, rule
from .desktop import desktop_commands, is_needed
from .machine import starts_a_server


def _unchecked(analysis: Analysis, kind: str) -> Iterator[Assumes]:
    return (fact for fact in analysis.result_of(unchecked_assumptions) if fact.kind == kind)


def _hit(fact: Assumes) -> Hit:
    """The hit for an assumption. One that names nothing gets the fix that needs no name."""
    fix = "fix" if fact.is_named else "fix-sentence"
    return Hit(fact, fact.name, doubtful=fact.doubtful, fix=fix)


@rule("context/conversation")
def conversation(analysis: Analysis) -> Iterator[Hit]:
    for fact in _unchecked(analysis, "conversation"):
        if analysis.is_forked:
            related = [(analysis.field("context"), "a fork starts with no history")]
            yield Hit(fact, fact.name, severity="critical", related=related)
        else:
            yield Hit(fact, fact.name, doubtful=fact.doubtful)


@rule("context/editor")
def editor(analysis: Analysis) -> Iterator[Hit]:
    named = {command.block for command in desktop_commands(analysis) if is_needed(command)}
    facts = (fact for fact in _unchecked(analysis, "editor") if fact.block not in named)
    return map(_hit, facts)


@rule("context/credential")
def credential(analysis: Analysis) -> Iterator[Hit]:
    # A key that the skill fetches is no assumption. One that code used first is reported there.
    settled = {own.name for own in analysis.facts(SetsVariable) if own.computed}
    settled |= {use.name for use, is_sure in analysis.result_of(unchecked_keys).items() if is_sure}
    for fact in _unchecked(analysis, "credential"):
        if fact.variable not in settled:
            yield _hit(fact)
    if command := _first_to_need_login(analysis):
        yield Hit(command, f"the login of `{command.program}`")


def _first_to_need_login(analysis: Analysis) -> Command | None:
    """The first step that needs a login, if the skill never speaks of signing in."""
    if any(fact.kind == "credential" for fact in analysis.facts(Assumes)):
        return None
    for command in analysis.facts(Command):
        is_step = command.snippet.step and command.snippet.origin == "fence"
        if is_step and is_a(command.call, "need_login") and not command.block.conditional:
            is_handled = command.program in analysis.checks or command.call.place.tested
            return None if is_handled or analysis.overview.speaks_of_signing_in else command
    return None


@rule("context/credential-service")
def connected_service(analysis: Analysis) -> Iterator[Hit]:
    return map(_hit, _unchecked(analysis, "service"))


@rule("context/machine-prerequisite")
def running_server(analysis: Analysis) -> Iterator[Hit]:
    for fact in _unchecked(analysis, "server"):
        # Where a command calls it, `context/machine-server` reports it instead.
        if fact.listed or not (analysis.facts(CallsServer) or starts_a_server(analysis)):
            yield _hit(fact)


@rule("context/machine-folder")
def personal_folder(analysis: Analysis) -> Iterator[Hit]:
    """Reports folders described in words. `context/machine-path` reports those with a path."""
    named = {use.block for use in analysis.facts(UsesPath)}
    folders = (fact for fact in _unchecked(analysis, "folder") if fact.block not in named)
    return map(_hit, folders)
