"""A decoded text file, and positions in it."""

import hashlib
from bisect import bisect_right
from dataclasses import dataclass
from functools import cached_property
from itertools import accumulate

from ..model import Entry

# One character for one, so that an offset means the same in `text` and in `plain`.
_TYPOGRAPHIC = {"‘": "'", "’": "'", "“": '"', "”": '"', "\u00a0": " ", "\u202f": " "}


@dataclass(frozen=True, eq=False)
class Source:
    path: str
    """As shown to the user: it opens from the working directory."""
    text: str
    """Without a byte order mark, and with `\\n` for every line ending."""
    raw: bytes | None = None
    """The bytes on disk, which a diff has to match. None for pasted text and archive members."""
    encoding: str = "utf-8"

    @cached_property
    def plain(self) -> str:
        """The text with typographic quotes and spaces made plain. Readers work on this."""
        text = self.text
        for fancy, simple in _TYPOGRAPHIC.items():
            text = text.replace(fancy, simple)
        return text

    @cached_property
    def line_starts(self) -> list[int]:
        return list(accumulate([len(line) + 1 for line in self.lines[:-1]], initial=0))

    @cached_property
    def lines(self) -> list[str]:
        return self.text.split("\n")

    @property
    def last_line(self) -> int:
        return len(self.lines)

    def line_at(self, offset: int) -> int:
        return bisect_right(self.line_starts, offset)

    def line_span(self, line: int) -> "Span":
        start = self.line_starts[line - 1]
        return Span(self, start, start + len(self.lines[line - 1]))


@dataclass(unsafe_hash=True, slots=True)  # Never changed, but `frozen` is slow to make.
class Span:
    """The characters from `start` up to `end` in a source."""

    source: Source
    start: int
    end: int

    @property
    def text(self) -> str:
        return self.source.plain[self.start : self.end]

    @property
    def line(self) -> int:
        return self.source.line_at(self.start)

    @property
    def end_line(self) -> int:
        return self.source.line_at(max(self.start, self.end - 1))

    def entry(self, text: str) -> Entry:
        """A statement that rests on this span."""
        return Entry(text=text, path=self.source.path, line=self.line)

    def part(self, start: int, end: int) -> "Span":
        """A span inside this one, by offsets from its start."""
        return Span(self.source, self.start + start, self.start + end)

    def contains(self, other: "Span") -> bool:
        return self.source is other.source and self.start <= other.start < self.end


def content_hash(source: Source) -> str:
    """A short hash that is equal for copies that differ only in white space."""
    content = source.plain.encode(errors="replace").translate(None, b" \t\n")
    return hashlib.sha256(content).hexdigest()[:16]
