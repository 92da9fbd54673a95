"""Asking git what has changed. Only `diff`, `--since` and `--changed` start it."""

import os
import subprocess
from collections.abc import Iterator, Sequence

from ..errors import InputError
from . import layout

SUBMODULE = "160000"

_DIFF = ("diff", "--raw", "-z", "--no-abbrev", "--no-renames", "--ignore-submodules=none")
_GIT = ("git", "-c", "core.fsmonitor=false", "--no-optional-locks")


def repository_of(target: str, asker: str) -> str:
    """The repository whose refs are meant. `asker` is the command or option that errors name."""
    top = layout.repository_root(layout.boundary_of(target if os.path.exists(target) else "."))
    if top is None:
        raise InputError(target, f"is not in a git repository, which {asker} needs")
    # For a submodule, they are those of the repository that we are working in.
    while not layout.is_within(os.getcwd(), top):
        above = (output_of(top, "rev-parse", "--show-superproject-working-tree") or "").rstrip("\n")
        if not above:
            break
        top = os.path.realpath(above)
    return top


def merge_base(ref: str, repository: str, asker: str) -> str:
    """The commit at which this branch left `ref`."""
    if not ref or ref.startswith("-"):
        raise InputError(asker, f"`{ref}` is not a branch, tag or commit")
    if not has_commit(repository, ref):
        # Its own complaint says so if git cannot use the repository at all.
        output_of(repository, "rev-parse", "--git-dir", required=True)
        if ".." in ref and not os.path.exists(ref):
            raise InputError(asker, f"`{ref}` is a range; give only the ref that the branch left")
        if not has_commit(repository, "HEAD"):
            raise InputError(asker, "this branch has no commit yet, so there is no earlier side")
        raise InputError(asker, f"git does not know `{ref}`; in CI, fetch it (fetch-depth: 0)")
    base = output_of(repository, "merge-base", ref, "HEAD")
    if base is None:
        raise InputError(asker, f"`{ref}` shares no history with HEAD; use fetch-depth: 0")
    return base.strip()


def has_commit(repository: str, ref: str) -> bool:
    return (
        output_of(repository, "rev-parse", "--verify", "--quiet", f"{ref}^{{commit}}") is not None
    )


def is_checked_out(submodule: str) -> bool:
    return os.path.lexists(os.path.join(submodule, ".git"))


def changed_since(commit: str, repository: str) -> list[str]:
    """The files that differ from the commit: committed, uncommitted or untracked."""
    changed = output_of(repository, *_DIFF, commit, "--", required=True)
    new = output_of(repository, "ls-files", "-z", "--others", "--exclude-standard", required=True)
    untracked = [os.path.join(repository, name) for name in (new or "").split("\0") if name]
    return [*_files(repository, changed or ""), *untracked]


def deletions(repository: str) -> list[str]:
    """The files that this commit or push deletes. pre-commit passes only those that exist."""
    start, end = (os.environ.get(f"PRE_COMMIT_{name}_REF") for name in ("FROM", "TO"))
    if start:
        # A forced push may share no history with what it replaces.
        base = output_of(repository, "merge-base", "--end-of-options", start, end or "HEAD")
        span = ["--end-of-options", (base or start).strip(), end or "HEAD", "--"]
        listing = output_of(repository, *_DIFF, *span, required=True)
    else:
        listing = output_of(repository, *_DIFF, "--cached")
    return [file for file in _files(repository, listing or "") if not os.path.lexists(file)]


def _files(repository: str, listing: str) -> Iterator[str]:
    """The paths in a raw diff. A submodule gives those in it, or its own if git cannot say."""
    fields = listing.split("\0")
    for status, name in zip(fields[::2], fields[1::2], strict=False):
        old_mode, _, old_commit, *_ = status.lstrip(":").split()
        path = os.path.join(repository, name)
        if old_mode == SUBMODULE and is_checked_out(path) and has_commit(path, old_commit):
            yield from changed_since(old_commit, path)
        else:
            yield path


def output_of(repository: str, *arguments: str, required: bool = False) -> str | None:
    """What a git command prints, or None if it fails."""
    with start(repository, arguments) as process:
        out, err = process.communicate()
    if process.returncode and required:
        raise InputError("git", os.fsdecode(err).strip().partition("\n")[0])
    return None if process.returncode else os.fsdecode(out)


def start(repository: str, arguments: Sequence[str]) -> "subprocess.Popen[bytes]":
    # In a hook these name the outer repository, and would hide a submodule's own.
    unset = {"GIT_DIR", "GIT_WORK_TREE", *([] if "--cached" in arguments else ["GIT_INDEX_FILE"])}
    env = {name: value for name, value in os.environ.items() if name not in unset}
    pipe = subprocess.PIPE
    try:
        return subprocess.Popen(
            [*_GIT, *arguments], cwd=repository, env=env, stdin=pipe, stdout=pipe, stderr=pipe
        )
    except OSError as error:
        raise InputError("git", f"cannot be started: {error.strerror}") from None
