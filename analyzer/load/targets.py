"""From a file, an archive member or pasted text to a loaded skill."""

import os
from dataclasses import dataclass, field

from ..errors import InputError
from . import layout
from .archive import shared_archive
from .decode import normalize, read_source
from .folder import Folder
from .limits import MAX_FILE_BYTES, too_large
from .skill import Skill, Surroundings
from .source import Source
from .surroundings import Repository, make_skill

STDIN = "<stdin>"


def new_run_id() -> str:
    """A random id for one run. Caches are keyed by it, so that no later run gets stale files."""
    return os.urandom(8).hex()


@dataclass(frozen=True, slots=True)
class Target:
    """Where one skill is. It is small and can be pickled, so that a worker does the reading."""

    file: str
    boundary: str = ""
    """Nothing outside this folder is read. By default, the file's repository or its folder."""
    member: str | None = None
    """The skill's main file, where `file` is an archive."""
    text: str | None = None
    """Pasted content, where `file` is only a label."""
    run_id: str = field(default_factory=new_run_id, compare=False)

    @property
    def path(self) -> str:
        """The skill's path, as shown in reports."""
        return f"{self.file}/{self.member}" if self.member else self.file


def load_skill(target: Target) -> Skill:
    """The target's skill. Raises InputError if it is missing, binary, empty or past a limit."""
    if target.text is not None:
        return skill_from_text(target.text, target.file)
    if target.member is not None:
        archive = shared_archive(target.file, target.run_id)
        member = os.path.normpath(os.path.join(archive.root, target.member))
        return Repository(archive).skill(member)
    real = os.path.realpath(target.file)
    boundary = target.boundary or layout.boundary_of(os.path.dirname(real))
    folder = Folder(boundary, target.file, target.run_id)
    return Repository(folder, f"{target.run_id} {boundary}").skill(real, read_source(target.file))


def skill_from_text(text: str, path: str = STDIN) -> Skill:
    if len(text) > MAX_FILE_BYTES:
        raise too_large(path)
    if "\0" in text:
        raise InputError(path, "is a binary file, not text")
    # A lone surrogate could not be written to any report.
    text = text.encode("utf-8", "replace").decode("utf-8")
    return make_skill(Source(path, normalize(text)), Surroundings(), path)
