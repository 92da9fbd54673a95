"""The two places where a skill's files can be: a folder on disk, or an archive."""

import os
from functools import lru_cache
from typing import Protocol

from . import layout
from .decode import read_source
from .source import Source
from .walk import walk


class Tree(Protocol):
    """Files by absolute path, all of them under `root`."""

    root: str
    search: str
    """The id of the discovery that opened it. Empty if nothing read from it may be cached."""

    def resolve(self, path: str) -> str | None:
        """The path with links and `..` undone, or None if it leads out of the tree."""

    def exists(self, path: str) -> bool: ...

    def is_folder(self, path: str) -> bool: ...

    def read(self, path: str) -> Source: ...

    def skill_files(self, name: str) -> list[str]:
        """The main files of the skills that are invoked by this name."""


class Folder:
    """A repository on disk, with paths shown the way that the user wrote the skill's."""

    def __init__(self, root: str, shown_skill: str, search: str) -> None:
        self.root = root
        self._shown_folder = os.path.dirname(shown_skill)
        self._real_folder = os.path.realpath(self._shown_folder)
        self.search = search

    def resolve(self, path: str) -> str | None:
        real = os.path.realpath(path)
        return real if layout.is_within(real, self.root) else None

    def exists(self, path: str) -> bool:
        return os.path.lexists(path)

    def is_folder(self, path: str) -> bool:
        return os.path.isdir(path)

    def read(self, path: str) -> Source:
        if layout.is_within(path, self._real_folder):
            shown = os.path.join(self._shown_folder, os.path.relpath(path, self._real_folder))
        else:
            shown = path if os.path.isabs(self._shown_folder) else layout.relative_to(path)
        return read_source(path, shown.replace(os.sep, "/"))

    def skill_files(self, name: str) -> list[str]:
        return _skills_by_name(self.root, self.search).get(name, [])


@lru_cache(maxsize=4)
def _skills_by_name(root: str, search: str) -> dict[str, list[str]]:
    """The skills' main files by name. `search` only keeps other searches from reusing the cache."""
    index: dict[str, list[str]] = {}
    for found in walk(root, root):
        if found.kind == "skill" and not layout.is_fixture(found.path[len(root) :]):
            index.setdefault(layout.invocation_name(found.path).lower(), []).append(found.real)
    return index
