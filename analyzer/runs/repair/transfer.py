"""Carries the change that made a command work over to the skill's own spelling of it.

The skill has `<number>` where the run had `132`, so the run's command cannot be pasted in. Only
the tokens that changed between the two tries move, and only where the skill has the same ones.
"""

import re
from collections.abc import Iterator
from difflib import SequenceMatcher

from ...fixes.draft import replacing
from ...load.source import Span
from ...model import Edit
from ...read.code.shell.parser import parse_shell
from ...read.document import Document

_TOKEN = r"<[\w -]{1,60}>|-{0,2}\w[\w-]*|&&|\|\||[^\s\\]|\\(?!\n)"
_MOST_TOKENS = 600
_LEAST_SHARED = 0.6


class _Tokens:
    def __init__(self, text: str) -> None:
        self.text = text
        found = list(re.finditer(_TOKEN, text[: _MOST_TOKENS * 20]))
        self.words = [match[0] for match in found]
        self.starts = [match.start() for match in found]
        self.ends = [match.end() for match in found]


def transfer(document: Document, line: int, failed: str, worked: str) -> list[Edit]:
    """The edits to the command on a line. None at all, if any part of the change does not fit."""
    before, after = _Tokens(failed), _Tokens(worked)
    options = (_edits(at, before, after) for at in _commands_on(document, line))
    return next(filter(None, options), [])


def _commands_on(document: Document, line: int) -> Iterator[Span]:
    for snippet in document.snippets:
        if snippet.language == "shell" and snippet.at.line <= line <= snippet.at.end_line:
            statements = sorted({call.place.statement for call in parse_shell(snippet.text).calls})
            spans = (snippet.at.part(start, end) for start, end in statements)
            yield from (at for at in spans if at.line <= line <= at.end_line)


def _edits(at: Span, failed: _Tokens, worked: _Tokens) -> list[Edit]:
    own = _Tokens(at.text)
    if max(len(tokens.words) for tokens in (own, failed, worked)) > _MOST_TOKENS:
        return []
    blocks = SequenceMatcher(None, failed.words, own.words, autojunk=False).get_matching_blocks()
    place = {first + n: second + n for first, second, size in blocks for n in range(size)}
    if not place or len(place) < len(own.words) * _LEAST_SHARED:
        return []
    # What the agent put in place of the skill's blanks belongs to that run alone.
    values = {word for n, word in enumerate(failed.words) if n not in place and len(word) > 1}
    values -= {*own.words, "&&", "||"}
    edits = []
    changes = SequenceMatcher(None, failed.words, worked.words, autojunk=False).get_opcodes()
    for kind, start, end, new_start, new_end in changes:
        if kind == "equal":
            continue
        stretch = _stretch(place, start, end, len(own.words), len(failed.words))
        if stretch is None or not values.isdisjoint(worked.words[new_start:new_end]):
            return []
        edits.append(_edit(at, own, stretch, worked, (new_start, new_end)))
    return [] if any("\n" in edit.new or "`" in edit.new for edit in edits) else edits


def _stretch(
    place: dict[int, int], start: int, end: int, own_size: int, failed_size: int
) -> tuple[int, int] | None:
    """The skill's tokens that stand for the failed command's from `start` up to `end`."""
    if start < end:
        found = [place.get(n) for n in range(start, end)]
        first = found[0]
        is_run = first is not None and found == list(range(first, first + len(found)))
        return (first, first + len(found)) if is_run and first is not None else None
    if start in place:
        return place[start], place[start]
    if start - 1 in place:
        return place[start - 1] + 1, place[start - 1] + 1
    return (own_size, own_size) if start == failed_size else None


def _edit(
    at: Span, own: _Tokens, old: tuple[int, int], worked: _Tokens, new: tuple[int, int]
) -> Edit:
    """The edit for one change. It keeps the skill's spacing, except around what is new."""
    if new[0] == new[1]:
        start = own.ends[old[0] - 1] if old[0] else 0
        end = own.ends[old[1] - 1] if old[0] or old[1] == len(own.words) else own.starts[old[1]]
        return replacing(at.part(start, end), "")
    first, last = worked.starts[new[0]], worked.ends[new[1] - 1]
    text = worked.text[first:last]
    space_before = " " * worked.text[first - 1 : first].isspace()
    space_after = " " * worked.text[last : last + 1].isspace()
    if old[0] < old[1]:
        start, end = own.starts[old[0]], own.ends[old[1] - 1]
        lead = space_before if start and not own.text[start - 1].isspace() else ""
        trail = space_after if own.text[end : end + 1].strip() else ""
        return replacing(at.part(start, end), lead + text + trail)
    joins_next = not space_after and new[1] < len(worked.words) and old[0] < len(own.words)
    if old[0] == 0 or (joins_next and own.ends[old[0] - 1] < own.starts[old[0]]):
        start = own.starts[old[0]]
        return replacing(at.part(start, start), text + space_after)
    start = own.ends[old[0] - 1]
    trail = space_after if own.text[start : start + 1].strip() else ""
    return replacing(at.part(start, start), space_before + text + trail)
