"""From what the user named (files, folders, installed skills, `-`) to the skills to analyse."""

import os
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from ..errors import InputError
from ..model import Problem
from . import layout
from .archive import Archive
from .config import Project
from .decode import decode, read_limited, standard_input, unreadable
from .did_you_mean import did_you_mean
from .removed import Removed
from .targets import STDIN, Target, new_search
from .walk import Found, walk

# A script or data file named by mistake would pass as a skill with nothing to find.
_NOT_MARKDOWN = (
    *(".py", ".sh", ".bash", ".js", ".mjs", ".ts", ".rb", ".go", ".rs", ".ps1"),
    *(".json", ".jsonl", ".toml", ".yaml", ".yml", ".csv", ".html", ".xml", ".pdf", ".lock"),
)


@dataclass
class Discovery:
    """Each skill once, in the order named; those of a folder are sorted by path."""

    project: Project
    targets: list[Target] = field(default_factory=list)
    errors: list[Problem] = field(default_factory=list)
    skipped: list[Problem] = field(default_factory=list)
    removed: Removed = field(default_factory=Removed)
    _seen: set[tuple[str, str | None]] = field(default_factory=set)
    _search: str = field(default_factory=new_search)

    def add(self, name: str) -> None:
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
        installed = not os.path.lexists(name)
        path = _tidy(_installed(name) if installed else name)
        if installed:
            # It may call the skills that are installed beside it.
            real = os.path.realpath(path)
            location = os.path.dirname(path)
            location = os.path.dirname(location) if layout.is_skill_file(path) else location
            boundary = layout.boundary_of(location)
            self._add_file(path, real, boundary if layout.is_within(real, boundary) else "")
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

    def add_folder(self, folder: str) -> int:
        """Returns how many skills it holds, with those that an earlier target gave."""
        boundary = layout.boundary_of(folder)
        ordered = sorted(walk(folder, boundary), key=lambda found: found.path.split(os.sep))
        return sum(self.add_found(found, folder, boundary) for found in ordered)

    def add_found(self, found: Found, folder: str, boundary: str) -> int:
        path = found.path.replace(os.sep, "/")
        why = found.why if found.kind == "skipped" else None
        if self.project.excludes(path):
            why = "excluded by the configuration"
        elif not self.project.config.include_fixtures and layout.is_fixture(
            layout.relative_to(path, folder)
        ):
            why = "test fixture"
        is_zip = found.kind == "archive" and path.lower().endswith(".zip")
        if why:
            if not is_zip:
                self.skipped.append(problem(path, why))
            return 0
        try:
            if found.kind == "error":
                raise InputError(path, found.why)
            if found.kind == "archive":
                return self._add_archive(path)
            self._add_file(path, found.real, boundary)
        except InputError as error:
            # A zip that we merely came across need not be a skill at all.
            (self.skipped if is_zip else self.errors).append(problem(error.path, error.message))
            return 0
        return 1

    def _add_file(self, path: str, real: str, boundary: str = "") -> None:
        if _printable(path) != path:
            raise InputError(path, "has a name that is not valid UTF-8")
        if self._is_new(real):
            self.targets.append(Target(path, boundary, search=self._search))

    def _add_archive(self, path: str) -> int:

        if _printable(path) != path:
            raise InputError(path, "has a name that is not valid UTF-8")
        members = []
        for member in Archive(path).skills():
            if layout.is_fixture(member) and not self.project.config.include_fixtures:
                self.skipped.append(problem(f"{path}/{member}", "test fixture"))
            else:
                members.append(member)
        if not members and path.lower().endswith(".skill"):
            raise InputError(path, "holds no SKILL.md")
        real = os.path.realpath(path)
        new = (member for member in members if self._is_new(real, member))
        self.targets += [Target(path, member=member, search=self._search) for member in new]
        return len(members)

    def _is_new(self, real: str, member: str | None = None) -> bool:
        new = (real, member) not in self._seen
        self._seen.add((real, member))
        return new


def discover(names: Sequence[str], project: Project) -> Discovery:
    """With no names, the current folder. A bad name is recorded, and the others go on."""
    discovery = Discovery(project)
    for name in names or [os.curdir]:
        discovery.add(name)
    return discovery


def problem(path: str, message: str) -> Problem:
    return Problem(path=_printable(path), message=_printable(message))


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


def _installed(name: str) -> str:
    """The main file of the installed skill of that name. The project's beats the home folder's."""
    bare = name.lstrip("/$")
    if "/" in bare or os.sep in bare or bare.lower().endswith((".md", ".zip", ".skill")):
        try:
            os.lstat(name)
        except (FileNotFoundError, NotADirectoryError):
            pass
        except OSError as error:
            raise unreadable(name, error) from None
        raise InputError(name, "no such file or folder")
    known = []
    for installed, path in _installed_skills():
        if installed.lower() == bare.lower():
            return path
        known.append(installed)
    raise InputError(name, f"no such file, folder or installed skill{did_you_mean(bare, known)}")


def _installed_skills() -> Iterator[tuple[str, str]]:
    here = os.getcwd()
    projects = layout.ancestors(here, layout.repository_root(here) or here)
    home = os.path.expanduser("~")
    locations = [
        *(
            layout.relative_to(f"{p}/{place}")
            for p in projects
            for place in layout.PROJECT_LOCATIONS
        ),
        *(os.path.join(home, place) for place in layout.HOME_LOCATIONS),
    ]
    for location in locations:
        try:
            entries = sorted(os.listdir(location))
        except OSError:
            continue
        for entry in entries:
            path = os.path.join(location, entry)
            if main_file := layout.skill_file_in(path):
                yield entry, main_file
            elif layout.is_command_file(os.path.abspath(path)):
                yield layout.invocation_name(path), path
