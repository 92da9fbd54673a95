"""Colour, display width and wrapping."""

from dataclasses import dataclass

from rich.cells import cell_len

from .escape import terminal

WIDTH = 100
"""Fixed, so that the output is the same in a terminal, a pipe and a log."""

_CODES = {
    "bold": "1",
    "dim": "2",
    "gutter": "1;34",
    "critical": "1;31",
    "warning": "1;33",
    "info": "1;36",
    "blocked": "1;31",
    "risky": "1;33",
    "ready": "1;32",
    "inputs": "32",
    "flagged": "32",
    "unknown": "1;35",
    "reference": "2",
}


@dataclass(frozen=True)
class Paint:
    """Colours text in the style of a severity or a verdict, or as bold, dim or gutter."""

    color: bool

    def __call__(self, text: str, style: str) -> str:
        return f"\x1b[{_CODES[style]}m{text}\x1b[0m" if self.color and text else text


def head(text: str, cells: int) -> str:
    """The longest start of the text that fits in so many cells."""
    for index, character in enumerate(text):
        cells -= cell_len(character)
        if cells < 0:
            return text[:index]
    return text


def shorten(text: str, cells: int) -> str:
    return text if head(text, cells) == text else head(text, cells - 3).rstrip() + "..."


def pad(text: str, cells: int) -> str:
    return text + " " * (cells - cell_len(text))


def wrap(text: str, first: str = "", rest: str | None = None) -> list[str]:
    """Untrusted text, escaped and wrapped under a prefix. Paths and other words stay whole."""
    rest = " " * len(first) if rest is None else rest
    rows: list[list[str]] = [[]]
    room = WIDTH - len(first)
    for word in terminal(text).split():
        if rows[-1] and cell_len(word) > room:
            rows.append([])
            room = WIDTH - len(rest)
        rows[-1].append(word)
        room -= cell_len(word) + 1
    return [(rest if n else first) + terminal(" ".join(row)) for n, row in enumerate(rows)]
