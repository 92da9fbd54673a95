"""Files that stand where a skill or its page should be, and hold something else."""

import re

from ..errors import InputError
from .source import Source

_LFS = "version https://git-lfs.github.com/spec/"
_LINK = r"[\w.-]*(?:/[\w.-]+)+\.\w+|[\w.-]+\.md"
_FENCE = r"\s*(?:`{3,}|~{3,})[\w ]*\n\s*---[ \t]*\n"


def refuse_stand_in(source: Source) -> None:
    """Raises InputError for a Git LFS pointer, or a link that was checked out as text."""
    text = source.text
    if text.startswith(_LFS):
        raise InputError(source.path, "is a Git LFS pointer; run `git lfs pull`")
    # Git writes a link's target with no line ending. A script may be one line that runs another.
    target = text.strip() if source.path.lower().endswith(".md") else text
    if len(target) < 500 and re.fullmatch(_LINK, target):
        raise InputError(source.path, f"is a link to `{target}` that was checked out as text")


def refuse_fenced(source: Source) -> None:
    """Raises InputError for a skill that was saved with a fence around it."""
    if re.match(_FENCE, source.text[:500]):
        raise InputError(source.path, "is wrapped in a code fence; delete its first and last lines")
