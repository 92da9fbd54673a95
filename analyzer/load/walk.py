"""Searching a folder for skills, without leaving its repository or looping."""

import os
from collections import deque
from collections.abc import Iterator
from dataclasses import dataclass
from typing import TYPE_CHECKING, Literal

from ..errors import InputError
from . import layout
from .decode import read_source, unreadable

if TYPE_CHECKING:
    from pathspec import GitIgnoreSpec

# Each ignore file in force, innermost last, with the folder that its patterns start from.
_Ignores = tuple[tuple[str, "GitIgnoreSpec"], ...]


@dataclass(frozen=True, slots=True)
class Found:
    path: str
    """Starts with the folder as it was given."""
    real: str
    kind: Literal["skill", "archive", "skipped", "error"]
    why: str = ""


def walk(root: str, boundary: str) -> Iterator[Found]:
    """Every skill under a folder, once. Links are taken last, so a skill keeps its real path."""
    real_root = os.path.realpath(root)
    folders = [(root, real_root, _ignores_above(real_root, boundary))]
    links: deque[tuple[str, str, _Ignores]] = deque()
    seen = {real_root}
    while folders or links:
        if not folders:
            path, link, ignores = links.popleft()
            real = os.path.realpath(link)
            if real in seen:
                continue
            if problem := _link_problem(path, real, boundary):
                yield from problem
            elif os.path.isdir(real):
                # A link back up would widen the search to what the user did not name.
                if not layout.is_within(real_root, real):
                    seen.add(real)
                    folders.append((path, real, ignores))
            elif kind := _kind(path, link):
                seen.add(real)
                yield Found(path, real, kind)
            continue

        folder, real_folder, ignores = folders.pop()
        try:
            entries = sorted(os.scandir(real_folder), key=lambda entry: entry.name)
        except OSError as error:
            yield Found(folder, real_folder, "error", unreadable(folder, error).message)
            continue
        if any(entry.name == ".gitignore" for entry in entries):
            ignores += _ignore_file(real_folder, ".gitignore")
        for entry in entries:
            path = entry.name if folder == os.curdir else os.path.join(folder, entry.name)
            is_folder = entry.is_dir(follow_symlinks=False)
            kind = None if is_folder else _kind(path, entry.path)
            if not (kind or is_folder or entry.is_symlink()):
                continue
            if entry.name in layout.NEVER_SEARCHED or entry.path in seen:
                continue
            if _is_ignored(entry.path + "/" * is_folder, ignores):
                if kind == "skill" or (is_folder and _holds_skills(entry.path)):
                    yield Found(path, entry.path, "skipped", "ignored by .gitignore")
            elif entry.is_symlink():
                links.append((path, entry.path, ignores))
            else:
                seen.add(entry.path)
                if kind:
                    yield Found(path, entry.path, kind)
                else:
                    folders.append((path, entry.path, ignores))


def _kind(path: str, absolute: str) -> Literal["skill", "archive"] | None:
    if layout.is_skill_file(path) or layout.is_command_file(absolute):
        return "skill"
    return "archive" if layout.is_archive(path) else None


def _link_problem(path: str, real: str, boundary: str) -> list[Found] | None:
    """None for a link that can be followed; else what to say, if it could have been a skill."""
    if not layout.is_within(real, boundary):
        why = "links outside the repository or folder; name it directly to check it"
    elif not os.path.exists(real):
        why = "is a broken link, or a loop of links"
    else:
        return None
    if layout.is_skill_file(path) or layout.is_command_file(os.path.abspath(path)):
        return [Found(path, real, "error", why)]
    return [] if os.path.isfile(real) else [Found(path, real, "skipped", why)]


def _holds_skills(folder: str) -> bool:
    """A glance into an ignored folder, which may be far too large to search."""
    name = os.path.basename(folder)
    inside = ("skills", "commands") if name in layout.HOST_FOLDERS else ("SKILL.md",)
    return name == "skills" or any(os.path.exists(os.path.join(folder, n)) for n in inside)


def _ignores_above(folder: str, boundary: str) -> _Ignores:
    ignores = _ignore_file(boundary, os.path.join(".git", "info", "exclude"))
    for above in reversed(list(layout.ancestors(folder, boundary))[1:]):
        ignores += _ignore_file(above, ".gitignore")
    # Whoever names an ignored folder wants it searched.
    return () if _is_ignored(folder + "/", ignores) else ignores


def _ignore_file(folder: str, name: str) -> _Ignores:
    path = os.path.join(folder, name)
    if not os.path.isfile(path) or os.path.islink(path):
        return ()
    try:
        lines = [line for line in read_source(path).lines if line and not line.startswith("#")]
    except InputError:
        return ()  # Searching too much is the safe way to be wrong.
    if not lines:
        return ()
    from pathspec import GitIgnoreSpec

    try:
        return ((folder, GitIgnoreSpec.from_lines(lines)),)
    except ValueError:
        return ((folder, GitIgnoreSpec.from_lines(filter(is_pattern, lines))),)


def is_pattern(line: str) -> bool:
    """Git passes over a malformed pattern; pathspec raises."""
    from pathspec import GitIgnoreSpec

    try:
        GitIgnoreSpec.from_lines([line])
    except ValueError:
        return False
    return True


def _is_ignored(path: str, ignores: _Ignores) -> bool:
    for folder, spec in reversed(ignores):
        if path.startswith(folder + os.sep):
            verdict = spec.check_file(path[len(folder) + 1 :]).include
            if verdict is not None:
                return verdict
    return False
