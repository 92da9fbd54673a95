"""Reading a file, and turning its bytes into text."""

import io
import json
import logging
import os
import stat
import sys
from collections.abc import Iterator
from typing import BinaryIO

from bs4.dammit import UnicodeDammit

from ..errors import InputError
from .limits import MAX_FILE_BYTES, too_large
from .source import Source

# It warns of an empty file.
logging.getLogger("bs4.dammit").addHandler(logging.NullHandler())

_CONTROLS = bytes([*range(9), *range(14, 27), *range(28, 32)])
_SAMPLE = 8192
_WIDEST_CHARACTER = 4


def read_source(path: str, shown: str | None = None) -> Source:
    """A file's text. `shown` is its name in reports, if that differs."""
    shown = shown or path
    raw = read_bytes(path, shown)
    text, encoding = text_and_encoding(raw)
    return Source(shown, normalize(_unless_binary(text, shown)), raw, encoding)


def read_bytes(path: str, shown: str) -> bytes:
    with open_regular(path, shown) as file:
        return read_limited(file, shown)


def open_regular(path: str, shown: str) -> BinaryIO:
    """Opens a file, but never a pipe or a device, where reading could wait for ever."""
    try:
        mode = os.stat(path).st_mode
        if stat.S_ISREG(mode):
            return open(path, "rb")
    except OSError as error:
        raise unreadable(shown, error) from None
    kind = "a folder" if stat.S_ISDIR(mode) else "a pipe, socket or device"
    raise InputError(shown, f"is {kind}, not a regular file")


def standard_input(shown: str, example: str) -> BinaryIO:
    """The stream that is piped in. Raises InputError for a terminal, to avoid waiting."""
    if sys.stdin is None or sys.stdin.isatty():
        raise InputError(shown, f"nothing is piped in; try `asymmetry {example}`")
    return sys.stdin.buffer


def read_limited(file: BinaryIO, shown: str) -> bytes:
    try:
        raw = file.read(MAX_FILE_BYTES + 1)
    except OSError as error:
        raise unreadable(shown, error) from None
    if len(raw) > MAX_FILE_BYTES:
        raise too_large(shown)
    return raw


def unreadable(shown: str, error: OSError) -> InputError:
    return InputError(shown, f"cannot be read: {(error.strerror or str(error)).lower()}")


def decode(raw: bytes, shown: str) -> str:
    """The text, with `\\n` for every line ending. Raises InputError for a binary file."""
    return normalize(_unless_binary(text_and_encoding(raw)[0], shown))


def decode_lines(stream: io.BufferedReader, longest: int) -> Iterator[str]:
    """The lines of a file that may be too long to hold. One past `longest` comes in pieces."""
    encoding = text_and_encoding(stream.peek()[:_WIDEST_CHARACTER])[1]
    if encoding.startswith(("utf-16", "utf-32")):  # Here the byte for `\n` need not end a line.
        text = io.TextIOWrapper(stream, encoding, "replace", newline="\n")
        lines: Iterator[str] = iter(lambda: text.readline(longest), "")
    else:
        chunks = iter(lambda: stream.readline(_WIDEST_CHARACTER * longest), b"")
        lines = (text_and_encoding(raw)[0] for raw in chunks)
    return (line.lstrip("\ufeff").removesuffix("\n") for line in lines)


def text_and_encoding(raw: bytes) -> tuple[str, str]:
    """The bytes as text, and their encoding. Every file and transcript is decoded here."""
    # The first is UTF-8, -16 or -32. The last takes the five bytes that Windows-1252 leaves out.
    read = UnicodeDammit(raw, user_encodings=[json.detect_encoding(raw), "windows-1252", "latin-1"])
    return read.unicode_markup or "", read.original_encoding or "utf-8"


def _unless_binary(text: str, shown: str) -> str:
    sample = text[:_SAMPLE].encode("ascii", "replace")
    controls = len(sample) - len(sample.translate(None, _CONTROLS))
    if "\0" in text or controls > max(2, len(sample) // 20):
        raise InputError(shown, "is a binary file, not text")
    return text


def normalize(text: str) -> str:
    """The text without a byte order mark, and with `\\n` for every line ending."""
    return text.lstrip("\ufeff").replace("\r\n", "\n").replace("\r", "\n")
