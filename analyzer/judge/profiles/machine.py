"""What a run needs of its machine, and what it leaves behind, bundled scripts included."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from typing import get_args

from ...flow.analysis import Analysis
from ...load.source import Span
from ...read.code.facts import Command, Interface, SetsVariable, UsesPath, UsesVariable
from ...read.code.syntax import has_flag
from ...read.code.vocabulary import is_ambient, is_secret
from ...read.declared import Declares, read_codex_servers
from ...read.effects.commands import (
    effect_of,
    has_alternative,
    is_kept_file,
    is_temporary,
    login_for,
    package_name,
    program_of,
    quoted_whole,
    starts_with_a_program,
)
from ...read.effects.facts import Changes, EffectKind, Requires, as_code, groups, words
from ...read.effects.needs import (
    credential_variable,
    exits_if_unset,
    is_called_optional,
    is_called_required,
)
from ...read.effects.prose import read_prose_effects
from ...read.effects.python import read_python_effects
from ...read.effects.sql import read_sql_effects
from ...read.facts import Checks, Fact
from ...read.prose.facts import Assumes, Handles


@dataclass(frozen=True)
class Need:
    name: str
    at: Span
    required: bool
    """False where only some runs use it, or the skill can do without."""
    checked: bool = False


def extra_facts(analysis: Analysis) -> list[Fact]:
    """No rule needs these, so `check` never reads them."""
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


def declared(analysis: Analysis, kind: str, wording: str = "{}") -> list[Need]:
    """The requirements of one kind that the skill declares to a host, each put into `wording`."""
    facts = analysis.facts(Declares)
    if kind == "server":
        facts = list(read_codex_servers(analysis.skill, analysis.document))
    return [Need(wording.format(f.name), f.at, f.required) for f in facts if f.kind == kind]


def commands_of(analysis: Analysis) -> list[Command]:
    """Without the inline code that only looks like a command, and calls of shell functions."""
    commands = analysis.facts(Command)
    functions = {command.call.place.function for command in commands}
    known = {c.program for c in commands if c.snippet.origin != "inline" and _is_marked_shell(c)}
    known |= words("programs", "known") | words("programs", "everywhere")
    return [
        command
        for command in commands
        if command.program not in functions and starts_with_a_program(command)
        if command.program in known
        or command.runs_script
        or command.call.wrappers
        or any(word.startswith("-") for word in command.words[1:])
    ] + [fact for fact in analysis.result_of(extra_facts) if isinstance(fact, Command)]


def _is_marked_shell(command: Command) -> bool:
    return command.snippet.origin != "fence" or bool(command.block.language)


def is_conditional(analysis: Analysis, fact: Fact) -> bool:
    guarded = isinstance(fact, Command) and fact.call.place.guard is not None
    return guarded or analysis.reach(fact).condition is not None


def programs_of(analysis: Analysis) -> list[Need]:
    commands = analysis.result_of(commands_of)
    installed = {
        package_name(word)
        for command in commands
        if effect_of(command.call) == "installs"
        for word in command.call.operands
    }
    installed |= words("programs", "installers")
    fallbacks = {c.call.place.fallback.partition(" ")[0] for c in commands}
    needs = [
        Need(name, command.at, name not in installed and _counts_on(analysis, command, fallbacks))
        for command in commands
        if (name := program_of(command.call))
    ]
    needs += declared(analysis, "program")
    return _merged(needs + [_stated(analysis, fact) for fact in requirements(analysis, "program")])


def _counts_on(analysis: Analysis, command: Command, fallbacks: set[str]) -> bool:
    can_be_replaced = has_alternative(command) or command.program in fallbacks
    return not (can_be_replaced or is_conditional(analysis, command))


def logins_of(analysis: Analysis) -> list[Need]:
    uses: list[tuple[str | None, Fact]] = [
        (login_for(command.call), command) for command in analysis.result_of(commands_of)
    ]
    uses += [
        (login, script)
        for script in analysis.facts(Interface)
        for login in groups("library_logins")
        if not words("library_logins", login).isdisjoint(script.names)
    ]
    needs = [Need(login, use.at, not is_conditional(analysis, use)) for login, use in uses if login]
    return _merged(needs + declared(analysis, "server", "the MCP server `{}`"))


def script_arguments(analysis: Analysis) -> Iterator[Need]:
    """What a script requires, and no step that runs it passes."""
    pages = {page.source for page in analysis.gathered.documents}
    for script in analysis.facts(Interface):
        source = script.at.source
        uses = analysis.gathered.loaders.get(source.path, [])
        passed = tuple(word for use in uses for word in use.arguments)
        if any(use.at.source in pages for use in uses):
            required = not is_conditional(analysis, script)
            for option in script.required:
                if option.command in ("", *passed) and not has_flag(passed, option.flags):
                    yield Need(max(option.flags, key=len), option.at, required)
            for fact in () if passed else requirements(analysis, "argument"):
                if fact.at.source is source:
                    yield Need(fact.name, fact.at, required)


def variables_of(analysis: Analysis) -> list[Need]:
    """The environment variables that must come from outside."""
    own = {fact.name for fact in analysis.facts(SetsVariable) if not fact.stand_in}
    return [
        replace(need, checked=analysis.checked([need.name]))
        for need in _merged(_variables(analysis))
        if need.name not in own and not is_ambient(need.name)
    ]


def _variables(analysis: Analysis) -> Iterator[Need]:
    yield from declared(analysis, "variable")
    spared = {f.block for f in analysis.facts(Handles) if f.outcome in ("skip", "substitute")}
    waived = {name for c in analysis.facts(Checks) if c.block in spared for name in c.names}
    pages = {page.source for page in analysis.gathered.documents}
    for use in analysis.facts(UsesVariable):
        if is_secret(use.name) or (use.snippet.origin == "script" and use.name.isupper()):
            yield Need(
                use.name, use.at, not is_conditional(analysis, use) and use.name not in waived
            )
    for assumed in analysis.facts(Assumes):
        if name := credential_variable(assumed):
            yield replace(_stated(analysis, assumed), name=name)
    for fact in requirements(analysis, "variable"):
        need = _stated(analysis, fact)
        listed = "prerequisites" in fact.block.topics or is_secret(fact.name)
        insisted = listed or is_called_required(fact)
        yield replace(need, required=need.required and insisted and fact.name not in waived)
    for check in analysis.facts(Checks):
        in_prose = check.at.source in pages and check.block.kind != "code"
        demanded = not in_prose and exits_if_unset(check)
        for name in sorted(check.names):
            if is_secret(name) or (demanded and name.isupper()):
                stops = demanded or (in_prose and check.block not in spared)
                yield Need(name, check.at, stops and not check.block.condition)


def _stated(analysis: Analysis, fact: Requires | Assumes) -> Need:
    return Need(
        fact.name, fact.at, not is_called_optional(fact) and not is_conditional(analysis, fact)
    )


def _merged(needs: Iterable[Need]) -> list[Need]:
    """Each once, at the first place that requires it."""
    found: dict[str, Need] = {}
    for need in needs:
        if need.name not in found or need.required > found[need.name].required:
            found[need.name] = need
    return list(found.values())


def effects_of(analysis: Analysis) -> list[Changes]:
    found: list[Changes] = []
    named: set[tuple[str, int]] = set()
    for command in analysis.result_of(commands_of):
        if kind := effect_of(command.call):
            named.add((command.at.source.path, command.at.start))
            if kind != "deletes" or not all(map(is_temporary, command.call.operands)):
                found.append(_change(command, kind, quoted_whole(command)))
    # A sentence that leads to a command has the command to speak for it.
    said = {(change.kind, change.block.section) for change in found}
    for use in analysis.facts(UsesPath):
        is_new = (use.at.source.path, use.at.start) not in named
        if use.how == "writes" and is_new and is_kept_file(use.path):
            found.append(_change(use, "writes", as_code(use.path, 90), use.path))
    found += [
        fact
        for fact in analysis.result_of(extra_facts)
        if isinstance(fact, Changes) and (fact.kind, fact.block.section) not in said
    ]
    once: dict[tuple[str, str], Changes] = {}
    for change in found:
        once.setdefault((change.kind, change.subject.lower()), change)
    return sorted(once.values(), key=lambda change: get_args(EffectKind).index(change.kind))


def _change(fact: Fact, kind: EffectKind, subject: str, path: str | None = None) -> Changes:
    guard = fact.call.place.guard if isinstance(fact, Command) else None
    condition = fact.condition or (f"depending on {as_code(guard.text, 50)}" if guard else None)
    return Changes(
        at=fact.at, block=fact.block, condition=condition, kind=kind, subject=subject, path=path
    )
