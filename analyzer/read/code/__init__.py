"""Code in; facts about commands, variables, prompts and hidden errors out."""

from ...load.settings import Settings
from ..document import Snippet
from ..facts import Fact
from .mentions import read_mentions
from .named_scripts import read_named_scripts
from .shell.parser import split_commands
from .shell.reader import read_shell

__all__ = ["read_code", "read_mentions", "read_named_scripts", "split_commands"]


def read_code(snippet: Snippet, settings: Settings) -> list[Fact]:
    """The facts of a snippet that runs, in source order. Other languages give none."""
    if snippet.language == "shell":
        facts = read_shell(snippet, settings)
    elif snippet.language in ("python", "javascript"):
        from .python.reader import read_python

        facts = read_python(snippet)
    else:
        return []
    return sorted(facts, key=lambda fact: fact.at.start)
