"""Edits as a unified diff of the bytes on disk, which is what `git apply` compares."""

import difflib
import os
import re
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from ..errors import InputError
from ..load import layout
from ..load.decode import read_source
from ..load.source import Source
from ..model import Edit
from .edits import edited, in_order

_LINE_END = re.compile(rb"\r\n|\r|\n|\Z")
_UNENDED = b"\n\\ No newline at end of file\n"


class Patch(NamedTuple):
    diff: bytes
    folder: str
    """The folder that its paths start from."""


def why_no_diff(source: Source) -> str | None:
    if source.raw is None:
        return "it is not a file on disk"
    if b"\0" in source.raw:
        return "it is saved as UTF-16 or UTF-32, which git takes for binary"
    return None


def make_patch(edits: Iterable[Edit]) -> Patch:
    """The diff of the files as they are now. One that has several paths appears once."""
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
    """The folder that git reads paths from: the top of its repository, or else where it runs."""
    here = layout.boundary_of(os.curdir)
    if all(layout.is_within(file, here) for file in files):
        return here
    return layout.boundary_of(os.path.commonpath([os.path.dirname(file) for file in files]))


def file_diff(source: Source, edits: Sequence[Edit], name: str) -> bytes:
    if reason := why_no_diff(source):
        raise InputError(source.path, f"cannot be patched: {reason}")
    edited(source.text, edits)  # Refuses a file that has changed since.
    old, new = _quoted(f"a/{name}"), _quoted(f"b/{name}")
    tab = b"\t" if b" " in old else b""
    head = b"diff --git %s %s\n--- %s%s\n+++ %s%s\n" % (old, new, old, tab, new, tab)
    before, after = _lines(source.raw or b""), _lines(_saved_with(source, edits))
    hunks = list(difflib.diff_bytes(difflib.unified_diff, before, after))[2:]
    body = b"".join(row if row.endswith(b"\n") else row + _UNENDED for row in hunks)
    return head + body if body else b""


def _saved_with(source: Source, edits: Sequence[Edit]) -> bytes:
    """The file's bytes after the edits, in its own encoding and with its own line endings."""
    saved = source.raw or b""
    ends = list(_LINE_END.finditer(saved))
    encoding = source.encoding

    def place(offset: int) -> int:
        # Counted from the line's end, since a byte order mark may stand at its start.
        line = source.line_span(source.line_at(offset))
        return ends[line.line - 1].start() - len(source.text[offset : line.end].encode(encoding))

    for edit in reversed(in_order(edits)):
        ending = ends[edit.line - 1][0] or ends[0][0] or b"\n"
        new = edit.new.encode(encoding, "replace").replace(b"\n", ending)
        saved = saved[: place(edit.start)] + new + saved[place(edit.start + len(edit.old)) :]
    return saved


def _lines(raw: bytes) -> list[bytes]:
    """The lines as git counts them, each with its ending."""
    return re.findall(rb"[^\n]*\n|[^\n]+", raw)


def _quoted(path: str) -> bytes:
    """The name as git writes it: quoted if it holds a quotation mark, a control or non-ASCII."""
    name = os.fsencode(path)
    escaped = re.sub(rb'[^ -~]|["\\]', lambda match: b"\\%03o" % match[0][0], name)
    return name if escaped == name else b'"%s"' % escaped
