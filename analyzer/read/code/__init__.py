"""Shell and Python in; facts about commands, variables, prompts and hidden errors out."""

from ...load.settings import Settings
from ..document import Snippet
from ..facts import Fact
from .shell import split_commands
from .shell_facts import read_shell

__all__ = ["read_code", "split_commands"]


def read_code(snippet: Snippet, settings: Settings) -> list[Fact]:
    """The facts of a snippet that runs, in source order. Other languages give none."""
    if snippet.language == "shell":
        return list(read_shell(snippet, settings))
    return []
