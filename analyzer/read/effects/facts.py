"""The facts of effects and requirements, and their word lists."""

from typing import Literal

from ..facts import Depends, Fact
from ..wordlists import word_sets

EffectKind = Literal["pushes", "publishes", "posts", "deletes", "commits", "installs", "writes"]
"""What is hardest to take back comes first."""


class Changes(Fact):
    """Leaves something behind that outlasts the run."""

    kind: EffectKind
    subject: str
    """A command or a path in backticks, or the author's words in quotes."""
    path: str | None = None
    commands: tuple[str, ...] = ()
    """For an order that names no command, those that the agent will run."""


class Requires(Depends):
    """A sentence or a script names something that the run depends on."""

    kind: Literal["variable", "program", "tool", "argument"]


def as_code(text: str, width: int = 70) -> str:
    text = " ".join(text[: width * 4].replace("`", "").split())
    return f"`{text}`" if len(text) <= width else f"`{text[:width].rstrip()}…`"


def words(group: str, name: str) -> frozenset[str]:
    return word_sets("effects.toml", group)[name]
