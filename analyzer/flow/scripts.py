"""Pairs each command that runs a script with what that script takes and gives."""

from collections import defaultdict
from typing import NamedTuple

from ..read.code.facts import Command, Halts, Imports, Interface, Prompts
from ..read.code.syntax import has_flag
from ..read.facts import UsesFile
from .analysis import Analysis


class ScriptRun(NamedTuple):
    use: UsesFile
    command: Command
    script: Interface
    words: frozenset[str]
    """Those of the script, and of every file that it imports or runs."""
    is_alone: bool
    """It imports and runs no other file."""


def script_runs(analysis: Analysis) -> list[ScriptRun]:
    scripts = {script.at.source.path: script for script in analysis.facts(Interface)}
    commands = analysis.commands
    used: dict[str, set[str]] = defaultdict(set)
    for path, uses in analysis.gathered.loaders.items():
        for use in uses:
            used[use.at.source.path].add(path)
    runs = []
    for path, script in scripts.items():
        files = [path]
        for file in files:
            files += used[file].difference(files)
        words = frozenset().union(*(scripts[file].words for file in files if file in scripts))
        for use in analysis.gathered.loaders[path]:
            if use.at in commands and commands[use.at].program not in ("source", "."):
                runs.append(ScriptRun(use, commands[use.at], script, words, len(files) == 1))
    return runs


def is_reached(analysis: Analysis, fact: Halts) -> bool:
    """Whether any of the ways in which the skill runs a script gets as far as a wait in it."""
    if fact.snippet.origin != "script":
        return True
    commands = analysis.commands
    # A script that a sentence names is given the flags that the sentence names.
    known = [
        u for u in _starts_of(analysis, fact.at.source.path) if u.at in commands or u.arguments
    ]
    return not known or any(_meets(fact, use, commands.get(use.at)) for use in known)


def _meets(fact: Halts, use: UsesFile, command: Command | None) -> bool:
    call = command and command.call
    arguments, variables = (call.arguments, call.assignments) if call else (use.arguments, {})
    gets_there = [fact.subcommands[word] for word in arguments if word in fact.subcommands]
    if has_flag(arguments, ("--help",)) or (gets_there and not any(gets_there)):
        return False
    if call and call.has_input and isinstance(fact, Prompts) and "getpass" not in fact.name:
        return any(redirect.target == "/dev/null" for redirect in call.place.redirects)
    passed = {way for way in fact.skipped_by if has_flag(arguments, (way,)) or way in variables}
    if fact.consents or not fact.skipped_by:
        return passed.isdisjoint(fact.consents)
    # Any other flag either supplies the answer, or selects the path that asks.
    return fact.if_absent != bool(passed)


def _starts_of(analysis: Analysis, path: str) -> list[UsesFile]:
    """The uses that start a script, or that start the scripts which import it."""
    files, starts = [path], []
    for file in files:
        for use in analysis.gathered.loaders.get(file, [])[:20]:
            if not isinstance(use, Imports) or use.names is None:
                starts.append(use)
            elif use.at.source.path not in files:
                files.append(use.at.source.path)
    return starts
