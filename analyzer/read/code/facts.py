"""The facts that only code states."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from ...load.source import Span
from ..document import Snippet
from ..facts import Fact, UsesFile
from .scripts import script_run
from .syntax import Call
from .table import Edit, Entry

Hazard = Literal[
    "background",
    "detached-head",
    "fresh-shell",
    "literal-arguments",
    "skill-folder",
    "starts-server",
    "unattended-login",
]
Swallowing = Literal[
    "status", "errors", "pipe", "exception", "exit-zero", "response", "end-of-input", "entry-test"
]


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

    @property
    def runs_script(self) -> bool:
        return script_run(self.call) is not None

    @property
    def starts_something(self) -> bool:
        """Whether it may leave a server running."""
        verbs = {"up", "start", "serve", "server", "dev", "run", "runserver", "port-forward"}
        return self.call.place.background or not verbs.isdisjoint(self.words[:4])


@dataclass(eq=False, kw_only=True, repr=False)
class Stalls(CodeFact):
    """A command from the table: it needs a person, or never exits."""

    name: str
    entry: Entry
    edit: Edit | None
    """Its offset is into the source."""
    skipped_by: frozenset[str] = frozenset()
    """The script's own flags and variables that lead around it."""


@dataclass(eq=False, kw_only=True, repr=False)
class Prompts(CodeFact):
    """Reads a typed answer, with no test for a terminal first."""

    name: str
    skipped_by: frozenset[str] = frozenset()
    """The script's own flags and variables that lead around it."""
    subcommands: Mapping[str, bool] = field(default_factory=dict)
    """For each of the script's subcommands, whether it may get here."""


@dataclass(eq=False, kw_only=True, repr=False)
class Swallows(CodeFact):
    """Lets a failure pass for a success."""

    how: Swallowing
    subject: str
    means: str = ""
    """The code that does it, such as `|| true`."""
    doubtful: bool = False


@dataclass(eq=False, kw_only=True, repr=False)
class SetsVariable(CodeFact):
    name: str
    computed: bool
    """Its value is the output of a command."""
    stand_in: bool
    """Its value is for the reader to replace, as in `export TOKEN="your-token"`."""


@dataclass(eq=False, kw_only=True, repr=False)
class UsesVariable(CodeFact):
    """The first use of a variable that the code neither sets nor gives a default."""

    name: str


@dataclass(eq=False, kw_only=True, repr=False)
class Placeholder(CodeFact):
    """A blank in a command, such as `<ticket-id>`."""

    text: str
    name: str


@dataclass(eq=False, kw_only=True, repr=False)
class Waits(CodeFact):
    """A sleep, or a loop of them."""

    seconds: float | None
    """The longest that it can take. None if it has no bound."""


@dataclass(eq=False, kw_only=True, repr=False)
class CallsServer(CodeFact):
    """Sends a request to this machine."""

    address: str
    probes: bool
    """Only to learn whether it is up."""


@dataclass(eq=False, kw_only=True, repr=False)
class ReadsBranchName(CodeFact):
    """Asks git for the current branch in a way that succeeds when there is none."""

    answer: str
    """What it gets on a detached checkout."""
    used: bool
    """The name goes on into something, and is not only shown or compared."""


@dataclass(eq=False, kw_only=True, repr=False)
class UsesPath(Fact):
    """Reads, writes or tests for a path, in code or in a step's sentence."""

    path: str
    """With `~` for `$HOME`."""
    how: Literal["reads", "runs", "writes", "probes"]
    step: bool = True


@dataclass(eq=False, kw_only=True, repr=False)
class Substitution(Fact):
    """A token that some hosts replace before the model reads the skill: `$ARGUMENTS`, `$1`."""

    token: str
    owner: str
    """For `$1` in code that has its own meaning for it, what does: `awk`, a shell function."""


@dataclass(eq=False, kw_only=True, repr=False)
class LeavesRunning(Fact):
    """Starts work in the background and ends the turn without waiting for it."""


@dataclass(eq=False, kw_only=True, repr=False)
class Imports(UsesFile):
    """Imports a module, or runs one with `python -m`. A path that is not there is no fault."""

    names: Mapping[str, frozenset[str]] | None = None
    """As `Snippet.imported`."""


class Option(NamedTuple):
    flags: tuple[str, ...]
    command: str
    """The subcommand that it belongs to, or ""."""
    at: Span


@dataclass(eq=False, kw_only=True, repr=False)
class Interface(CodeFact):
    """What a script takes and gives, to be held against the steps that run it."""

    words: frozenset[str]
    """Every word in it, as `scripts.plain_word` spells it."""
    names: frozenset[str] = frozenset()
    """The same, as written."""
    parses_flags: bool
    """It reads flags itself, and hands none on to another program."""
    is_strict: bool = False
    """It rejects any flag but `flags`."""
    flags: frozenset[str] = frozenset()
    required: tuple[Option, ...] = ()
    keys: frozenset[str] = frozenset()
    """Of the JSON objects that it writes. Empty unless all of them are known."""
    paths: frozenset[str] = frozenset()
    """The fixed paths that it opens."""


@dataclass(eq=False, kw_only=True, repr=False)
class PrintsBeforeJson(CodeFact):
    """Prints text on standard output, and JSON after it."""

    tests: list[str]
    """Those that the JSON is printed under."""


@dataclass(eq=False, kw_only=True, repr=False)
class TakesPart(CodeFact):
    """Gets the first items of a list, with no sign that there are more."""

    subject: str
    size: str
    instead: str
    as_whole: bool
    """They are counted, or said to be all."""


@dataclass(eq=False, kw_only=True, repr=False)
class Contradicts(Fact):
    """An example that breaks the format stated beside it."""

    problem: str
    stated: Span


@dataclass(eq=False, kw_only=True, repr=False)
class NamesKey(Fact):
    """Speaks of a key of some JSON: "its `total` field"."""

    name: str


@dataclass(eq=False, kw_only=True, repr=False)
class WritesJson(Fact):
    """Shows what a JSON file is to hold."""

    path: str
    keys: tuple[str, ...]
