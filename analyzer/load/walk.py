"""Searching a folder, without leaving its repository or looping."""

import os
from collections import deque
from collections.abc import Callable, Iterator
from typing import NamedTuple

from . import layout
from .decode import unreadable
from .ignores import Ignores, ignore_file, ignores_above, is_ignored

IGNORED = "ignored by .gitignore"


class Found(NamedTuple):
    """A file that a search wanted, or a place that it left out, with the reason."""

    path: str
    """Starts with the folder as it was given."""
    real: str
    skipped: str = ""
    error: str = ""


def walk(root: str, wanted: Callable[[str], bool]) -> Iterator[Found]:
    """Each wanted file under a folder, once. Links are taken last, so files keep their own path."""
    search = _Search(root, wanted)
    while search.folders or search.links:
        if search.folders:
            yield from search.enter(*search.folders.pop())
        else:
            yield from search.follow(*search.links.popleft())


class _Search:
    """One search. It queues folders and links as (given path, path on disk, ignores)."""

    def __init__(self, root: str, wanted: Callable[[str], bool]) -> None:
        self.wanted = wanted
        self.boundary = layout.boundary_of(root)
        self.real_root = os.path.realpath(root)
        self.folders = [(root, self.real_root, ignores_above(self.real_root, self.boundary))]
        self.links: deque[tuple[str, str, Ignores]] = deque()
        self.seen = {self.real_root}

    def enter(self, folder: str, real_folder: str, ignores: Ignores) -> Iterator[Found]:
        try:
            entries = sorted(os.scandir(real_folder), key=lambda entry: entry.name)
        except OSError as error:
            yield Found(folder, real_folder, error=unreadable(folder, error).message)
            return
        if any(entry.name == ".gitignore" for entry in entries):
            ignores += ignore_file(real_folder, ".gitignore")
        for entry in entries:
            path = entry.name if folder == os.curdir else os.path.join(folder, entry.name)
            is_folder = entry.is_dir(follow_symlinks=False)
            is_wanted = not is_folder and self.wanted(entry.path)
            if not (is_wanted or is_folder or entry.is_symlink()):
                continue
            if entry.name in layout.NEVER_SEARCHED or entry.path in self.seen:
                continue
            if is_ignored(entry.path + "/" * is_folder, ignores):
                # An ignored bundle is a build's output, and not worth a message.
                is_source = is_wanted and not layout.is_archive(path)
                if is_source or (is_folder and _holds_skills(entry.path)):
                    yield Found(path, entry.path, skipped=IGNORED)
            elif entry.is_symlink():
                self.links.append((path, entry.path, ignores))
            else:
                self.seen.add(entry.path)
                if is_wanted:
                    yield Found(path, entry.path)
                else:
                    self.folders.append((path, entry.path, ignores))

    def follow(self, path: str, link: str, ignores: Ignores) -> Iterator[Found]:
        real = os.path.realpath(link)
        if real in self.seen:
            return
        if why := self._why_not_followed(real):
            if layout.is_main_file(os.path.abspath(path)):
                yield Found(path, real, error=why)
            elif not os.path.isfile(real):
                yield Found(path, real, skipped=why)
        elif os.path.isdir(real):
            # A link back up would widen the search to what the user did not name.
            if not layout.is_within(self.real_root, real):
                self.seen.add(real)
                self.folders.append((path, real, ignores))
        elif self.wanted(link):
            self.seen.add(real)
            yield Found(path, real)

    def _why_not_followed(self, real: str) -> str | None:
        if not layout.is_within(real, self.boundary):
            return "links outside the repository or folder; name it directly to check it"
        return None if os.path.exists(real) else "is a broken link, or a loop of links"


def _holds_skills(folder: str) -> bool:
    """Whether an ignored folder seems to hold skills, judged without searching it."""
    name = os.path.basename(folder)
    inside = ("skills", "commands") if name in layout.HOST_FOLDERS else ("SKILL.md",)
    return name == "skills" or any(os.path.exists(os.path.join(folder, n)) for n in inside)
