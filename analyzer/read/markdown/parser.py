"""markdown-it's block pass, made quicker, and made to read skills as their authors meant them.

Its own rules read lists, quotes, code and the head of a table. It would try every rule
on every line; here a line's first character picks the one or two that can match.
"""

import re
from bisect import bisect_left
from collections.abc import Callable
from functools import cache
from typing import Any, cast

from markdown_it import MarkdownIt
from markdown_it.parser_block import ParserBlock
from markdown_it.rules_block import blockquote, code, fence, hr, list_block, table

from ...load import limits
from .fences import mend_fences
from .state import State, Token

_Rule = Callable[[State, int, int, bool], bool]
"""Takes the first line, the line to stop before, and whether only to look. True if it matches."""

_LONE_TAG = re.compile(r"<(/?)([A-Za-z][\w-]*)(\s[^<>]*)?>\s*$")
_HASHES = re.compile(r"(#{1,6})(?:[ \t]+|$)")
_UNDERLINE = re.compile(r"(?:-+|=+)[ \t]*$")
_LONGEST_RULE = 1000


class NestedTooDeep(Exception):
    def __init__(self, line: int) -> None:
        self.line = line


def parse_blocks(text: str) -> list[Token]:
    """The block tokens of a text. The inline pass is skipped: it loses positions, and is slow."""
    text, early_ends = mend_fences(text)
    state = State(text, _parser(), early_ends)
    state.md.block.tokenize(state, 0, state.lineMax)
    return state.tokens


@cache
def _parser() -> MarkdownIt:
    parser = MarkdownIt("commonmark")
    parser.block = _Driver()
    parser.options = cast(Any, dict(parser.options))  # read for every list item; a dict is quicker
    # markdown-it's lists and quotes ask these chains whether a line ends them.
    ends: dict[str, Any] = {"list": _hr, "blockquote": _ends_quote}
    parser.block.ruler.enableOnly(["code"])
    for chain, rule in ends.items():
        parser.block.ruler.push(f"ends_{chain}", rule, {"alt": [chain]})
    return parser


class _Driver(ParserBlock):
    def tokenize(self, state: Any, line: int, end: int) -> None:
        """Reads blocks until one is indented too little. Lists and quotes call it for theirs."""
        if state.depth > limits.MAX_NESTING:
            raise NestedTooDeep(line)
        state.depth += 1
        while line < end:
            first = state.bMarks[line] + state.tShift[line]
            if first >= state.eMarks[line]:
                state.line = line = line + 1
                continue
            indent = state.sCount[line] - state.blkIndent
            if indent < 0:
                state.line = line
                break
            if indent >= 4:
                code(state, line, end, False)
            elif _starts_table(state, line, end):
                _table(state, line, end)
            else:
                for rule in _RULES.get(state.src[first], ()):
                    if rule(state, line, end, False):
                        break
                else:
                    _paragraph(state, line, end)
            line = state.line
        state.depth -= 1


def _starts_block(state: State, line: int, end: int) -> bool:
    first = state.bMarks[line] + state.tShift[line]
    for rule in _RULES.get(state.src[first : first + 1], ()):  # noqa: SIM110
        if rule(state, line, end, True):
            return True
    return False


def _hr(state: State, line: int, end: int, silent: bool) -> bool:
    """Every bullet is tried as a rule across the page, at every depth, so it must fail quickly."""
    first, last = state.bMarks[line] + state.tShift[line], state.eMarks[line]
    if last - first > _LONGEST_RULE or state.src[first:last].lstrip("-*_ \t"):
        return False
    return hr(state, line, end, silent)


def _ends_quote(state: State, line: int, end: int, silent: bool) -> bool:
    # A quote looks ahead over every line that might continue it, and so does the next quote:
    # without a bound, quotes that alternate with text would take quadratic time.
    state.lazy_lines_left -= 1
    return state.lazy_lines_left < 0 or _starts_block(state, line, end)


def _paragraph(state: State, start: int, end: int) -> None:
    """A paragraph, or a heading if it turns out to be underlined."""
    outer, state.parentType = state.parentType, "paragraph"
    line, underline = start + 1, ""
    while line < end:
        first, last = state.bMarks[line] + state.tShift[line], state.eMarks[line]
        if first >= last:
            break
        indent = state.sCount[line] - state.blkIndent
        if indent < 4 and state.sCount[line] >= 0:  # a quote marks its lazy lines with -1
            if indent >= 0 and _UNDERLINE.match(state.src, first, last):
                underline = state.src[first]
                break
            if _starts_block(state, line, end) or _starts_table(state, line, end):
                break
        line += 1
    token = state.push("heading" if underline else "paragraph", "", 0)
    token.map = [start, line]
    token.start = state.bMarks[start] + state.tShift[start]
    if underline:
        token.markup = "#" if underline == "=" else "##"
        token.content = state.src[token.start : state.eMarks[line - 1]]
        line += 1
    state.line, state.parentType = line, outer


def _heading(state: State, line: int, end: int, silent: bool) -> bool:
    """One token in place of markdown-it's three, as for a paragraph."""
    last = state.eMarks[line]
    opening = _HASHES.match(state.src, state.bMarks[line] + state.tShift[line], last)
    if not opening or state.is_code_block(line):
        return False
    if not silent:
        token = state.push("heading", "", 0)
        token.map, token.start, token.markup = [line, line + 1], opening.end(), opening[1]
        title = state.src[token.start : last].rstrip()
        unclosed = title.rstrip("#")
        token.content = title if unclosed[-1:].strip() else unclosed
        state.line = line + 1
    return True


def _starts_table(state: State, line: int, end: int) -> bool:
    below = state.bMarks[line + 1] + state.tShift[line + 1]
    return (
        state.src[below : below + 1] in "|-:"
        and state.src.find("|", state.bMarks[line], state.eMarks[line]) >= 0
        and table(state, line, end, True)
    )


def _table(state: State, start: int, end: int) -> None:
    """One token for the whole table. Rows are read whole, so they are not split into cells."""
    outer, state.parentType = state.parentType, "table"
    line = start + 2
    while (
        line < end
        and 0 <= state.sCount[line] - state.blkIndent < 4
        and state.src[state.bMarks[line] : state.eMarks[line]].strip()
        and not _starts_block(state, line, end)
    ):
        line += 1
    state.push("table", "", 0).map = [start, line]
    state.line, state.parentType = line, outer


def _fence(state: State, start: int, end: int, silent: bool) -> bool:
    return fence(state, start, min(end, state.early_ends.get(start, end)), silent)


def _tag_or_comment(state: State, start: int, end: int, silent: bool) -> bool:
    """Unlike an HTML block, a tag on its own line leaves the Markdown inside it readable."""
    first = state.bMarks[start] + state.tShift[start]
    line = state.src[first : state.eMarks[start]]
    tag = _LONE_TAG.match(line)
    last = start
    if not tag:
        if not line.startswith("<!--"):
            return False
        close = state.comment_ends[bisect_left(state.comment_ends, first)]
        if close >= state.eMarks[end - 1]:
            return False
        last = bisect_left(state.eMarks, close, start)
        if last == start and not line.rstrip().endswith("-->"):
            return False
    if not silent:
        token = state.push("tag" if tag else "comment", "", 0)
        token.map = [start, last + 1]
        if tag:
            token.markup, token.content, token.info = tag[1], tag[2], tag[3] or ""
        state.line = last + 1
    return True


_RULES: dict[str, tuple[_Rule, ...]] = {
    "`": (_fence,),
    "~": (_fence,),
    ">": (blockquote,),
    "#": (_heading,),
    "<": (_tag_or_comment,),
    "_": (_hr,),
    "-": (_hr, list_block),
    "*": (_hr, list_block),
    **dict.fromkeys("+0123456789", (list_block,)),
}
