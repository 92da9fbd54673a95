"""Block rules for text that CommonMark would take for code: admonitions and indented prose."""

import re

from markdown_it.rules_block import StateBlock, code

from ...load import limits
from .lines import is_command, is_prose

_ADMONITION = re.compile(
    r"""(?: (?:!!!|\?\?\?\+?) \ ? (?P<kind>[A-Za-z-]+)(?:\ [a-z]+)*+(?=\ +"|\s*$)
          | :{3,}+ \ ? \{?\.?[A-Za-z-]*+\}?(?![\w:])
        ) [ \t]*+ ["\[]? (?P<title>.*)""",
    re.X,
)
_FENCES = ("```", "~~~")


def admonition(state: StateBlock, start: int, end: int, silent: bool) -> bool:
    """Reads `!!! warning` with its indented body, and the markers of `:::note`."""
    first = state.bMarks[start] + state.tShift[start]
    opening = _ADMONITION.match(state.src, first, state.eMarks[start])
    if not opening or silent:
        return bool(opening)
    token = state.push("admonition_open", "", 1)
    token.map, token.info = [start, start + 1], (opening["kind"] or "").lower()
    title = opening["title"].rstrip('"] \t')
    token.meta = {"title": (opening.start("title"), opening.start("title") + len(title))}
    state.line = line = start + 1
    indent = state.sCount[start] + 4
    while opening["kind"] and line < end and (state.isEmpty(line) or state.sCount[line] >= indent):
        line += 1
    _read_as_markdown(state, start + 1, line, indent)
    state.push("admonition_close", "", -1).map = [line - 1, line]
    return True


def indented_text(state: StateBlock, start: int, end: int, silent: bool) -> bool:
    """Reads the prose in an indented block as Markdown, and leaves the commands in it as code."""
    indent = state.sCount[start]
    if indent - state.blkIndent < 4 or state.level > limits.MAX_NESTING:
        return False
    is_text = _opens_text(_text_of(state, start))
    line, in_fence = start + 1, _text_of(state, start).startswith(_FENCES)
    while line < end:
        if text := _text_of(state, line):
            if state.sCount[line] < (indent if is_text else state.blkIndent + 4):
                break
            may_change = not in_fence and state.sCount[line] <= indent
            if may_change and _changes_kind(text, is_text, state.isEmpty(line - 1)):
                break
            in_fence ^= text.startswith(_FENCES)
        line += 1
    if not is_text:
        return code(state, start, line, False)
    state.push("indented_open", "", 1)
    _read_as_markdown(state, start, line, indent)
    state.push("indented_close", "", -1)
    return True


def _text_of(state: StateBlock, line: int) -> str:
    return state.src[state.bMarks[line] + state.tShift[line] : state.eMarks[line]]


def _opens_text(line: str) -> bool:
    return line.startswith(_FENCES) or is_prose(line)


def _changes_kind(line: str, after_text: bool, after_gap: bool) -> bool:
    if after_gap:
        return _opens_text(line) != after_text
    return after_text and is_command(line)


def _read_as_markdown(state: StateBlock, start: int, end: int, indent: int) -> None:
    outer = state.blkIndent, state.lineMax
    state.blkIndent, state.lineMax = indent, end
    state.md.block.tokenize(state, start, end)
    state.blkIndent, state.lineMax = outer
    state.line = end
