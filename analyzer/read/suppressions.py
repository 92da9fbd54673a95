"""Reads the comments that switch findings off: `<!-- asymmetry-ignore RULE: reason -->`."""

import re
from bisect import bisect_right
from collections.abc import Iterator
from dataclasses import dataclass

from ..load.source import Span
from .document import Block, Document

_OPENING = r"<!--\s{0,40}asymmetry(?:-|: ?| )(?=ignore|disable|allow|skip|off)"
_LONGEST = 2000


@dataclass(frozen=True, eq=False)
class Suppression:
    at: Span
    rules: list[str]
    """Empty if the comment is not understood."""
    reason: str
    covers: Span
    is_wide: bool
    """It covers a section or a file."""


def read_suppressions(document: Document) -> Iterator[Suppression]:
    source = document.source
    if "asymmetry" not in source.plain:
        return
    blocks = [block for block in document.blocks if block.kind != "comment"]
    starts = [block.at.start for block in blocks]
    for opening in re.finditer(_OPENING, source.plain):
        following = bisect_right(starts, opening.start())
        around = blocks[following - 1] if following else None
        if around and opening.start() >= around.at.end:
            around = None
        if around and _is_quoted_code(around, opening.start()):
            continue
        end = source.plain.find("-->", opening.end(), opening.end() + _LONGEST)
        at = Span(source, opening.start(), opening.end() if end < 0 else end + 3)
        head, _, reason = source.plain[opening.end() : max(end, 0)].partition(":")
        keyword, *rules = head.replace(",", " ").split() or [""]
        if not opening[0].endswith("-") or keyword not in ("ignore", "ignore-file"):
            rules = []
        if not around or _ends_on_own_line(around, at):
            around = blocks[following] if following < len(blocks) else None
        if keyword == "ignore-file":
            covers, is_wide = Span(source, 0, len(source.text) + 1), True
        elif around:
            covers, is_wide = _extent(around, document), around.kind == "heading"
        else:
            covers, is_wide = at, False
        yield Suppression(at, rules, " ".join(reason.split()), covers, is_wide)


def _is_quoted_code(block: Block, offset: int) -> bool:
    """Whether the offset is inside code, where a comment is only being shown."""
    before = block.at.source.plain[max(block.at.start, offset - _LONGEST) : offset]
    return block.kind == "code" or before.count("`") % 2 == 1


def _ends_on_own_line(block: Block, comment: Span) -> bool:
    """Whether a comment is alone on its block's last line, and so is meant for the next block."""
    source = comment.source
    column = comment.start - source.line_starts[comment.line - 1]
    alone = column < _LONGEST and not source.plain[comment.start - column : comment.start].strip()
    return alone and comment.end >= block.at.end


def _extent(block: Block, document: Document) -> Span:
    """A block with all that is nested in it or that it introduces; a heading with its section."""
    last = block
    if block.kind == "heading" and block.section.blocks[0] is block:
        inside = {block.section}
        for index in range(block.index + 1, len(document.blocks)):
            section = document.blocks[index].section
            if section not in inside and section.parent not in inside:
                break
            inside.add(section)
            last = document.blocks[index]
    while last.children:
        last = last.children[-1]
    return Span(block.at.source, block.at.start, max(last.at.end, block.at.end))
