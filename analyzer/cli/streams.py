"""Lets standard output or error be closed or full, with no traceback or wrong exit code."""

import io
import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TextIO

from ..errors import InputError
from ..render.escape import terminal


class PipeClosed(BaseException):
    """The reader of the output has gone. Typer would turn that into exit 1, a failed gate."""


@contextmanager
def writing(path: str | None) -> Iterator[None]:
    """Turns a failure to write a file, or with None standard output, into a one-line error."""
    try:
        yield
    except BrokenPipeError:
        raise PipeClosed from None
    except OSError as error:
        if path is None:
            _discard(sys.stdout)
        cause = (error.strerror or str(error)).lower()
        raise InputError(path or "standard output", f"cannot be written: {cause}") from None


def print_message(line: str) -> None:
    print(terminal(line), file=sys.stderr, flush=True)


class _Stdout(io.TextIOWrapper):
    """Standard output. A write that fails ends the command with exit 2, whoever made it."""

    def write(self, text: str) -> int:
        if text != "":  # Typer probes a stream with that, and hides what it raises.
            with writing(None):
                super().write(text)
                self.flush()
        return len(text)


class _Stderr(io.TextIOWrapper):
    """Standard error. A write that fails is dropped: the exit code still gives the result."""

    def write(self, text: str) -> int:
        try:
            super().write(text)
            self.flush()
        except OSError:
            _discard(self)
        return len(text)


def guard_streams() -> None:
    """Wraps standard output and error to handle failed writes, and to always use UTF-8."""
    for name, kind in (("stdout", _Stdout), ("stderr", _Stderr)):
        stream = getattr(sys, name)
        # A closed stream becomes one on which every write fails.
        buffer = stream.buffer if stream else os.fdopen(os.open(os.devnull, os.O_RDONLY), "wb")
        setattr(sys, name, kind(buffer, "utf-8", "backslashreplace"))


def _discard(stream: TextIO) -> None:
    """Points a stream at the null device, or the interpreter would fail to flush it at exit."""
    os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())
