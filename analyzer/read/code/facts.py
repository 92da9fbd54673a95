"""The facts that only code states."""

import re
from collections.abc import Mapping
from dataclasses import field
from functools import cached_property
from typing import Literal, NamedTuple

from ...load.source import Span
from ..document import Block, Snippet
from ..facts import Fact, UsesFile
from .bypasses import is_consent
from .command_table import CommandEntry, SafeEdit
from .paths import How, MachinePath, folder_of, machine_path
from .scripts import plain_word, script_call
from .syntax import Call

_JQ_KEY = r"""jq (?:-\w+ )*["']?\.([A-Za-z_]\w*)"""
_FILE = r"[\w./-]+\.\w+"
Swallowing = Literal[
    "status", "errors", "pipe", "exception", "exit-zero", "response", "end-of-input", "entry-test"
]


class CodeFact(Fact):
    snippet: Snippet
    block: Block = field(init=False)

    def __post_init__(self) -> None:
        self.block = self.snippet.block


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
        return script_call(self.call) is not None

    @property
    def saved_in(self) -> set[str]:
        return {r.target for r in self.call.place.redirects if r.operator in (">", "1>")}

    @property
    def is_read_as_json(self) -> bool:
        is_told = re.search(r"(?i)\bpars(?:e|ing)\b[^.]{0,40}JSON", self.snippet.sequel[:200])
        reader = self.call.place.piped_to
        is_piped = reader.startswith("jq") or "json" in reader
        is_saved = any(path.endswith(".json") for path in self.saved_in)
        return bool(is_told) or is_piped or is_saved or self.call.has_flag("--json")

    def key_picked(self, *, from_its_output: bool) -> str | None:
        """The key that it picks with `jq`, or that the `jq` which it is piped to does."""
        jq = self.call.place.piped_to if from_its_output else " ".join(self.words)
        picked = re.match(_JQ_KEY, jq)
        return picked[1] if picked else None

    @property
    def file_names(self) -> list[str]:
        return [word for word in self.words[1:] if re.fullmatch(_FILE, word)]

    def is_told_to_pass(self, flag: str) -> bool:
        """Whether the prose beside the command names a flag."""
        return flag in f"{self.snippet.lead_in} {self.snippet.sequel}"

    @property
    def starts_something(self) -> bool:
        """Whether it may leave a server running."""
        verbs = {"up", "start", "serve", "server", "dev", "run", "runserver", "port-forward"}
        return self.call.place.background or not verbs.isdisjoint(self.words[:4])


class Halts(CodeFact):
    """Code that does not go on by itself."""

    name: str
    skipped_by: frozenset[str] = frozenset()
    """The script's own flags and variables that lead around it."""
    subcommands: Mapping[str, bool] = field(default_factory=dict)
    """For each of the script's subcommands, whether it may get here."""

    @property
    def consents(self) -> list[str]:
        """The names in `skipped_by` that read as "do not ask", the plainest first."""
        return sorted(filter(is_consent, self.skipped_by), key=lambda way: (way[0], -len(way)))

    @property
    def if_absent(self) -> bool:
        """Whether its condition is that a flag is left out, and not that one is passed."""
        condition = self.condition or ""
        return condition.startswith("unless") != bool(re.search(r"\bnot |-z |is None", condition))


class Stalls(Halts):
    """A command from the table: it needs a person, or never exits."""

    entry: CommandEntry
    edit: SafeEdit | None
    """Its offset is into the source."""
    is_login: bool
    ordered: bool
    """The prose says to run it, or lists it as set-up, even if it is in no step."""
    doubtful: bool
    """It may be only named, one way of several, or for somebody else to run."""


class Prompts(Halts):
    """Reads a typed answer, with no test for a terminal first."""


class Swallows(CodeFact):
    """Lets a failure pass for a success."""

    how: Swallowing
    subject: str
    means: str = ""
    """The code that does it, such as `|| true`."""
    doubtful: bool = False


class NamedValue(CodeFact):
    """A variable or a blank."""

    name: str

    @property
    def is_marked_optional(self) -> bool:
        """Whether its heading or its line marks it so: "(if configured)", `# optional`."""
        rest = self.at.source.text[self.at.end : self.at.end + 120].partition("\n")[0]
        around = f"{self.block.section.title} {rest}"
        return bool(re.search(r"(?i)[#(] ?(?:only )?(?:if|optional)\b", around))


class SetsVariable(NamedValue):
    computed: bool
    """Its value is the output of a command."""
    stand_in: bool
    """Its value is for the reader to replace, as in `export TOKEN="your-token"`."""
    left_blank: bool
    """It is a set-up step that a person must fill in before the run."""


class UsesVariable(NamedValue):
    """The first use of a variable that the code neither sets nor gives a default."""


class Placeholder(NamedValue):
    """A blank in a command, such as `<ticket-id>`."""

    written: str


class Waits(CodeFact):
    """A sleep, or a loop of them."""

    seconds: float | None
    """The longest that it can take. None if it has no bound."""


class CallsServer(CodeFact):
    """Sends a request to this machine."""

    address: str
    probes: bool
    """Only to learn whether it is up."""

    @property
    def logs_in(self) -> bool:
        return " -u " in self.at.text


class ReadsBranchName(CodeFact):
    """Asks git for the current branch in a way that succeeds when there is none."""

    answer: str
    """What it gets on a detached checkout."""
    used: bool
    """The name goes on into something, and is not only shown or compared."""


class UsesPath(Fact):
    """Reads, writes or tests for a path, in code or in a step's sentence."""

    path: str
    """With `~` for `$HOME`."""
    how: How
    step: bool = True

    @property
    def folder(self) -> str:
        return folder_of(self.path)

    @property
    def on_one_machine(self) -> MachinePath | None:
        return machine_path(self.path)

    @property
    def stands_alone(self) -> bool:
        """Whether it is not one word of a longer command."""
        return " " not in self.at.text


class Substitution(Fact):
    """A token that some hosts replace before the model reads the skill: `$ARGUMENTS`, `$1`."""

    token: str
    owner: str
    """For `$1` in code that has its own meaning for it, what does: `awk`, a shell function."""


class LeavesRunning(Fact):
    """Starts work in the background and ends the turn without waiting for it."""


class Imports(UsesFile):
    """Imports a module, or runs one with `python -m`. A path that is not there is no fault."""

    names: Mapping[str, frozenset[str]] | None = None
    """As `Snippet.imported`."""


class Option(NamedTuple):
    flags: tuple[str, ...]
    command: str
    """The subcommand that it belongs to, or ""."""
    at: Span


class Interface(CodeFact):
    """What a script takes and gives, to be held against the steps that run it."""

    names: frozenset[str] = frozenset()
    """Every name and word in it."""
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

    @cached_property
    def words(self) -> frozenset[str]:
        """Every word in it, as `plain_word` spells it."""
        return frozenset(map(plain_word, set(re.findall(r"[\w-]+", self.snippet.text))))

    def names_all_of(self, key: str) -> bool:
        return set(re.findall(r"\w+", key)) <= self.names


class PrintsBeforeJson(CodeFact):
    """Prints text on standard output, and JSON after it."""

    tests: list[str]
    """Those that the JSON is printed under."""


class TakesPart(CodeFact):
    """Gets the first items of a list, with no sign that there are more."""

    subject: str
    size: str
    instead: str
    as_whole: bool
    """They are counted, or said to be all."""


class Contradicts(Fact):
    """An example that breaks the format stated beside it."""

    problem: str
    stated: Span


class NamesKey(Fact):
    """Speaks of a key of some JSON: "its `total` field"."""

    name: str


class WritesJson(Fact):
    """Shows what a JSON file is to hold."""

    path: str
    keys: tuple[str, ...]


class InlineName(Fact):
    """Inline code, as the name of something."""

    name: str

    @property
    def may_be_a_key(self) -> bool:
        return self.name.isidentifier() and not self.name.isupper()

    @property
    def is_a_file(self) -> bool:
        return bool(re.fullmatch(_FILE, self.name))
