"""Lets standard output or error be closed or full, with no traceback or wrong exit code."""

import io
import os
import sys
from typing import TextIO

from ..errors import InputError


class PipeClosed(BaseException):
    """The reader of standard output has gone. Typer would turn that into exit 1, a failed gate."""


class _Results(io.TextIOWrapper):
    """A write that fails ends the command with exit 2, whoever made it."""

    def write(self, text: str) -> int:
        if text == "":
            return 0  # Typer probes a stream with this, and hides what it raises.
        try:
            super().write(text)
            self.flush()
        except OSError as error:
            discard(self)
            self.failed(error)
        return len(text)

    def failed(self, error: OSError) -> None:
        if isinstance(error, BrokenPipeError):
            raise PipeClosed from None
        cause = (error.strerror or str(error)).lower()
        raise InputError("standard output", f"cannot be written: {cause}") from None


class _Messages(_Results):
    def failed(self, error: OSError) -> None:
        """Ignores the error: it cannot be printed, and the exit code still gives the result."""


def guard_streams() -> None:
    """Also makes them UTF-8 whatever the locale, as a report is in a file."""
    for name, kind in (("stdout", _Results), ("stderr", _Messages)):
        stream = getattr(sys, name)
        # A closed stream becomes one on which every write fails.
        buffer = stream.buffer if stream else os.fdopen(os.open(os.devnull, os.O_RDONLY), "wb")
        setattr(sys, name, kind(buffer, "utf-8", "backslashreplace"))


def discard(stream: TextIO) -> None:
    """Sends what is left nowhere, or the interpreter would fail to flush it at exit."""
    os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())
