"""Which skills a set of changed files can have affected.

A skill is affected if it owns a changed file, follows one, or calls a skill that does. Only the
analysis knows the last two, so a search for names picks the candidates and their reports decide.
"""

import os
from collections.abc import Iterable, Iterator, Sequence

from ..model import SkillReport
from . import layout
from .config import Project
from .discover import Discovery, problem
from .mentions import mentioning, owner
from .removed import Removed, skill_name
from .targets import Target
from .walk import IGNORED, Found

_ABSENT = "this submodule changed, but is not checked out; run `git submodule update --init`"


class ChangedFiles:
    """The files that a change adds, edits or deletes, for `diff`, `--since` and `--changed`."""

    def __init__(self, files: Iterable[str], project: Project) -> None:
        self.project = project
        self.files = {_place(file) for file in files}
        self.files |= {os.path.realpath(file) for file in self.files}
        self.removed = Removed(frozenset(f for f in self.files if not os.path.exists(f)))
        # A folder is a link or a submodule, and all that it holds may be new.
        self._folders = set(filter(os.path.isdir, self.files))
        self.files |= {file for folder in self._folders for file in _files_in(folder)}
        self._touched = {above for file in self.files for above in layout.ancestors(file)}
        self._candidates: set[str] = set()

    def narrow(self, folders: Sequence[str]) -> Discovery:
        """The skills under these folders that may be affected, of which there may be none."""
        found = Discovery(self.project, removed=self.removed)
        for folder in folders:
            if os.path.isdir(folder):
                found.add_folder(os.path.normpath(folder))
                self._add_ignored(found, folder)
            else:
                found.add(folder)
        if not self.include_settings():
            self._candidates = self._mentioning(found.targets)
            found.targets = [
                t for t in found.targets if t.path in self._candidates or self._owns(t)
            ]
            found.skipped = [item for item in found.skipped if self.touches(item.path)]
            found.errors = [e for e in found.errors if e.path in folders or self.touches(e.path)]
        for folder in sorted(self._folders):
            if not os.listdir(folder):
                path = layout.relative_to(folder)
                (found.errors if "skill" in path.lower() else found.skipped).append(
                    problem(path, _ABSENT)
                )
        return found

    def should_report(self, path: str, report: SkillReport | None) -> bool:
        """Whether the result for a skill that `narrow` kept belongs in the output."""
        return path not in self._candidates or (report is not None and self.affect(report))

    def affect(self, report: SkillReport) -> bool:
        """Whether a skill's report rests on a changed file."""
        reached = [report.path, *report.files, *report.called_files]
        reached += [place.path for f in report.findings for place in (f, *f.related)]
        if any(map(self.touches, reached)):
            return True
        # What could not be read is in no list of files, but a note names it.
        notes = " ".join(note.text.lower() for note in report.notes)
        names = (skill_name(file) or os.path.basename(file).lower() for file in self.files)
        if notes and any(f"{name}`" in notes for name in names):
            return True
        return bool(self.removed.paths) and any(
            finding.rule in ("context/removed", "context/delegated")
            or (finding.rule == "context/missing-file" and finding.severity == "critical")
            for finding in report.findings
        )

    def _add_ignored(self, found: Discovery, folder: str) -> None:
        """Adds the changed skills that .gitignore hides, since they are being committed."""
        top, boundary = os.path.realpath(folder), layout.boundary_of(folder)
        found.skipped = [item for item in found.skipped if item.message != IGNORED]
        known = {item.path for item in (*found.skipped, *found.errors)}
        owners = {owner(file) for file in self.files if layout.is_within(file, top)}
        for file in sorted(
            f for f in owners if f and layout.is_within(f, top) and os.path.lexists(f)
        ):
            path, real = layout.relative_to(file), os.path.realpath(file)
            searched = set(path.split("/")).isdisjoint(layout.NEVER_SEARCHED)
            if searched and path not in known and layout.is_within(real, boundary):
                found.add_found(Found(path, real), folder, boundary)

    def include_settings(self) -> bool:
        """Whether the configuration, a team's rule, the baseline or the answers changed."""
        project = self.project
        settings = [project.baseline_file, project.answers_file, *project.rule_folders]
        settings.append(project.file or project.path("asymmetry.toml"))
        return any(os.path.realpath(path) in self._touched for path in settings)

    def removes(self, path: str) -> bool:
        """Whether the change deletes this file or folder."""
        return not os.path.lexists(path) and _place(path) in self._touched

    def _owns(self, target: Target) -> bool:
        return target.text is not None or self.touches(target.file)

    def touches(self, path: str) -> bool:
        """Whether a file changed or, for a skill's main file, anything in its folder did."""
        places = {_place(path), os.path.realpath(path)}
        if layout.is_skill_file(path):
            places = {os.path.dirname(place) for place in places}
        return not self._touched.isdisjoint(places)

    def _mentioning(self, targets: list[Target]) -> set[str]:
        """The untouched skills with a page that may lead to a changed file."""
        others = [target for target in targets if not self._owns(target) and not target.member]
        main_files = {target.path: os.path.realpath(target.file) for target in others}
        tops = {t.boundary or layout.boundary_of(os.path.dirname(t.file)) for t in others}
        # A skill that was named may lie in an ignored folder.
        tops |= {os.path.dirname(main_files[t.path]) for t in others if not t.boundary}
        pages = mentioning(self.files, tops)
        places = {above for page in pages for above in layout.ancestors(page)}
        return {
            path
            for path, file in main_files.items()
            if (os.path.dirname(file) if layout.is_skill_file(file) else file) in places
        }


def _place(path: str) -> str:
    """The absolute path, with links undone in its folders but not in its own name."""
    folder, name = os.path.split(os.path.abspath(path))
    return os.path.join(os.path.realpath(folder), name)


def _files_in(top: str) -> Iterator[str]:
    for folder, folders, files in os.walk(top):
        folders[:] = [name for name in folders if name not in layout.NEVER_SEARCHED]
        yield from (os.path.join(folder, name) for name in files)
