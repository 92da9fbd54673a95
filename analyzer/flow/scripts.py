"""Pairs each command that runs a script with what that script takes and gives."""

from collections import defaultdict
from typing import NamedTuple

from ..read.code.facts import Command, Imports, Interface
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
    commands = {command.at: command for command in analysis.facts(Command)}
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


def starts_of(analysis: Analysis, path: str) -> list[UsesFile]:
    """The uses that start a script, or that start the scripts which import it."""
    files, starts = [path], []
    for file in files:
        for use in analysis.gathered.loaders.get(file, [])[:20]:
            if not isinstance(use, Imports) or use.names is None:
                starts.append(use)
            elif use.at.source.path not in files:
                files.append(use.at.source.path)
    return starts
