"""Code in; facts about commands, variables, prompts and hidden errors out."""

from ...load.settings import Settings
from ..document import Document, Snippet
from ..facts import Fact
from .background import read_left_running
from .json_examples import read_json_examples
from .named_paths import read_named_paths
from .named_scripts import read_named_scripts
from .shell.parser import split_commands
from .shell.reader import read_shell
from .shown_code import read_shown_code
from .substitutions import read_substitutions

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


def read_mentions(document: Document) -> list[Fact]:
    """What a document says about code outside the commands that it runs."""
    return [
        *read_substitutions(document),
        *read_left_running(document),
        *read_named_paths(document),
        *read_shown_code(document),
        *read_json_examples(document),
    ]
