"""Finds where an author meant a fence to end, when CommonMark would read it otherwise."""

import re
from collections.abc import Iterator
from typing import NamedTuple

_MARKER = re.compile(r"^[ \t>]*(?:(?:[-*+]|\d{1,9}[.)])[ \t]+)?(`{3,}|~{3,})([^`\n]*)$", re.M)
_HOLDS_MARKDOWN = ("", "markdown", "md", "mdx", "text")
_WRAPPERS = ("prompt", "skill", "instructions")  # editors wrap a whole file in these
# After a blank line: a heading, a numbered step, a bullet or a sentence.
_PROSE = re.compile(
    r"\n[ \t]*\n(?=[ \t]*(?:#{2,6} \S|\d+[.)] |[-*] [A-Z*]|\*\*[A-Z]|[A-Z][a-z]*,? [\w`]))"
)
_HEADING = re.compile(r"\n[ \t]*\n(?=#{2,6} \S)")


class _Marker(NamedTuple):
    start: int
    run: str
    info: str


def mend_fences(text: str) -> tuple[str, dict[int, int]]:
    """The text with the markers of nested fences blanked, and the end line of unclosed fences."""
    markers = list(_markers(text))
    partners = _nested_partners(markers)
    nested: list[_Marker] = []
    unclosed: list[tuple[int, int]] = []
    index = 0
    while index < len(markers):
        opener = markers[index]
        rival = index + 1
        while rival < len(markers) and not markers[rival].run.startswith(opener.run):
            rival += 1
        if index == 0 and not nested and opener.info in _WRAPPERS:
            nested += [opener, *markers[rival : rival + 1]] if len(opener.run) > 3 else [opener]
            markers = [marker for marker in markers if marker not in nested]
        elif rival < len(markers) and not markers[rival].info:
            index = rival + 1
        elif opener.info in _HOLDS_MARKDOWN and partners.get(index, 0) > rival:
            nested += markers[index + 1 : partners[index]]
            index = partners[index] + 1
        else:
            limit = markers[rival].start if rival < len(markers) else len(text)
            unclosed.append((opener.start, _likely_end(text, opener, limit)))
            index = rival
    return _blank(text, nested), _as_lines(text, unclosed)


def _markers(text: str) -> Iterator[_Marker]:
    # Finding the run first is far quicker than trying the whole pattern on every line.
    for run in re.finditer("(?:```|~~~).*" if "~~~" in text else "```.*", text):
        if found := _MARKER.match(text, text.rfind("\n", 0, run.start()) + 1):
            yield _Marker(found.start(1), found[1], found[2].strip())


def _nested_partners(markers: list[_Marker]) -> dict[int, int]:
    """Pairs markers like brackets: one that names a language opens, and a bare one closes."""
    partners: dict[int, int] = {}
    opened: list[int] = []
    for index, marker in enumerate(markers):
        if opened and not marker.info and marker.run.startswith(markers[opened[-1]].run):
            partners[opened.pop()] = index
        else:
            opened.append(index)
    return partners


def _likely_end(text: str, opener: _Marker, limit: int) -> int:
    pattern = _HEADING if opener.info in ("markdown", "md") else _PROSE
    found = pattern.search(text, opener.start, limit)
    return found.start() + 1 if found else limit


def _blank(text: str, markers: list[_Marker]) -> str:
    pieces, done = [], 0
    for marker in markers:
        pieces += [text[done : marker.start], " " * len(marker.run)]
        done = marker.start + len(marker.run)
    return "".join([*pieces, text[done:]])


def _as_lines(text: str, ranges: list[tuple[int, int]]) -> dict[int, int]:
    ends, line, done = {}, 0, 0
    for start, end in ranges:
        line += text.count("\n", done, start)
        done = start
        if end < len(text):
            ends[line] = line + max(text.count("\n", start, end), 1)
    return ends
