"""Asking git what has changed. Only `--since` and `--changed` start it."""

import os
import subprocess

from ..errors import InputError

_DIFF = ("diff", "--name-only", "-z", "--no-renames", "--no-ext-diff")


def changed_since(ref: str, repository: str) -> list[str]:
    """What differs from where this branch left `ref`: committed, uncommitted or untracked."""
    if not ref or ref.startswith("-"):
        raise InputError("--since", f"`{ref}` is not a branch, tag or commit")
    if _git(repository, "rev-parse", "--verify", "--quiet", f"{ref}^{{commit}}") is None:
        # Its own complaint says so if git cannot use the repository at all.
        _git(repository, "rev-parse", "--git-dir", required=True)
        raise InputError("--since", f"git does not know `{ref}`; in CI, fetch it (fetch-depth: 0)")
    base = _git(repository, "merge-base", ref, "HEAD")
    if base is None:
        raise InputError("--since", f"`{ref}` shares no history with HEAD; use fetch-depth: 0")
    changed = _git(repository, *_DIFF, base.strip(), "--", required=True)
    new = _git(repository, "ls-files", "-z", "--others", "--exclude-standard", required=True)
    return _paths(repository, f"{changed}{new}")


def staged_deletions(repository: str) -> list[str]:
    """pre-commit passes only the files that still exist."""
    return _paths(repository, _git(repository, *_DIFF, "--cached", "--diff-filter=D") or "")


def _paths(repository: str, listing: str) -> list[str]:
    return [os.path.join(repository, name) for name in listing.split("\0") if name]


def _git(repository: str, *arguments: str, required: bool = False) -> str | None:
    command = ["git", "-c", "core.fsmonitor=false", "--no-optional-locks", *arguments]
    try:
        run = subprocess.run(command, cwd=repository, stdin=subprocess.DEVNULL, capture_output=True)
    except OSError as error:
        raise InputError("git", f"cannot be started: {error.strerror}") from None
    if run.returncode and required:
        raise InputError("git", os.fsdecode(run.stderr).strip().partition("\n")[0])
    return None if run.returncode else os.fsdecode(run.stdout)
