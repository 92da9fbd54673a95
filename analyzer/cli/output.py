"""Results go to standard output or, whole or not at all, to a file. The rest to standard error."""

import os
import stat
import sys
from collections.abc import Iterable, Sequence
from contextlib import suppress
from typing import Self, TextIO

from ..errors import InputError
from ..load.layout import CONFIG_FILES, is_main_file
from ..model import Problem, SkillReport
from ..render.escape import terminal
from .streams import PipeClosed, discard


class Output:
    """A destination. A file takes its place only when the `with` block ends without an error."""

    def __init__(self, path: str | None, inputs: Iterable[str] = ()) -> None:
        self.path = None if path in ("-", "/dev/stdout") else path
        self._stream: TextIO = sys.stdout
        self._draft: str | None = None
        self._existing: os.stat_result | None = None
        if self.path is None:
            return
        if not self.path:
            raise InputError("--output", "needs the name of a file")
        self._real = os.path.realpath(self.path)
        if is_main_file(self._real):
            raise InputError(self.path, "refusing to write over a skill; choose another file")
        if os.path.basename(self._real) in CONFIG_FILES:
            raise InputError(self.path, "refusing to write over a configuration file")
        with suppress(OSError):
            self._existing = os.stat(self.path)
        self.protect(inputs)

    @property
    def color(self) -> bool:
        return use_color(self.path)

    @property
    def is_terminal(self) -> bool:
        return self.path is None and sys.stdout.isatty()

    def protect(self, inputs: Iterable[str]) -> None:
        """Refuses to go on if the destination is one of these files, under any name."""
        if self.path is None or not (self._existing and stat.S_ISREG(self._existing.st_mode)):
            return
        for path in inputs:
            with suppress(OSError, ValueError):
                if os.path.samestat(os.stat(path), self._existing):
                    raise InputError(self.path, "refusing to write over an input of this run")

    def __enter__(self) -> Self:
        if self.path is None:
            return self
        # A device or a pipe cannot be replaced, only written to.
        if self._existing is None or stat.S_ISREG(self._existing.st_mode):
            folder = os.path.dirname(self._real)
            self._draft = os.path.join(folder, f".asymmetry-{os.urandom(6).hex()}.tmp")
        try:
            self._stream = open(
                self._draft or self.path,
                "x" if self._draft else "w",
                encoding="utf-8",
                errors="backslashreplace",
                newline="",
            )
        except OSError as error:
            raise self._failure(error) from None
        return self

    def write(self, text: str | bytes) -> None:
        try:
            if isinstance(text, bytes):
                self._stream.buffer.write(text)
            else:
                self._stream.write(text)
            self._stream.flush()
        except BrokenPipeError:
            raise PipeClosed from None
        except OSError as error:
            if self.path is None:
                discard(sys.stdout)
            raise self._failure(error) from None

    def __exit__(self, kind: type[BaseException] | None, *_: object) -> None:
        if self.path is None:
            return
        try:
            self._stream.close()
            if self._draft and kind is None:
                if self._existing:
                    os.chmod(self._draft, stat.S_IMODE(self._existing.st_mode))
                os.replace(self._draft, self._real)
        except OSError as failure:
            if kind is None:
                raise self._failure(failure) from None
        finally:
            if self._draft:
                with suppress(OSError):
                    os.remove(self._draft)

    def _failure(self, error: OSError) -> InputError:
        cause = (error.strerror or str(error)).lower()
        return InputError(self.path or "standard output", f"cannot be written: {cause}")


def write_output(text: str, path: str | None, inputs: Iterable[str] = ()) -> None:
    with Output(path, inputs) as output:
        output.write(text)


def files_read(skill: SkillReport) -> list[str]:
    """What an output must not replace."""
    return [skill.path, *skill.files, *skill.calls, *(finding.path for finding in skill.findings)]


def use_color(path: str | None = None) -> bool:
    if path not in (None, "-") or os.environ.get("NO_COLOR") or os.environ.get("TERM") == "dumb":
        return False
    return sys.stdout.isatty()


def print_message(line: str) -> None:
    print(terminal(line), file=sys.stderr, flush=True)


def print_problems(errors: Sequence[Problem], skipped: Sequence[Problem] = ()) -> None:
    """Every error, and one line for each reason that something was skipped."""
    by_reason: dict[str, list[str]] = {}
    for item in skipped:
        by_reason.setdefault(item.message, []).append(item.path)
    for reason, paths in by_reason.items():
        others = f" and {len(paths) - 1:,} more" if len(paths) > 1 else ""
        print_message(f"skipped {len(paths):,}: {paths[0]}{others}: {reason}")
    for error in errors:
        print_message(f"error: {error.path}: {error.message}")
