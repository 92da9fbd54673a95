"""The programs, logins and arguments that a run needs, bundled scripts included."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from ..load.source import Span
from ..read.code.facts import Command, Interface
from ..read.code.syntax import has_flag
from ..read.declared import Declares, read_codex_servers
from ..read.effects.commands import (
    effect_of,
    fallback_program,
    has_alternative,
    is_installer,
    is_well_known,
    login_for,
    logins_for,
    package_name,
    program_of,
    starts_with_a_program,
)
from ..read.effects.facts import Requires
from ..read.effects.prose import read_prose_effects
from ..read.effects.python import read_python_effects
from ..read.effects.sql import read_sql_effects
from ..read.facts import Fact
from .analysis import Analysis


@dataclass(frozen=True)
class Prerequisite:
    name: str
    at: Span
    required: bool
    """False where only some runs use it, or the skill can do without."""


def extra_facts(analysis: Analysis) -> list[Fact]:
    """The facts on effects and requirements. No rule needs them, so `check` never reads them."""
    gathered = analysis.gathered
    facts: list[Fact] = [f for page in gathered.documents for f in read_prose_effects(page)]
    facts += [f for page in gathered.documents for f in read_sql_effects(page)]
    snippets = [s for page in gathered.documents for s in page.snippets if s.runs]
    snippets += [script.snippet for script in analysis.facts(Interface)]
    programs = (s for s in dict.fromkeys(snippets) if s.language != "shell")
    return facts + [fact for snippet in programs for fact in read_python_effects(snippet)]


def requirements(analysis: Analysis, kind: str) -> list[Requires]:
    facts = analysis.result_of(extra_facts)
    return [fact for fact in facts if isinstance(fact, Requires) and fact.kind == kind]


def declared(analysis: Analysis, kind: str, wording: str = "{}") -> list[Prerequisite]:
    """The requirements of one kind that the skill declares to a host, each put into `wording`."""
    facts = analysis.facts(Declares)
    if kind == "server":
        facts = list(read_codex_servers(analysis.skill, analysis.document))
    return [Prerequisite(wording.format(f.name), f.at, f.required) for f in facts if f.kind == kind]


def commands_of(analysis: Analysis) -> list[Command]:
    """The commands that run programs: not shell functions, nor code that only looks like one."""
    commands = analysis.facts(Command)
    functions = {command.call.place.function for command in commands}
    known = {c.program for c in commands if c.snippet.origin != "inline" and _is_marked_shell(c)}
    return [
        command
        for command in commands
        if command.program not in functions and starts_with_a_program(command)
        if command.program in known
        or is_well_known(command.program)
        or command.runs_script
        or command.call.wrappers
        or any(word.startswith("-") for word in command.words[1:])
    ] + [fact for fact in analysis.result_of(extra_facts) if isinstance(fact, Command)]


def _is_marked_shell(command: Command) -> bool:
    return command.snippet.origin != "fence" or bool(command.block.language)


def is_conditional(analysis: Analysis, fact: Fact) -> bool:
    guarded = isinstance(fact, Command) and bool(fact.call.place.guards)
    return guarded or analysis.reach(fact).condition is not None


def programs_of(analysis: Analysis) -> list[Prerequisite]:
    commands = analysis.result_of(commands_of)
    installed = {
        package_name(word)
        for command in commands
        if effect_of(command.call) == "installs"
        for word in command.call.operands
    }
    fallbacks = set(map(fallback_program, commands))
    needs = []
    for command in commands:
        if name := program_of(command.call):
            is_provided = name in installed or is_installer(name)
            can_be_replaced = has_alternative(command) or command.program in fallbacks
            is_spared = is_provided or can_be_replaced or is_conditional(analysis, command)
            needs.append(Prerequisite(name, command.at, not is_spared))
    needs += declared(analysis, "program")
    for fact in requirements(analysis, "program"):
        is_spared = fact.is_called_optional or is_conditional(analysis, fact)
        needs.append(Prerequisite(fact.name, fact.at, not is_spared))
    return merged(needs)


def logins_of(analysis: Analysis) -> list[Prerequisite]:
    uses: list[tuple[str | None, Fact]] = [
        (login_for(command.call), command) for command in analysis.result_of(commands_of)
    ]
    uses += [(login, s) for s in analysis.facts(Interface) for login in logins_for(s)]
    needs = [
        Prerequisite(login, use.at, not is_conditional(analysis, use))
        for login, use in uses
        if login
    ]
    return merged(needs + declared(analysis, "server", "the MCP server `{}`"))


def script_arguments(analysis: Analysis) -> Iterator[Prerequisite]:
    """The arguments that a script requires, and that no step which runs it passes."""
    for script in analysis.facts(Interface):
        source = script.at.source
        uses = analysis.gathered.loaders.get(source.path, [])
        passed = tuple(word for use in uses for word in use.arguments)
        if not all(use.in_script for use in uses):
            required = not is_conditional(analysis, script)
            for option in script.required:
                if option.command in ("", *passed) and not has_flag(passed, option.flags):
                    yield Prerequisite(max(option.flags, key=len), option.at, required)
            for fact in () if passed else requirements(analysis, "argument"):
                if fact.at.source is source:
                    yield Prerequisite(fact.name, fact.at, required)


def merged(needs: Iterable[Prerequisite]) -> list[Prerequisite]:
    """The needs, one for each name, at the first place that requires it."""
    found: dict[str, Prerequisite] = {}
    for need in needs:
        if need.name not in found or need.required > found[need.name].required:
            found[need.name] = need
    return list(found.values())
