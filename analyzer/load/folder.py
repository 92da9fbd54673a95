"""A repository on disk, with the methods that `Archive` has for a bundle. Paths are absolute."""

import os
from functools import lru_cache

from . import layout
from .decode import read_source
from .source import Source
from .walk import walk


class Folder:
    def __init__(self, root: str, shown_skill: str, run_id: str) -> None:
        self.root = root
        self._shown_folder = os.path.dirname(shown_skill)
        self._real_folder = os.path.realpath(self._shown_folder)
        self._run_id = run_id

    def resolve(self, path: str) -> str | None:
        """The path with links and `..` undone, or None if it leads out of the root."""
        real = os.path.realpath(path)
        return real if layout.is_within(real, self.root) else None

    def exists(self, path: str) -> bool:
        return os.path.lexists(path)

    def is_folder(self, path: str) -> bool:
        return os.path.isdir(path)

    def read(self, path: str) -> Source:
        """The file, under a path that is written the way that the user wrote the skill's."""
        if layout.is_within(path, self._real_folder):
            shown = os.path.join(self._shown_folder, os.path.relpath(path, self._real_folder))
        else:
            shown = path if os.path.isabs(self._shown_folder) else layout.relative_to(path)
        return read_source(path, shown.replace(os.sep, "/"))

    def skill_files(self, name: str) -> list[str]:
        """The main files of the skills that are invoked by this name."""
        return _skills_by_name(self.root, self._run_id).get(name, [])


@lru_cache(maxsize=4)
def _skills_by_name(root: str, run_id: str) -> dict[str, list[str]]:
    """The skills' main files by name. `run_id` only keeps other runs from reusing the cache."""
    index: dict[str, list[str]] = {}
    for found in walk(root, layout.is_main_file):
        if not (found.skipped or found.error or layout.is_fixture(found.path[len(root) :])):
            index.setdefault(layout.invocation_name(found.path).lower(), []).append(found.real)
    return index
