"""Which skills a set of changed files can have affected.

A skill is affected if it owns a changed file, follows one, or calls a skill that does. Only the
analysis knows the last two, so a search for names picks the candidates and their reports decide.
"""

import os
import re
from collections.abc import Iterable, Iterator, Sequence

from ..errors import InputError
from ..model import SkillReport
from . import layout
from .config import Project
from .decode import read_source
from .discover import Discovery
from .targets import Target
from .walk import Found


class Changes:
    def __init__(self, files: Iterable[str], project: Project) -> None:
        self.project = project
        self.files = {_place(file) for file in files}
        self.files |= {os.path.realpath(file) for file in self.files}
        self._touched = {above for file in self.files for above in layout.ancestors(file)}
        self._candidates: set[str] = set()

    def narrow(self, folders: Sequence[str]) -> Discovery:
        """The skills under these folders that may be affected. Finding none is no error."""
        found = Discovery(self.project)
        for folder in folders:
            if os.path.isdir(folder):
                found.add_folder(os.path.normpath(folder))
                self._add_ignored(found, folder)
            else:
                found.add(folder)
        if self._affect_everything():
            return found
        self._candidates = self._mentioning(found.targets)
        found.targets = [t for t in found.targets if t.path in self._candidates or self._owns(t)]
        found.skipped = [item for item in found.skipped if self._is_touched(item.path)]
        found.errors = [e for e in found.errors if e.path in folders or self._is_touched(e.path)]
        return found

    def concern(self, path: str, report: SkillReport | None) -> bool:
        """Whether the result for a skill that `narrow` kept belongs in the output."""
        if path not in self._candidates:
            return True
        if report is None:
            return False
        reached = [*report.files, *report.calls]
        reached += [place.path for f in report.findings for place in (f, *f.related)]
        gone = [os.path.basename(file) for file in self.files if not os.path.lexists(file)]
        missing = [f.subject for f in report.findings if f.rule == "context/missing-file"]
        return (
            any(map(self._is_touched, reached))
            or any(os.path.basename(subject) in gone for subject in missing)
            or any(finding.via[1:] for finding in report.findings)
        )

    def _add_ignored(self, found: Discovery, folder: str) -> None:
        """A skill that is being committed is checked, whatever .gitignore says."""
        top, boundary = os.path.realpath(folder), layout.boundary_of(folder)
        found.skipped = [item for item in found.skipped if ".gitignore" not in item.message]
        known = {item.path for item in (*found.skipped, *found.errors)}
        for file in sorted({_owner(file, top) or "" for file in self.files}):
            path, real = layout.relative_to(file or os.curdir), os.path.realpath(file)
            searched = set(path.split("/")).isdisjoint(layout.NEVER_SEARCHED)
            if file and searched and path not in known and layout.is_within(real, boundary):
                found.add_found(Found(path, real, "skill"), folder, boundary)

    def _affect_everything(self) -> bool:
        project = self.project
        settings = [project.baseline_file, *project.rule_folders]
        settings.append(project.file or project.path("asymmetry.toml"))
        return any(os.path.realpath(path) in self._touched for path in settings)

    def _owns(self, target: Target) -> bool:
        return target.text is not None or self._is_touched(target.file)

    def _is_touched(self, path: str) -> bool:
        """Whether a file changed or, for a skill's main file, anything in its folder did."""
        places = {_place(path), os.path.realpath(path)}
        if layout.is_skill_file(path):
            places = {os.path.dirname(place) for place in places}
        return not self._touched.isdisjoint(places)

    def _mentioning(self, targets: list[Target]) -> set[str]:
        """The untouched skills whose pages name a changed file or skill, or another of these."""
        names = {_name(target) for target in targets if self._owns(target)}
        for file in self.files:
            if not layout.is_skill_file(file):
                names.add(os.path.basename(file).lower())
                # Shared pages load each other, and a skill names only the first of them.
                if _owner(file, self.project.root) is None:
                    names.add(os.path.basename(os.path.dirname(file)).lower() + "/")
        others = [target for target in targets if not self._owns(target) and not target.member]
        every_name = names | set(map(_name, others))
        readers: dict[str, list[Target]] = {}
        for target in others if names else ():
            for name in every_name.intersection(_words(target.file)):
                readers.setdefault(name, []).append(target)
        candidates: set[str] = set()
        while names:
            for target in readers.pop(names.pop(), ()):
                candidates.add(target.path)
                names.add(_name(target))
        return candidates


def _place(path: str) -> str:
    """Absolute, with links undone in its folders but not in its own name."""
    folder, name = os.path.split(os.path.abspath(path))
    return os.path.join(os.path.realpath(folder), name)


def _name(target: Target) -> str:
    return layout.invocation_name(os.path.abspath(target.file)).lower()


def _owner(file: str, top: str) -> str | None:
    if not layout.is_within(file, top):
        return None
    if layout.is_command_file(file):
        return file if os.path.lexists(file) else None
    owners = map(layout.skill_file_in, layout.ancestors(os.path.dirname(file), top))
    return next(filter(None, owners), None)


def _words(main_file: str) -> Iterator[str]:
    """The names in a skill's own pages. A folder's name also comes with its slash."""
    pages = [main_file]
    if layout.is_skill_file(main_file):
        for folder, folders, files in os.walk(os.path.dirname(main_file) or os.curdir):
            folders[:] = [name for name in folders if name not in layout.NEVER_SEARCHED]
            paths = (os.path.join(folder, name) for name in files if name.endswith(".md"))
            pages += [p for p in paths if not (os.path.islink(p) or layout.is_skill_file(p))]
    for page in pages:
        try:
            text = read_source(page).text.lower()
        except InputError:
            continue
        for word in set(re.findall(r"[\w.:-]+/?", text)):
            bare = word.rstrip("./:")
            yield from (word, bare, bare.rpartition(":")[2], bare.replace(":", "-"))
