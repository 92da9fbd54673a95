"""A commit's files, copied from git's objects into a folder. No filter or hook runs."""

import os
from collections.abc import Iterator
from typing import IO, cast

from ..errors import InputError
from . import git, layout
from .limits import MAX_ARCHIVE_BYTES, MAX_FILE_BYTES

_LINK = "120000"


def write_snapshot(repository: str, commit: str, folder: str) -> None:
    """Writes a commit's files into an empty folder, with any submodules that are checked out."""
    try:
        links = list(_write_files(repository, commit, folder))
        # Links come last, so that nothing is written through one.
        for path, target in links:
            if os.path.realpath(os.path.dirname(path)) == os.path.dirname(path):
                os.symlink(target, path)
    except OSError as error:
        raise InputError(commit[:12], f"cannot be read into {folder}: {error.strerror}") from None


def _write_files(repository: str, commit: str, folder: str) -> Iterator[tuple[str, str]]:
    """Writes the regular files, and yields the links still to be made, with their targets."""
    os.makedirs(os.path.join(folder, ".git"))  # Marks how far a skill may reach.
    listing = git.output_of(repository, "ls-tree", "-r", "-l", "-z", commit, required=True) or ""
    with git.start(repository, ["cat-file", "--batch"]) as objects:
        requests, replies = cast(IO[bytes], objects.stdin), cast(IO[bytes], objects.stdout)

        def content(name: str) -> bytes:
            requests.write(f"{name}\n".encode())
            requests.flush()
            header = replies.readline().split()
            if len(header) != 3:
                raise InputError(commit[:12], f"git does not have its object {name}; fetch it")
            return replies.read(int(header[2]) + 1)[:-1]

        for entry in filter(None, listing.split("\0")):
            fields, _, name = entry.partition("\t")
            mode, _, object_name, size = fields.split()
            if not {"", os.pardir, ".git"}.isdisjoint(name.replace(os.sep, "/").split("/")):
                continue  # Git would not check such a path out either.
            path = os.path.join(folder, name)
            os.makedirs(os.path.dirname(path), exist_ok=True)
            if mode == git.SUBMODULE:
                yield from _write_submodule(os.path.join(repository, name), object_name, path)
            elif mode == _LINK:
                yield path, os.fsdecode(content(object_name))
            else:
                limit = MAX_ARCHIVE_BYTES if layout.is_archive(name) else MAX_FILE_BYTES
                with open(path, "wb") as file:
                    if size.isdigit() and int(size) > limit:
                        file.truncate(limit + 1)  # It would be refused for its size alone.
                    else:
                        file.write(content(object_name))


def _write_submodule(repository: str, commit: str, folder: str) -> Iterator[tuple[str, str]]:
    if not git.is_checked_out(repository):
        return
    if not git.has_commit(repository, commit):
        lacks = f"this submodule lacks its earlier commit {commit[:12]}; fetch it (fetch-depth: 0)"
        raise InputError(layout.relative_to(repository), lacks)
    yield from _write_files(repository, commit, folder)
