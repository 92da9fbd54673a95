"""`.skill` and `.zip` bundles, read in place."""

import os
import stat
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cached_property, lru_cache

from ..errors import InputError
from . import layout
from .decode import decode, open_regular
from .limits import MAX_ARCHIVE_BYTES, MAX_ARCHIVE_MEMBERS, MAX_FILE_BYTES, size_text, too_large
from .source import Source

_DAMAGE = (
    zipfile.BadZipFile,
    zlib.error,
    EOFError,
    OSError,
    ValueError,
    NotImplementedError,
)


class Archive:
    """A bundle, with the methods of `Folder`. Paths run through it as if it were a folder."""

    def __init__(self, path: str) -> None:
        self.root = os.path.abspath(path)
        self._shown = path
        with open_regular(path, path) as file:
            if os.fstat(file.fileno()).st_size > MAX_ARCHIVE_BYTES:
                raise self._too_large()
        with self._reporting_damage():
            self._zip = zipfile.ZipFile(path)
        members = self._zip.infolist()
        if len(members) > MAX_ARCHIVE_MEMBERS:
            raise InputError(path, f"holds more than the limit of {MAX_ARCHIVE_MEMBERS:,} files")
        if sum(member.file_size for member in members) > MAX_ARCHIVE_BYTES:
            raise self._too_large()
        self._files: dict[str, zipfile.ZipInfo] = {}
        self._folders = {self.root}
        for member in members:
            inside = self.resolve(os.path.join(self.root, member.filename.replace("\\", "/")))
            if inside is None or inside == self.root or "__MACOSX/" in member.filename:
                continue
            if not member.is_dir():
                self._files[inside] = member
            for folder in layout.ancestors(inside if member.is_dir() else os.path.dirname(inside)):
                if folder in self._folders:
                    break
                self._folders.add(folder)

    def skills(self) -> list[str]:
        """The main file of each skill inside, from the top of the archive."""
        mains = (path for path in self._files if layout.is_main_file(path, self.exists))
        members = (layout.relative_to(path, self.root) for path in mains)
        return sorted(m for m in members if set(m.split("/")).isdisjoint(layout.NEVER_SEARCHED))

    def resolve(self, path: str) -> str | None:
        path = os.path.normpath(path)
        return path if layout.is_within(path, self.root) else None

    def exists(self, path: str) -> bool:
        return path in self._files or path in self._folders

    def is_folder(self, path: str) -> bool:
        return path not in self._files and path in self._folders

    def read(self, path: str) -> Source:
        member = self._files[path]
        shown = f"{self._shown}/{layout.relative_to(path, self.root)}"
        if member.file_size > MAX_FILE_BYTES:
            raise too_large(shown)
        if member.flag_bits & 1:
            raise InputError(shown, "is encrypted")
        if stat.S_ISLNK(member.external_attr >> 16):
            raise InputError(shown, "is a link, and links in an archive are not followed")
        # Only these two are expanded a piece at a time, whatever size the header claims.
        if member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
            raise InputError(shown, "is compressed with a method other than deflate")
        with self._reporting_damage(), self._zip.open(member) as file:
            return Source(shown, decode(file.read(MAX_FILE_BYTES), shown))

    def skill_files(self, name: str) -> list[str]:
        return self._skills_by_name.get(name, [])

    @cached_property
    def _skills_by_name(self) -> dict[str, list[str]]:
        index: dict[str, list[str]] = {}
        for member in self.skills():
            path = os.path.normpath(os.path.join(self.root, member))
            index.setdefault(layout.invocation_name(path).lower(), []).append(path)
        return index

    @contextmanager
    def _reporting_damage(self) -> Iterator[None]:
        try:
            yield
        except _DAMAGE as error:
            raise InputError(self._shown, f"is not a readable zip archive: {error}") from None

    def _too_large(self) -> InputError:
        limit = size_text(MAX_ARCHIVE_BYTES)
        return InputError(self._shown, f"expands past the archive size limit of {limit}")


@lru_cache(maxsize=1)
def shared_archive(path: str, run_id: str) -> Archive:
    """The archive, opened once for all of its skills. `run_id` keeps other runs from reusing it."""
    return Archive(path)
