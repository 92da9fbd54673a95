"""markdown-it's block state, cut down to what is read here: kinds and positions, not content."""

import re
from itertools import accumulate
from typing import Any

from markdown_it import MarkdownIt
from markdown_it.rules_block import StateBlock


class Token:
    """Stands in for markdown-it's own, which costs several times as much to make."""

    map: list[int]
    """The first line, and the line after the last."""
    start = 0
    """For a paragraph or heading, the offset of its text."""
    content = info = markup = ""

    def __init__(self, kind: str, level: int) -> None:
        self.type = kind
        self.level = level


class State(StateBlock):
    src = ""  # a slow property in older versions of markdown-it-py
    tokens: list[Any]

    def __init__(self, text: str, parser: MarkdownIt, early_ends: dict[int, int]) -> None:
        super().__init__("", parser, {}, [])
        lines = text.split("\n")
        if not lines[-1].strip(" \t"):
            lines.pop()
        starts = list(accumulate([len(line) + 1 for line in lines], initial=0))
        indents = [len(line) - len(line.lstrip(" \t")) for line in lines]
        widths = indents
        if "\t" in text:
            widths = [len(line[:n].expandtabs(4)) for line, n in zip(lines, indents, strict=True)]
        self.src = text
        self.lineMax = len(lines)
        # Each list ends with an entry for an empty line past the last.
        self.bMarks = [*starts[:-1], len(text)]
        self.eMarks = [*[start - 1 for start in starts[1:]], len(text)]
        self.tShift = [*indents, 0]
        self.sCount = [*widths, 0]
        self.bsCount = [0] * len(starts)

        self.depth = 0
        """How many list items and quotes are open."""
        self.early_ends = early_ends
        """For the first line of each unclosed fence, the line at which to end it."""
        self.comment_ends = [*(found.start() for found in re.finditer("-->", text)), len(text)]
        self.lazy_lines_left = 1000 + 4 * len(lines)
        """How many more times a quote may try to take in a line that has no `>`."""

    def push(self, ttype: str, tag: str, nesting: int) -> Any:
        token = Token(ttype, self.level)
        self.level += nesting
        self.tokens.append(token)
        return token

    def getLines(self, begin: int, end: int, indent: int, keepLastLF: bool) -> str:
        """Code is read from the source, so a fence needs only the number of its lines."""
        return "\n" * (end - begin)
