"""Sorts edits, tests them for overlap, and applies them to a text."""

from collections import defaultdict
from collections.abc import Iterable
from itertools import pairwise

from ..errors import InputError
from ..model import Edit


def in_order(edits: Iterable[Edit]) -> list[Edit]:
    """One file's edits by position. Insertions at one place keep their order; twins count once."""
    unique = {(edit.start, edit.old, edit.new): edit for edit in edits}
    return sorted(unique.values(), key=lambda edit: (edit.start, len(edit.old)))


def by_file(edits: Iterable[Edit]) -> dict[str, list[Edit]]:
    files = defaultdict(list)
    for edit in edits:
        files[edit.path].append(edit)
    return {path: in_order(found) for path, found in files.items()}


def overlap(edits: Iterable[Edit]) -> bool:
    pairs = (pair for found in by_file(edits).values() for pair in pairwise(found))
    return any(first.start + len(first.old) > second.start for first, second in pairs)


def edited(text: str, edits: Iterable[Edit]) -> str:
    parts, done = [], 0
    for edit in in_order(edits):
        end = edit.start + len(edit.old)
        if edit.start < done or end > len(text) or text[edit.start : end] != edit.old:
            raise InputError(edit.path, "has changed since it was analysed")
        parts += [text[done : edit.start], edit.new]
        done = end
    return "".join([*parts, text[done:]])
