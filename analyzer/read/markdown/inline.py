"""Blanks inline markup to spaces, so that it changes no reading and every offset stays true."""

import html
import re
from typing import NamedTuple

_FORMATTING_TAGS = "b|strong|i|em|u|s|del|ins|mark|kbd|br|span|font|small|big|sub|sup|code|tt|a|p"
_ESCAPE = r"\\[!-/:-@\[-`{-~]|&(?:[A-Za-z][A-Za-z0-9]{1,30}|\#\d{1,7}|\#[xX][0-9A-Fa-f]{1,6});"
# Arrows are left out unless drawn as emoji: "No file → stop" needs its arrow.
_EMOJI = (
    "[\U0001f000-\U0001faff\u2600-\u2793\u27b0\u27bf\u2b00-\u2bff\u231a\u231b\u23e9-\u23fa"
    "\u2139\u203c\u2049\u25b6\u200b-\u200d\ufe0f\u20e3]|[\u2190-\u2bff](?=\ufe0f)"
)
_MAY_HAVE_MARKUP = re.compile(
    r"[*_~&<\\\[\u200b-\u200d\u203c-\u2bff\ufe0f\U0001f000-\U0001faff]|:[a-z_]+:"
)
_MARKUP = re.compile(
    rf"""(?=[`*_~&<\\\[\]!:\u200b-\u2bff\ufe0f\U0001f000-\U0001faff])(?:
        (?P<code>(?P<ticks>`{{1,3}}+).+?(?P=ticks))
      | (?P<emphasis>\*++|~~|(?<!\w)_++|(?<!_)_++(?!\w))
      | (?P<escaped>(?:(?:{_ESCAPE})[^\W_]*+)++)
      | (?P<tag></?(?i:(?P<name>{_FORMATTING_TAGS}))(?:\s++[\w-]++=[^<>]*+)?\s*+/?>)
      | (?P<blank>(?:{_EMOJI})++ | \[![A-Za-z]++\][+-]? | ^\[[ xX]\](?=\s)
          | (?<!\S):[a-z][a-z_]++:(?!\S))
      | (?P<link>!?\[)
      | (?P<target>\]\((?:[^()\s]|\([^()\s]*+\))*+(?:\ "[^"]*+")?\) | \]\[[a-z][a-z\ -]*+\])
      | (?P<bracket>\])
    )""",
    re.X,
)
_TYPOGRAPHIC = str.maketrans("‘’“”\u00a0\u202f\n", "''\"\"   ")


class Unmarked(NamedTuple):
    """A text without its markup, in two forms that are as long as the original."""

    plain: str
    bolded: str
    """The same, but with `**` around what is bold, however that was written."""


def without_markup(text: str) -> Unmarked:
    if not _MAY_HAVE_MARKUP.search(text):
        return Unmarked(text, text)
    edits = _Edits(text)
    for match in _MARKUP.finditer(text):
        if match.lastgroup != "code":
            edits.read(match)
    return edits.result()


class _Edits:
    def __init__(self, text: str) -> None:
        self.text = text
        self.changes: list[tuple[int, str, str]] = []  # offset, plain, bolded
        self.open_marks: dict[str, list[tuple[int, int]]] = {"*": [], "_": [], "~": []}
        self.open_links: list[tuple[int, int]] = []

    def read(self, match: re.Match[str]) -> None:
        kind, (start, end) = match.lastgroup, match.span()
        if kind == "emphasis":
            self._emphasis(start, end)
        elif kind == "escaped":
            self._escaped(start, end)
        elif kind == "tag":
            is_bold = match["name"].lower() in ("b", "strong")
            self._blank(start, end, bold=is_bold, opens=match[0][1] != "/")
        elif kind == "blank":
            self._blank(start, end)
        elif kind == "link":
            self.open_links.append((start, end))
        elif self.open_links:
            opening = self.open_links.pop()
            if kind == "target":
                self._blank(*opening)
                self._blank(start, end)

    def result(self) -> Unmarked:
        plain, bolded, done = [], [], 0
        for start, without_marks, with_marks in sorted(self.changes):
            kept = self.text[done:start]
            plain += [kept, without_marks]
            bolded += [kept, with_marks]
            done = start + len(without_marks)
        return Unmarked("".join(plain) + self.text[done:], "".join(bolded) + self.text[done:])

    def _blank(self, start: int, end: int, bold: bool = False, opens: bool = False) -> None:
        size, marks = end - start, "**" if bold else ""
        self.changes.append((start, " " * size, marks.rjust(size) if opens else marks.ljust(size)))

    def _emphasis(self, start: int, end: int) -> None:
        """Blanks marks that pair up, which leaves `*.md`, `2 * 3` and `_name` alone."""
        text, size = self.text, end - start
        mark, before, after = text[start], text[start - 1 : start], text[end : end + 2]
        opened = self.open_marks[mark]
        is_in_name = after[:1] in "./" and after[1:].isalpha() and (size == 1 or mark == "_")
        is_glob = mark == "*" and (is_in_name or before == "/")
        # Authors write "**Note: **" for bold too.
        may_close = before.strip() or (mark == "*" and size == 2 and not after[:1].strip())
        if opened and may_close and not is_in_name and not (before in "([" and after[:1].isalnum()):
            self._blank(start, end, bold=size > 1 and mark != "~")
            while opened and size > 0:
                first, last = opened.pop()
                taken = min(size, last - first)
                self._blank(last - taken, last, bold=taken > 1 and mark != "~", opens=True)
                opened += [(first, last - taken)] if last - taken > first else []
                size -= taken
        elif after[:1].strip() and not is_glob and (size > 1 or not before.isalnum()):
            opened.append((start, end))

    def _escaped(self, start: int, end: int) -> None:
        """Decodes escapes. The padding goes outside the word, so `don&#39;t` stays one word."""
        decoded = re.sub(_ESCAPE, _character, self.text[start:end]).translate(_TYPOGRAPHIC)
        decoded = re.sub(_EMOJI, " ", decoded)
        continues_word = self.text[start - 1 : start].strip() and not decoded.startswith(" ")
        padded = decoded.ljust(end - start) if continues_word else decoded.rjust(end - start)
        self.changes.append((start, padded, padded))


def _character(escape: re.Match[str]) -> str:
    return escape[0][1] if escape[0][0] == "\\" else html.unescape(escape[0])
