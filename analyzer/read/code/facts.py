"""The facts that only code states."""

from dataclasses import dataclass

from ..document import Snippet
from ..facts import Fact
from .syntax import Call


@dataclass(eq=False, kw_only=True, repr=False)
class CodeFact(Fact):
    snippet: Snippet


@dataclass(eq=False, kw_only=True, repr=False)
class Command(CodeFact):
    """One simple shell command that the agent runs."""

    call: Call

    @property
    def program(self) -> str:
        """What really runs, behind any `sudo`, `env`, `xargs`, `uv run`, `npx` or `timeout`."""
        return self.call.program

    @property
    def words(self) -> tuple[str, ...]:
        """The program as written and its arguments, without quotes."""
        return self.call.words
