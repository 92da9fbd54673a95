"""Finding the files and the other skills that a skill names."""

import os
from dataclasses import replace
from functools import cached_property

from ..errors import InputError
from . import layout
from .archive import Archive
from .folder import Folder
from .frontmatter import read_frontmatter
from .skill import Skill, Surroundings
from .source import Source
from .stand_ins import refuse_fenced, refuse_stand_in


def make_skill(source: Source, surroundings: Surroundings, location: str) -> Skill:
    """The skill in a file. `location` names it where its frontmatter does not."""
    if not source.text or source.text.isspace():
        raise InputError(source.path, "is empty")
    refuse_stand_in(source)
    refuse_fenced(source)
    frontmatter = read_frontmatter(source)
    if frontmatter.body_line == 1 and layout.is_command_file(location):
        frontmatter = replace(frontmatter, problem=None)  # A command needs none.
    name = " ".join(frontmatter.text("name").split()) or layout.invocation_name(location)
    return Skill(name or "skill", source, frontmatter, surroundings)


class Repository:
    """What one analysis has read. Opening a file or a skill twice gives the same object."""

    def __init__(self, tree: Folder | Archive, cache_key: str = "") -> None:
        self.tree = tree
        self._cache_key = cache_key
        self.paths: dict[Source, str] = {}
        self._sources: dict[str, Source] = {}
        self._skills: dict[str, Skill] = {}

    def source(self, path: str, already_read: Source | None = None) -> Source:
        if path not in self._sources:
            self._sources[path] = already_read or self.tree.read(path)
            self.paths[self._sources[path]] = path
        return self._sources[path]

    def skill(self, path: str, already_read: Source | None = None) -> Skill:
        if path not in self._skills:
            source = self.source(path, already_read)
            skill = make_skill(source, InRepository(self, path), path)
            self._skills[path] = replace(skill, cache_key=self._cache_key)
        return self._skills[path]


class InRepository(Surroundings):
    """The surroundings of a skill on disk or in an archive. Nothing outside its tree is read."""

    known = True

    def __init__(self, repository: Repository, main_file: str) -> None:
        self._repository = repository
        self._tree = repository.tree
        self._main_file = main_file
        self._folder = os.path.dirname(main_file)

    def exists(self, path: str, origin: Source) -> bool:
        """Whether the file is there. True also for a path that leads where we may not look."""
        if "\0" in path:
            return False
        beside = os.path.join(self._folder_of(origin), path)
        return self._find(path, origin) is not None or self._tree.resolve(beside) is None

    def open(self, path: str, origin: Source) -> Source | None:
        found = None if "\0" in path else self._find(path, origin)
        if found is None or self._tree.is_folder(found):
            return None
        source = self._repository.source(found)
        refuse_stand_in(source)
        return source

    def is_bundled(self, source: Source) -> bool:
        return layout.is_within(self._repository.paths.get(source, ""), self._folder)

    def skill(self, name: str) -> Skill | None:
        name = name.lstrip("/$").lower()
        if not name or name.startswith(".") or any(mark in name for mark in "/\\\0"):
            return None
        plugin, _, bare = name.rpartition(":")
        found = self._sibling(name.replace(":", "-")) or self._nearest(bare, plugin)
        return self._repository.skill(found) if found else None

    def _sibling(self, name: str) -> str | None:
        if layout.is_skill_file(self._main_file):
            folder = os.path.join(os.path.dirname(self._folder), name)
            candidates = [os.path.join(folder, file) for file in ("SKILL.md", "skill.md")]
        elif layout.is_command_file(self._main_file, self._tree.exists):
            candidates = [os.path.join(self._folder, f"{name}.md")]
        else:
            return None
        # A command often does no more than start the skill of its own name.
        return self._first_existing([path for path in candidates if path != self._main_file])

    def _nearest(self, name: str, plugin: str) -> str | None:
        def closeness(path: str) -> tuple[bool, bool, int, bool]:
            in_plugin = plugin in path[len(self._tree.root) :].lower().split(os.sep)
            shared = len(os.path.commonpath([path, self._folder]))
            is_other = path != self._main_file or layout.is_skill_file(path)
            return is_other, in_plugin, shared, layout.is_skill_file(path)

        return max(sorted(self._tree.skill_files(name)), key=closeness, default=None)

    def _find(self, path: str, origin: Source) -> str | None:
        beside = self._folder_of(origin)
        # A page that is borrowed from another skill starts its paths from that skill.
        above = () if beside == self._folder else layout.ancestors(beside, self._tree.root)
        owner = [f for f in above if self._tree.exists(os.path.join(f, "SKILL.md"))][:1]
        roots = dict.fromkeys([beside, *owner, *self._roots])
        return self._first_existing([os.path.join(root, path) for root in roots])

    def _first_existing(self, paths: list[str]) -> str | None:
        # Resolving links is slow, and only a path with `..` needs it in order to be found.
        likely = (
            path for path in paths if ".." in path or self._tree.exists(os.path.normpath(path))
        )
        resolved = map(self._tree.resolve, likely)
        return next((path for path in resolved if path and self._tree.exists(path)), None)

    def _folder_of(self, source: Source) -> str:
        return os.path.dirname(self._repository.paths.get(source, self._main_file))

    @cached_property
    def _roots(self) -> list[str]:
        """The skill's folder, then that of a skill, plugin or project around it, then the root."""
        roots = [self._folder]
        for folder in layout.ancestors(self._folder, self._tree.root):
            name = os.path.basename(folder)
            is_a_skill = self._tree.exists(os.path.join(folder, "SKILL.md"))
            if is_a_skill or layout.is_plugin(folder, self._tree.exists):
                roots.append(folder)
            if name in ("skills", "commands") or name in layout.HOST_FOLDERS:
                roots.append(os.path.dirname(folder))
        return [*roots, self._tree.root]
