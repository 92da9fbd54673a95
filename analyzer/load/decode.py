"""Bytes in, text out, however the editor saved it."""

import codecs
import os
import stat
from typing import BinaryIO

from ..errors import InputError
from .limits import MAX_FILE_BYTES, too_large
from .source import Source

# UTF-32 comes first because its little-endian mark starts with that of UTF-16.
_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32-le"),
    (codecs.BOM_UTF32_BE, "utf-32-be"),
    (codecs.BOM_UTF16_LE, "utf-16-le"),
    (codecs.BOM_UTF16_BE, "utf-16-be"),
)
_CONTROLS = bytes([*range(9), *range(14, 27), *range(28, 32)])
_SAMPLE = 8192
_USUAL_BYTES = 64 * 1024


def read_source(path: str, shown: str | None = None) -> Source:
    """Reads and decodes a file. `shown` is its name in reports, if that differs."""
    shown = shown or path
    raw = read_bytes(path, shown)
    return Source(shown, decode(raw, shown), raw)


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


def read_limited(file: BinaryIO, shown: str) -> bytes:
    try:
        raw = file.read(_USUAL_BYTES)  # A read allocates all that it asks for.
        if len(raw) == _USUAL_BYTES:
            raw += file.read(MAX_FILE_BYTES + 1 - _USUAL_BYTES)
    except OSError as error:
        raise unreadable(shown, error) from None
    if len(raw) > MAX_FILE_BYTES:
        raise too_large(shown)
    return raw


def unreadable(shown: str, error: OSError) -> InputError:
    return InputError(shown, f"cannot be read: {(error.strerror or str(error)).lower()}")


def decode(raw: bytes, shown: str) -> str:
    """UTF-8, -16 or -32, else Windows-1252. Raises InputError for a binary file."""
    if encoding := _wide_encoding(raw):
        try:
            text = raw.decode(encoding)
        except UnicodeDecodeError as error:
            problem = f"is binary, or damaged {encoding.upper()} text: {error.reason}"
            raise InputError(shown, problem) from None
    else:
        text = _narrow_text(raw)
    sample = text[:_SAMPLE].encode("ascii", "replace")
    controls = len(sample) - len(sample.translate(None, _CONTROLS))
    if "\0" in text or controls > max(2, len(sample) // 20):
        raise InputError(shown, "is a binary file, not text")
    return normalize(text)


def normalize(text: str) -> str:
    text = text.lstrip("\ufeff")
    return text.replace("\r\n", "\n").replace("\r", "\n") if "\r" in text else text


def _wide_encoding(raw: bytes) -> str | None:
    for mark, encoding in _MARKS:
        if raw.startswith(mark):
            return encoding
    # With no mark, UTF-16 shows as a zero in every other byte.
    even, odd = raw[0:_SAMPLE:2], raw[1:_SAMPLE:2]
    for high, low, encoding in ((odd, even, "utf-16-le"), (even, odd, "utf-16-be")):
        if high.count(0) > len(high) / 2 and low.count(0) < len(low) / 20:
            return encoding
    return None


def _narrow_text(raw: bytes) -> str:
    try:
        return raw.decode("utf-8")
    except UnicodeDecodeError:
        # Byte by byte, since one pasted Windows quote must not garble the UTF-8 around it.
        strays = {0xDC00 + b: bytes([b]).decode("cp1252", "replace") for b in range(128, 256)}
        return raw.decode("utf-8", "surrogateescape").translate(strays)
