"""Opens a transcript and streams its lines and JSON records, within the limits."""

import io
import json
import os
import re
import stat
from collections.abc import Generator, Iterable
from typing import BinaryIO, cast

from ...errors import InputError
from ...load.decode import decode_lines, standard_input
from ..events import Run

MAX_LINE = 64_000_000
"""In characters. It also bounds a transcript that is one JSON document, which is read whole."""

Line = tuple[int, str]

_DECODER = json.JSONDecoder(strict=False)
_NOT_SPACE = re.compile(r"[^\s\ufeff\x00]")
_COMPRESSED = (b"\x1f\x8b", b"PK\x03\x04", b"\x28\xb5\x2f\xfd", b"\xfd7zX")


def read_lines(path: str) -> Generator[Line, None, None]:
    """Numbered lines, split on `\\n` alone. A path of `-` is standard input."""
    try:
        stream: io.BufferedReader = io.BufferedReader(cast(io.RawIOBase, _open(path)))
        with stream:
            if stream.peek(4).startswith(_COMPRESSED):
                raise InputError(path, "is compressed; unpack it first")
            for number, line in enumerate(decode_lines(stream, MAX_LINE + 1), 1):
                if len(line) > MAX_LINE:
                    limit = f"the limit of {MAX_LINE:,} characters for a transcript line"
                    raise InputError(path, f"line {number} is longer than {limit}")
                yield number, line.rstrip("\r")
    except OSError as error:
        raise InputError(path, f"cannot be read: {error.strerror or error}") from error


def _open(path: str) -> BinaryIO:
    if path == "-":
        return standard_input(path, "audit - < run.jsonl")
    # Opening a FIFO would wait for a writer that may never come.
    if not stat.S_ISREG(os.stat(path).st_mode):
        raise InputError(path, "not a regular file; to read a pipe, pass - and use standard input")
    return open(path, "rb")


def json_values(text: str) -> tuple[list[tuple[int, object]], int | None]:
    """The objects and arrays in a text with their offsets, and where it stopped being JSON."""
    values: list[tuple[int, object]] = []
    end = 0
    while start := _NOT_SPACE.search(text, end):
        if start[0] not in "{[":
            return values, start.start()
        try:
            value, end = _DECODER.raw_decode(text, start.start())
        except (ValueError, RecursionError) as error:
            return values, getattr(error, "pos", start.start())
        values.append((start.start(), value))
    return values, None


def line_values(line: Line, run: Run) -> list[tuple[int, object]]:
    """The JSON values on a JSONL line. Anything but one whole value is noted as damage."""
    found, stop = json_values(line[1])
    if stop is not None or len(found) > 1:
        run.damaged_lines.append(line[0])
    return [(line[0], value) for _, value in found]


def document_values(lines: Iterable[Line], run: Run) -> list[tuple[int, object]]:
    """The JSON values that are spread over the lines, each with the line that it starts on."""
    buffer = io.StringIO()
    first = 0
    for number, line in lines:
        first = first or number
        buffer.write(line + "\n")
        if buffer.tell() > MAX_LINE:
            limit = f"the limit of {MAX_LINE:,} characters for a transcript in one JSON document"
            raise InputError(run.path, f"is longer than {limit}")
    text = buffer.getvalue()
    found, stop = json_values(text)
    if stop is not None:
        broken = first + text.count("\n", 0, min(stop, len(text) - 1))
        if not found:
            raise InputError(run.path, f"is not valid JSON: damaged or cut short at line {broken}")
        run.damaged_lines.append(broken)
    values, counted = [], 0
    for offset, value in found:
        first += text.count("\n", counted, offset)
        counted = offset
        values.append((first, value))
    return values
