"""What git ignores: `.gitignore` files, and the repository's own list."""

import os
from functools import lru_cache
from typing import TYPE_CHECKING

from ..errors import InputError
from . import layout
from .decode import read_source

if TYPE_CHECKING:
    from pathspec import GitIgnoreSpec

# Each ignore file in force, innermost last, with the folder that its patterns start from.
Ignores = tuple[tuple[str, "GitIgnoreSpec"], ...]


def ignores_above(folder: str, boundary: str) -> Ignores:
    """The ignore files in force where a search starts. There are none if they ignore the folder."""
    ignores = ignore_file(boundary, os.path.join(".git", "info", "exclude"))
    for above in reversed(list(layout.ancestors(folder, boundary))[1:]):
        ignores += ignore_file(above, ".gitignore")
    # Whoever names an ignored folder wants it searched.
    return () if is_ignored(folder + "/", ignores) else ignores


def ignore_file(folder: str, name: str) -> Ignores:
    """The patterns of one file, if it is there and has any."""
    path = os.path.join(folder, name)
    if os.path.islink(path):
        return ()
    try:
        lines = [line for line in read_source(path).lines if line and not line.startswith("#")]
    except InputError:
        return ()  # Searching too much is the safe way to be wrong.
    return ((folder, compile_patterns(tuple(filter(is_pattern, lines)))),) if lines else ()


@lru_cache(maxsize=256)
def compile_patterns(lines: tuple[str, ...]) -> "GitIgnoreSpec":
    """A matcher for the patterns. Raises ValueError for a malformed one."""
    from pathspec import GitIgnoreSpec  # Slow to import, and a run on one skill has no use for it.

    return GitIgnoreSpec.from_lines(lines)


def is_pattern(line: str) -> bool:
    """Whether pathspec accepts the line. Git passes over a malformed one."""
    try:
        compile_patterns((line,))
    except ValueError:
        return False
    return True


def is_ignored(path: str, ignores: Ignores) -> bool:
    for folder, spec in reversed(ignores):
        if path.startswith(folder + os.sep):
            verdict = spec.check_file(path[len(folder) + 1 :]).include
            if verdict is not None:
                return verdict
    return False
