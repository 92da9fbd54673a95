"""Colour, display width and wrapping."""

from collections.abc import Iterable
from dataclasses import dataclass

from rich.cells import cell_len, set_cell_size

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
    cut = set_cell_size(text, min(cells, cell_len(text)))
    return cut if text.startswith(cut) else cut[:-1]  # Half of a wide character became a space.


def cut_to_width(text: str, cells: int) -> str:
    return text if cell_len(text) <= cells else head(text, cells - 3).rstrip() + "..."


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


def page(blocks: Iterable[list[str]]) -> str:
    """Blocks of lines as one text, with a blank line between them."""
    return "\n\n".join("\n".join(block) for block in blocks) + "\n"
