"""Results go to standard output or, whole or not at all, to a file. The rest to standard error."""

import os
import shutil
import sys
from collections.abc import Iterable, Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from typing import Any, Self, TextIO

from ..errors import InputError
from ..load.layout import CONFIG_FILES, is_main_file
from ..model import Problem, SkillReport
from .streams import print_message, writing


class OutputWriter:
    """A destination. A file takes its place only when the `with` block ends without an error."""

    def __init__(self, path: str | None, inputs: Iterable[str] = ()) -> None:
        self.path = None if path in ("-", "/dev/stdout") else path
        self.is_terminal = self.path is None and sys.stdout.isatty()
        self.color = use_color(self.path)
        self._stream: TextIO = sys.stdout
        self._opened = ExitStack()
        if self.path is None:
            return
        if not self.path:
            raise InputError("--output", "needs the name of a file")
        real = os.path.realpath(self.path)
        if is_main_file(real):
            raise InputError(self.path, "refusing to write over a skill; choose another file")
        if os.path.basename(real) in CONFIG_FILES:
            raise InputError(self.path, "refusing to write over a configuration file")
        self.protect(inputs)

    def protect(self, inputs: Iterable[str]) -> None:
        """Refuses to go on if the destination is one of these files, under any name."""
        if self.path is None or not os.path.isfile(self.path):
            return
        for path in inputs:
            with suppress(OSError, ValueError):
                if os.path.samefile(path, self.path):
                    raise InputError(self.path, "refusing to write over an input of this run")

    def __enter__(self) -> Self:
        if self.path:
            opener = _open if is_special(self.path) else _replacing
            with writing(self.path):
                self._stream = self._opened.enter_context(opener(self.path))
        return self

    def write(self, text: str | bytes) -> None:
        with writing(self.path):
            if isinstance(text, bytes):
                self._stream.buffer.write(text)
            else:
                self._stream.write(text)
            self._stream.flush()

    def __exit__(self, *error: Any) -> None:
        with writing(self.path):
            self._opened.__exit__(*error)


def is_special(path: str) -> bool:
    """Whether a path is something that cannot be replaced as a file can, such as a device."""
    return os.path.exists(path) and not os.path.isfile(path)


def _open(path: str) -> TextIO:
    return open(path, "w", encoding="utf-8", errors="backslashreplace", newline="")


@contextmanager
def _replacing(path: str) -> Iterator[TextIO]:
    """Opens a temporary file, which replaces the file, keeping its mode, if no error occurs."""
    real = os.path.realpath(path)
    draft = os.path.join(os.path.dirname(real), f".asymmetry-{os.urandom(6).hex()}.tmp")
    try:
        with _open(draft) as stream:
            yield stream
        with suppress(FileNotFoundError):
            shutil.copymode(real, draft)
        os.replace(draft, real)
    finally:
        with suppress(OSError):
            os.remove(draft)


def write_output(text: str, path: str | None, inputs: Iterable[str] = ()) -> None:
    with OutputWriter(path, inputs) as output:
        output.write(text)


def files_read(skill: SkillReport) -> list[str]:
    """The files that a report rests on, which an output must not replace."""
    return [skill.path, *skill.files, *skill.calls, *(finding.path for finding in skill.findings)]


def use_color(path: str | None = None) -> bool:
    if path not in (None, "-") or os.environ.get("NO_COLOR") or os.environ.get("TERM") == "dumb":
        return False
    return sys.stdout.isatty()


def print_problems(errors: Sequence[Problem], skipped: Sequence[Problem] = ()) -> None:
    """Prints every error, and one line for each reason that something was skipped."""
    by_reason: dict[str, list[str]] = {}
    for item in skipped:
        by_reason.setdefault(item.message, []).append(item.path)
    for reason, paths in by_reason.items():
        others = f" and {len(paths) - 1:,} more" if len(paths) > 1 else ""
        print_message(f"skipped {len(paths):,}: {paths[0]}{others}: {reason}")
    for error in errors:
        print_message(f"error: {error.path}: {error.message}")
