"""Edits as a unified diff of the bytes on disk, which is what `git apply` compares."""

import os
import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby
from typing import NamedTuple

from ...errors import InputError
from ...load import layout
from ...load.decode import read_source
from ...load.source import Source
from ...model import Edit
from .trial import edited, in_order

_CONTEXT = 3
_LINE_END = r"\r\n|\r|\n"


class Patch(NamedTuple):
    diff: bytes
    folder: str
    """The folder that its paths start from."""


class _Change(NamedTuple):
    line: int
    """From 0, counting lines as git does."""
    old: list[bytes]
    new: list[bytes]


def why_no_diff(source: Source) -> str | None:
    if source.raw is None:
        return "it is not a file on disk"
    if b"\0" in source.raw:
        return "it is saved as UTF-16 or UTF-32, which git takes for binary"
    return None


def make_patch(edits: Iterable[Edit]) -> Patch:
    """Reads each file again. A file reached by several paths gets one diff, under its real one."""
    files: dict[str, list[Edit]] = {}
    for edit in edits:
        files.setdefault(os.path.realpath(edit.path), []).append(edit)
    folder = _base(list(files))
    diffs = (
        file_diff(read_source(real, found[0].path), found, layout.relative_to(real, folder))
        for real, found in files.items()
    )
    return Patch(b"".join(diffs), folder)


def _base(files: Sequence[str]) -> str:
    """Git reads paths from the top of its repository, or else from where it runs."""
    here = layout.boundary_of(os.curdir)
    if all(layout.is_within(file, here) for file in files):
        return here
    return layout.boundary_of(os.path.commonpath([os.path.dirname(file) for file in files]))


def file_diff(source: Source, edits: Sequence[Edit], name: str) -> bytes:
    if reason := why_no_diff(source):
        raise InputError(source.path, f"cannot be patched: {reason}")
    edited(source.text, edits)  # Refuses a file that has changed since.
    saved = _Saved(source.raw or b"")
    old, new = _quoted(f"a/{name}"), _quoted(f"b/{name}")
    tab = b"\t" if b" " in old else b""
    head = b"diff --git %s %s\n--- %s%s\n+++ %s%s\n" % (old, new, old, tab, new, tab)
    changes = list(saved.changes(source, in_order(edits)))
    return head + b"".join(_hunks(_lines(saved.raw), changes))


class _Saved:
    """A file as it was saved. Each character of `text` is one of the decoded source's."""

    def __init__(self, raw: bytes) -> None:
        self.raw = raw
        self.text = raw.decode("utf-8", "surrogateescape")
        marks = len(self.text) - len(self.text.lstrip("\ufeff"))
        self._ends = list(re.finditer(_LINE_END, self.text))
        self._starts = [marks, *(end.end() for end in self._ends)]
        self._is_legacy = bool(re.search("[\udc80-\udcff]", self.text))

    def changes(self, source: Source, edits: Sequence[Edit]) -> Iterator[_Change]:
        line = counted = 0
        for start, end, together in self._stretches(source, edits):
            line += self.text.count("\n", counted, start)
            counted = done = start
            new = b""
            for edit in together:
                new += _bytes(self.text[done : self._offset(source, edit.start)])
                new += self._encoded(edit.new.replace("\n", self._ending(edit.line)))
                done = self._offset(source, edit.start + len(edit.old))
            new += _bytes(self.text[done:end])
            yield _trimmed(_Change(line, _lines(_bytes(self.text[start:end])), _lines(new)))

    def _stretches(
        self, source: Source, edits: Sequence[Edit]
    ) -> list[tuple[int, int, list[Edit]]]:
        """Runs of whole lines, each with the edits in it."""
        found: list[tuple[int, int, list[Edit]]] = []
        for edit in edits:
            start = self.text.rfind("\n", 0, self._offset(source, edit.start)) + 1
            end = self.text.find("\n", self._offset(source, edit.start + len(edit.old))) + 1
            together = [edit]
            if found and (start < found[-1][1] or start == found[-1][0]):
                start, _, earlier = found.pop()
                together = [*earlier, edit]
            found.append((start, end or len(self.text), together))
        return found

    def _offset(self, source: Source, offset: int) -> int:
        index = source.line_at(offset) - 1
        return self._starts[index] + offset - source.line_starts[index]

    def _ending(self, line: int) -> str:
        return self._ends[min(line, len(self._ends)) - 1][0] if self._ends else "\n"

    def _encoded(self, text: str) -> bytes:
        try:
            return text.encode("cp1252" if self._is_legacy else "utf-8")
        except UnicodeEncodeError:
            return text.encode("utf-8", "replace")


def _bytes(text: str) -> bytes:
    return text.encode("utf-8", "surrogateescape")


def _lines(raw: bytes) -> list[bytes]:
    return re.findall(rb"[^\n]*\n|[^\n]+", raw)


def _trimmed(change: _Change) -> _Change:
    line, old, new = change
    while old and new and old[0] == new[0]:
        line, old, new = line + 1, old[1:], new[1:]
    while old and new and old[-1] == new[-1]:
        old, new = old[:-1], new[:-1]
    return _Change(line, old, new)


def _hunks(lines: list[bytes], changes: Sequence[_Change]) -> Iterator[bytes]:
    numbers, end = [0], 0
    for change in changes:
        numbers.append(numbers[-1] + (change.line - end > 2 * _CONTEXT))
        end = change.line + len(change.old)
    grown = 0
    for _, numbered in groupby(zip(numbers[1:], changes, strict=True), key=lambda pair: pair[0]):
        near = [change for _, change in numbered]
        first = done = max(near[0].line - _CONTEXT, 0)
        rows: list[bytes] = []
        for line, old, new in near:
            rows += _marked(b" ", lines[done:line]) + _marked(b"-", old) + _marked(b"+", new)
            done = line + len(old)
        rows += _marked(b" ", lines[done : done + _CONTEXT])
        before = min(done + _CONTEXT, len(lines)) - first
        after = before + sum(len(change.new) - len(change.old) for change in near)
        yield b"@@ -%d,%d +%d,%d @@\n" % (first + 1, before, first + 1 + grown, after)
        yield from rows
        grown += after - before


def _marked(mark: bytes, lines: Sequence[bytes]) -> list[bytes]:
    unended = b"\n\\ No newline at end of file\n"
    return [mark + line + (b"" if line.endswith(b"\n") else unended) for line in lines]


def _quoted(path: str) -> bytes:
    """As git writes a name that holds a quotation mark, a control or anything beyond ASCII."""
    name = os.fsencode(path)
    escaped = re.sub(rb'[^ -~]|["\\]', lambda match: b"\\%03o" % match[0][0], name)
    return name if escaped == name else b'"%s"' % escaped
