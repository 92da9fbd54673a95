"""What every reader produces, and the facts that both prose and code can state."""

from dataclasses import dataclass

from ..load.source import Span
from .document import Block

BUNDLED_FOLDERS = ("scripts/", "references/", "reference/", "assets/", "templates/")


@dataclass(eq=False, kw_only=True, repr=False)
class Fact:
    """One thing that a sentence or a command does."""

    at: Span
    block: Block
    """The block that states it. For a script's fact, the block that runs the script."""
    condition: str | None = None
    """The condition stated in its own sentence or code. The graph adds those above it."""


@dataclass(eq=False, kw_only=True, repr=False)
class Checks(Fact):
    """Tests for a variable, credential, file or service, or says what to do without it."""

    names: frozenset[str]
    """Variable names as written, and other words in lower case."""
    owners: frozenset[str] | None = None
    """For a sentence, the products that it names. None for code."""


@dataclass(eq=False, kw_only=True, repr=False)
class Defines(Fact):
    """Gives a name a value: an assignment, a default, or a step that works it out."""

    name: str


@dataclass(eq=False, kw_only=True, repr=False)
class UsesFile(Fact):
    """Tells the agent to load or run a file. A link for look-up is not one."""

    path: str
    """Relative, with any skill-folder or plugin-root variable removed."""
    runs: bool
    anchored: bool = False
    """Whether it was written from the skill's or plugin's folder, not the working directory."""
    arguments: tuple[str, ...] = ()
