"""The table of commands that need a person or never exit: `rules/commands.toml`."""

import re
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from typing import Any, Literal, NamedTuple, get_args

from ...errors import InputError
from ...load.did_you_mean import did_you_mean
from ...tables import rule_table
from .scripts import script_words
from .syntax import Call, has_flag
from .vocabulary import command_words, is_a

Need = Literal["terminal", "editor", "browser", "answer", "stdin", "never-exits"]

_ONLY_INFORMS = ("--help", "-help", "--version", "--dry-run")
# Options that may stand, with a value, between a program and its subcommand.
_GLOBAL_OPTIONS = (
    *("-c", "-C", "-f", "-m", "-n", "-p", "-s", "-R", "--context", "--namespace", "--profile"),
    *("--model", "--sandbox", "--cd", "--ask-for-approval", "--region", "--repo", "--file"),
)
_UNSEEN_OPTIONS = r"--?\$|\$\{?@|\$\{\w+\[@\]"  # any of them may be the safe one
_EDITS = ("flag", "prefix", "redirect")


class SafeEdit(NamedTuple):
    """Text to insert that makes a command safe."""

    offset: int
    text: str
    destructive: bool
    """It consents to something that cannot be undone, so no tool may offer it."""


@dataclass(frozen=True, eq=False)
class CommandEntry:
    match: Sequence[str]
    needs: Need
    instead: str
    when: Sequence[str] = ()
    safe: Sequence[str] = ()
    valued: Sequence[str] = ()
    """The options that take the next word as their value."""
    edit: Mapping[str, Any] | None = None
    doubtful: bool = False
    checked: str = ""


class Match(NamedTuple):
    entry: CommandEntry
    name: str
    """The words that matched, as in `git rebase --continue`."""
    edit: SafeEdit | None


_Index = Mapping[str, list[tuple[list[str], CommandEntry]]]


def read_entry(row: Mapping[str, object], path: str) -> CommandEntry:
    """The row as an entry. Raises InputError, naming `path`, if it is not of the table's form."""
    fields: dict[str, Any] = dict(row)

    def refuse(problem: str) -> InputError:
        return InputError(path, f"the command entry {row.get('match', dict(row))!r} {problem}")

    if unknown := sorted(fields.keys() - CommandEntry.__annotations__.keys()):
        near = did_you_mean(unknown[0], CommandEntry.__annotations__)
        raise refuse(f"has the unknown key `{unknown[0]}`{near}")
    for key in ("match", "when", "safe", "valued"):
        value = fields.get(key, [])
        fields[key] = value = [value] if isinstance(value, str) else value
        if not isinstance(value, list) or not all(isinstance(v, str) and v.strip() for v in value):
            raise refuse(f"needs a list of strings for `{key}`")
    if not fields["match"] or not isinstance(fields.get("instead"), str):
        raise refuse("needs `match` and `instead`")
    if fields.get("needs") not in get_args(Need):
        raise refuse(f"needs `needs`, one of {', '.join(get_args(Need))}")
    edit = fields.get("edit")
    if edit is not None and not (
        isinstance(edit, Mapping) and any(isinstance(edit.get(key), str) for key in _EDITS)
    ):
        raise refuse("needs a `flag`, `prefix` or `redirect` in `edit`")
    return CommandEntry(**fields)


class CommandTable:
    """Looks commands up, in a team's entries first. `*` applies only if no other entry does."""

    def __init__(self, own: Iterable[Mapping[str, object]]) -> None:
        self._own = _index(read_entry(row, "configuration") for row in own)

    def match(self, call: Call, exported: Collection[str] = ()) -> Match | None:
        """The entry that applies to a command. `exported` holds the variables set before it."""
        if has_flag(call.arguments, _ONLY_INFORMS) or call.arguments[-1:] == ("-h",):
            return None
        words = command_words(call)
        # A script's `login` is taken for what it is in any other program.
        if call.arguments[1:2] == ("login",) and (script := script_words(call))[1:2] == ("login",):
            words = (script[0].rpartition("/")[2], *script[1:])
        for index, key in ((self._own, words[0]), (_built_in(), words[0]), (_built_in(), "*")):
            if key == "*" and (is_a(call, *_ORDINARY) or not words[0][:1].isalpha()):
                break
            named = list(_named(index.get(key, ()), words))
            for entry, depth, name in named:
                rest = _with_values_joined(words[depth:], entry)
                if _applies(entry, _Usage(call, rest, exported)):
                    return Match(entry, _with_cause(name, entry, words), _edit(entry, call, depth))
            if named:
                return None
        return self._sudo(call)

    def _sudo(self, call: Call) -> Match | None:
        if "sudo" not in call.wrappers:
            return None
        options = call.written[: len(call.written) - len(call.words)]
        entry = (self._own.get("sudo") or _built_in()["sudo"])[0][1]
        applies = _applies(entry, _Usage(call, options, ()))
        return Match(entry, "sudo", None) if applies else None


_ORDINARY = ("trivial", "probes", "best_effort", "writes_all", "writes_last")


@cache
def _built_in() -> _Index:
    return _index(read_entry(row, "commands.toml") for row in rule_table("commands")["command"])


def _index(entries: Iterable[CommandEntry]) -> _Index:
    index: dict[str, list[tuple[list[str], CommandEntry]]] = {}
    for entry in entries:
        for pattern in entry.match:
            program, *subcommand = pattern.split()
            index.setdefault(program, []).append((subcommand, entry))
    return index


def _named(
    candidates: Iterable[tuple[list[str], CommandEntry]], words: tuple[str, ...]
) -> Iterator[tuple[CommandEntry, int, str]]:
    """The entries whose subcommand this is, each with the number of words that it takes up."""
    for subcommand, entry in candidates:
        depth = 1
        for expected in subcommand:
            while depth < len(words) and words[depth].startswith("-"):
                depth += 2 if words[depth] in _GLOBAL_OPTIONS else 1
            if words[depth : depth + 1] != (expected,):
                break
            depth += 1
        else:
            yield entry, depth, " ".join([words[0], *subcommand])


def _with_values_joined(words: Sequence[str], entry: CommandEntry) -> tuple[str, ...]:
    """The words with `-var-file a` as `-var-file=a`, so that no value passes for an operand."""
    valued = "|".join(entry.valued).split("|") if entry.valued else ()
    rest = iter(words)
    return tuple(f"{word}={next(rest, '')}" if word in valued else word for word in rest)


class _Usage(NamedTuple):
    call: Call
    rest: tuple[str, ...]
    """The arguments after the subcommand."""
    exported: Collection[str]

    def meets(self, tests: Sequence[str]) -> bool:
        """Whether any of the tests holds. Within one, spaces mean "and" and bars mean "or"."""
        return any(
            all(any(map(self._has, term.split("|"))) for term in test.split()) for test in tests
        )

    def _has(self, token: str) -> bool:
        if token == "<":
            return self.call.has_input
        if token == "-*":
            return any(word.startswith("-") for word in self.rest)
        if token[0] == "+" and token[1:].isdigit():
            return sum(not word.startswith("-") for word in self.rest) >= int(token[1:])
        if token.endswith("$"):
            return self.rest[-1:] == (token[:-1],)
        if token.endswith("="):
            is_set = token[:-1] in self.call.assignments or token[:-1] in self.exported
            return is_set or any(word.startswith(token) for word in self.call.arguments)
        # `-m"text"` and `-n1` carry their value with them.
        attached = len(token) == 2 and any(
            word.startswith(token) and not word[2:].isalpha() for word in self.rest
        )
        return attached or has_flag(self.rest, (token,))


def _applies(entry: CommandEntry, usage: _Usage) -> bool:
    call = usage.call
    bounded = call.place.background or any(w.endswith("timeout") for w in call.wrappers)
    if entry.needs == "never-exits" and bounded:
        return False
    if entry.safe and any(re.match(_UNSEEN_OPTIONS, word) for word in usage.rest):
        return False
    return (not entry.when or usage.meets(entry.when)) and not usage.meets(entry.safe)


def _with_cause(name: str, entry: CommandEntry, words: tuple[str, ...]) -> str:
    flags = tuple(" ".join(entry.when).replace("|", " ").split())
    causes = [word for word in words[1:] if word[:1] == "-" and has_flag((word,), flags)]
    return " ".join([name, *causes[:2]])


def _edit(entry: CommandEntry, call: Call, depth: int) -> SafeEdit | None:
    if not entry.edit:
        return None
    destructive = bool(entry.edit.get("destructive"))
    if prefix := entry.edit.get("prefix"):
        return SafeEdit(call.start, f"{prefix} ", destructive)
    if redirect := entry.edit.get("redirect"):
        return SafeEdit(call.word_ends[-1], f" {redirect}", destructive)
    after = len(command_words(call)) - depth
    return SafeEdit(call.word_ends[-1 - after], f" {entry.edit['flag']}", destructive)
