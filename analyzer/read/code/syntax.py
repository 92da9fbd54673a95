"""What the shell parser finds. Positions are offsets into the text that it was given."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

from ...load.source import Span
from ..document import Snippet

_NEAREST_GUARDS = 12


class Redirect(NamedTuple):
    operator: str
    """With its descriptor, as in `2>`, `>>`, `<` or `<<`."""
    target: str

    @property
    def writes_file(self) -> bool:
        to_file = ">" in self.operator and not self.operator.endswith(("&", "&-"))
        return to_file and not self.target.startswith("/dev/")


@dataclass(eq=False, slots=True)
class CodeGuard:
    """A test or `case` pattern that decides whether a command runs."""

    text: str
    holds: bool

    def inside(self, outer: "CodeGuards") -> "CodeGuards":
        return (self, *outer)[:_NEAREST_GUARDS]


CodeGuards = tuple[CodeGuard, ...]
"""The innermost first."""


@dataclass(eq=False, slots=True)
class Loop:
    start: int
    head: str
    """Its text up to `do`."""


class Place(NamedTuple):
    """How a command stands among its neighbours."""

    redirects: tuple[Redirect, ...] = ()
    piped_in: bool = False
    piped_to: str = ""
    """The text of the last stage of the pipeline that it feeds."""
    background: bool = False
    tested: bool = False
    """Its exit status, or its pipeline's, decides an `if`, a loop, `!` or `&&`."""
    fallback: str = ""
    """The text after the `||` that its failure leads to."""
    captured: str | None = None
    """Inside `$(...)`: the variable that takes the output, or "" if there is none."""
    guards: CodeGuards = ()
    loop: Loop | None = None
    function: str = ""
    statement: tuple[int, int] = (0, 0)
    """The whole pipeline or `&&` list around it."""


@dataclass(eq=False, slots=True)
class Element:
    start: int
    end: int
    place: Place

    def at(self, snippet: Snippet) -> Span:
        return snippet.at.part(self.start, self.end)


@dataclass(eq=False, slots=True)
class Call(Element):
    """One simple command."""

    written: tuple[str, ...]
    """Its words without their quotes, wrappers included."""
    word_ends: tuple[int, ...]
    words: tuple[str, ...]
    """The tail of `written` that is left once `sudo`, `env`, `uv run` and the like are peeled."""
    program: str
    """The first of `words`, without folder or `@version`."""
    wrappers: tuple[str, ...]
    assignments: Mapping[str, str]
    """Variables set for this command alone."""

    @property
    def arguments(self) -> tuple[str, ...]:
        return self.words[1:]

    @property
    def operands(self) -> list[str]:
        return [word for word in self.words[1:] if not word.startswith("-")]

    @property
    def has_input(self) -> bool:
        """Whether standard input comes from a pipe, a file or a here-document."""
        redirects = self.place.redirects
        return self.place.piped_in or any(r.operator.lstrip("0")[:1] == "<" for r in redirects)

    @property
    def writes_file(self) -> bool:
        """Whether one of its streams is redirected into a file."""
        return any(redirect.writes_file for redirect in self.place.redirects)

    @property
    def hides_errors(self) -> bool:
        """Whether standard error goes to /dev/null, or is closed."""
        output_hidden = False
        for operator, target in self.place.redirects:
            if target == "/dev/null" and operator in ("2>", "2>>", "&>", "&>>", ">&"):
                return True
            if operator == "2>&-" or ((operator, target) == ("2>&", "1") and output_hidden):
                return True
            output_hidden |= target == "/dev/null" and operator in (">", "1>")
        return False

    def has_flag(self, *flags: str) -> bool:
        return has_flag(self.arguments, flags)


def has_flag(words: tuple[str, ...], flags: tuple[str, ...]) -> bool:
    """Whether any is given, as `--name` is in `--name=value` and `-y` in a cluster like `-qy`."""
    for word in words:
        if word in flags or word.partition("=")[0] in flags:
            return True
        is_cluster = 2 < len(word) <= 6 and word[0] == "-" and word[1:].isalpha()
        if is_cluster and any(f"-{letter}" in flags for letter in word[1:]):
            return True
    return False


@dataclass(eq=False, slots=True)
class Assignment(Element):
    name: str
    value: str


@dataclass(eq=False, slots=True)
class Expansion(Element):
    name: str
    operator: str
    """`:-`, `:?` and the like, or ""."""
    call: Call | None
    """The command that it is an argument of."""
    in_test: bool


@dataclass
class ShellCode:
    calls: list[Call] = field(default_factory=list)
    assignments: list[Assignment] = field(default_factory=list)
    expansions: list[Expansion] = field(default_factory=list)
    parsed: bool = True
    """False where the parser had to skip over something."""

    @cached_property
    def checked(self) -> set[str]:
        """The variables that it tests, or gives a default."""
        return {use.name for use in self.expansions if use.in_test or use.operator}
