"""Searching a folder for skills, without leaving its repository or looping."""

import os
from collections import deque
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal

from . import layout
from .decode import unreadable
from .ignores import Ignores, ignore_file, ignores_above, is_ignored


@dataclass(frozen=True, slots=True)
class Found:
    """A skill or bundle that a search met, or a place that it passed over, with `why`."""

    path: str
    """Starts with the folder as it was given."""
    real: str
    kind: Literal["skill", "archive", "skipped", "error"]
    why: str = ""


def walk(root: str, boundary: str) -> Iterator[Found]:
    """Every skill under a folder, once. Links are taken last, so a skill keeps its real path."""
    search = _Search(root, boundary)
    while search.folders or search.links:
        if search.folders:
            yield from search.enter(*search.folders.pop())
        else:
            yield from search.follow(*search.links.popleft())


class _Search:
    """Folders and links wait their turn as: the path as given, the path on disk, the ignores."""

    def __init__(self, root: str, boundary: str) -> None:
        self.boundary = boundary
        self.real_root = os.path.realpath(root)
        self.folders = [(root, self.real_root, ignores_above(self.real_root, boundary))]
        self.links: deque[tuple[str, str, Ignores]] = deque()
        self.seen = {self.real_root}

    def enter(self, folder: str, real_folder: str, ignores: Ignores) -> Iterator[Found]:
        try:
            entries = sorted(os.scandir(real_folder), key=lambda entry: entry.name)
        except OSError as error:
            yield Found(folder, real_folder, "error", unreadable(folder, error).message)
            return
        if any(entry.name == ".gitignore" for entry in entries):
            ignores += ignore_file(real_folder, ".gitignore")
        for entry in entries:
            path = entry.name if folder == os.curdir else os.path.join(folder, entry.name)
            is_folder = entry.is_dir(follow_symlinks=False)
            kind = None if is_folder else _kind(path, entry.path)
            if not (kind or is_folder or entry.is_symlink()):
                continue
            if entry.name in layout.NEVER_SEARCHED or entry.path in self.seen:
                continue
            if is_ignored(entry.path + "/" * is_folder, ignores):
                if kind == "skill" or (is_folder and _holds_skills(entry.path)):
                    yield Found(path, entry.path, "skipped", "ignored by .gitignore")
            elif entry.is_symlink():
                self.links.append((path, entry.path, ignores))
            else:
                self.seen.add(entry.path)
                if kind:
                    yield Found(path, entry.path, kind)
                else:
                    self.folders.append((path, entry.path, ignores))

    def follow(self, path: str, link: str, ignores: Ignores) -> Iterator[Found]:
        real = os.path.realpath(link)
        if real in self.seen:
            return
        if problem := _link_problem(path, real, self.boundary):
            yield from problem
        elif os.path.isdir(real):
            # A link back up would widen the search to what the user did not name.
            if not layout.is_within(self.real_root, real):
                self.seen.add(real)
                self.folders.append((path, real, ignores))
        elif kind := _kind(path, link):
            self.seen.add(real)
            yield Found(path, real, kind)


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
    """Whether an ignored folder seems to hold skills, judged without searching it."""
    name = os.path.basename(folder)
    inside = ("skills", "commands") if name in layout.HOST_FOLDERS else ("SKILL.md",)
    return name == "skills" or any(os.path.exists(os.path.join(folder, n)) for n in inside)
