"""From what the user named (files, folders, installed skills, `-`) to the skills to analyse."""

import os
from collections.abc import Sequence
from dataclasses import dataclass, field

from ..errors import InputError
from ..model import Problem
from . import layout
from .archive import Archive
from .config import Project
from .decode import decode, read_limited, standard_input
from .installed import find_installed
from .removed import Removed
from .targets import STDIN, Target, new_run_id
from .walk import Found, walk

# A script or data file named by mistake would pass as a skill with nothing to find.
_NOT_MARKDOWN = (
    *(".py", ".sh", ".bash", ".js", ".mjs", ".ts", ".rb", ".go", ".rs", ".ps1"),
    *(".json", ".jsonl", ".toml", ".yaml", ".yml", ".csv", ".html", ".xml", ".pdf", ".lock"),
)
_FIXTURE = "test fixture"


@dataclass
class Discovery:
    """The skills found so far: each once, in the order named, and by path within a folder."""

    project: Project
    targets: list[Target] = field(default_factory=list)
    errors: list[Problem] = field(default_factory=list)
    skipped: list[Problem] = field(default_factory=list)
    removed: Removed = field(default_factory=Removed)
    _seen: set[tuple[str, str | None]] = field(default_factory=set)
    _run_id: str = field(default_factory=new_run_id)

    def add(self, name: str) -> None:
        """Adds the skills that a name stands for, or an error."""
        try:
            self._add_named(name)
        except InputError as error:
            self.errors.append(problem(error.path, error.message))

    def _add_named(self, name: str) -> None:
        if name == "-":
            if self._is_new(STDIN):
                self.targets.append(Target(STDIN, text=_read_stdin()))
            return
        if not name or "\0" in name:
            raise InputError(repr(name), "is not a path or the name of a skill")
        path = _tidy(name)
        if not os.path.lexists(name):
            self._add_installed(_tidy(find_installed(name)))
        elif os.path.isdir(path):
            problems = len(self.errors), len(self.skipped)
            if not self.add_folder(path) and len(self.errors) == problems[0]:
                raise InputError(path, _no_skills(self.skipped[problems[1] :]))
        elif layout.is_archive(path):
            if not self._add_archive(path):
                raise InputError(path, "holds no SKILL.md")
        elif path.lower().endswith(_NOT_MARKDOWN):
            raise InputError(path, "is not Markdown; name the skill's SKILL.md or its folder")
        else:
            self._add_file(path, os.path.realpath(path))

    def _add_installed(self, path: str) -> None:
        # It may call the skills that are installed beside it.
        location = os.path.dirname(path)
        location = os.path.dirname(location) if layout.is_skill_file(path) else location
        real, boundary = os.path.realpath(path), layout.boundary_of(location)
        self._add_file(path, real, boundary if layout.is_within(real, boundary) else "")

    def add_folder(self, folder: str) -> int:
        """Adds the skills under a folder. Returns how many it holds, counting any added before."""
        boundary = layout.boundary_of(folder)
        met = walk(folder, lambda path: layout.is_main_file(path) or layout.is_archive(path))
        ordered = sorted(met, key=lambda found: found.path.split(os.sep))
        return sum(self.add_found(found, folder, boundary) for found in ordered)

    def add_found(self, found: Found, folder: str, boundary: str) -> int:
        """Adds what a search of the folder met, and returns how many skills that is."""
        path = found.path.replace(os.sep, "/")
        is_archive = layout.is_archive(path) and not (found.skipped or found.error)
        # A zip that we merely came across need not be a skill at all.
        is_zip = is_archive and path.lower().endswith(".zip")
        if why := self._why_left_out(path, folder) or found.skipped:
            if not is_zip:
                self.skipped.append(problem(path, why))
            return 0
        try:
            if found.error:
                raise InputError(path, found.error)
            if is_archive:
                return self._add_archive(path)
            self._add_file(path, found.real, boundary)
        except InputError as error:
            (self.skipped if is_zip else self.errors).append(problem(error.path, error.message))
            return 0
        return 1

    def _why_left_out(self, path: str, folder: str) -> str | None:
        if self.project.excludes(path):
            return "excluded by the configuration"
        return _FIXTURE if self._is_fixture(layout.relative_to(path, folder)) else None

    def _is_fixture(self, relative: str) -> bool:
        return not self.project.config.include_fixtures and layout.is_fixture(relative)

    def _add_file(self, path: str, real: str, boundary: str = "") -> None:
        _refuse_unprintable(path)
        if self._is_new(real):
            self.targets.append(Target(path, boundary, run_id=self._run_id))

    def _add_archive(self, path: str) -> int:
        _refuse_unprintable(path)
        real, skills = os.path.realpath(path), 0
        for member in Archive(path).skills():
            if self._is_fixture(member):
                self.skipped.append(problem(f"{path}/{member}", _FIXTURE))
                continue
            skills += 1
            if self._is_new(real, member):
                self.targets.append(Target(path, member=member, run_id=self._run_id))
        if not skills and path.lower().endswith(".skill"):
            raise InputError(path, "holds no SKILL.md")
        return skills

    def _is_new(self, real: str, member: str | None = None) -> bool:
        new = (real, member) not in self._seen
        self._seen.add((real, member))
        return new


def discover(names: Sequence[str], project: Project) -> Discovery:
    """The skills that the names stand for, or those of this folder. A bad name is only recorded."""
    discovery = Discovery(project)
    for name in names or [os.curdir]:
        discovery.add(name)
    return discovery


def problem(path: str, message: str) -> Problem:
    return Problem(path=_printable(path), message=_printable(message))


def _refuse_unprintable(path: str) -> None:
    if _printable(path) != path:
        raise InputError(path, "has a name that is not valid UTF-8")


def _printable(text: str) -> str:
    return text.encode("utf-8", "backslashreplace").decode("utf-8")


def _tidy(path: str) -> str:
    """The path without `./` and doubled slashes. If `..` follows a link, the real path."""
    tidy = os.path.normpath(path)
    if os.pardir in path and os.path.realpath(tidy) != os.path.realpath(path):
        tidy = os.path.realpath(path)
    return tidy.replace(os.sep, "/")


def _no_skills(skipped: list[Problem]) -> str:
    message = "no skill found: no SKILL.md, command file or bundle in this folder"
    if not skipped:
        return message
    reasons = ", ".join(dict.fromkeys(item.message.partition(";")[0] for item in skipped))
    return f"no skill found, apart from {len(skipped)} skipped ({reasons}); name one to check it"


def _read_stdin() -> str:
    return decode(read_limited(standard_input(STDIN, "check - < SKILL.md"), STDIN), STDIN)
