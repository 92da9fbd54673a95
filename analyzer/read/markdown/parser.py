"""markdown-it's block pass, with rules that read skills as their authors meant them.

Each rule takes the first line, the line to stop before, and whether only to look. It returns
whether it matched.
"""

import re
from bisect import bisect_left
from dataclasses import dataclass, field
from functools import cache

from markdown_it import MarkdownIt
from markdown_it.rules_block import StateBlock, fence, hr, lheading, table
from markdown_it.token import Token

from ...load import limits
from .fences import mend_fences
from .indented import admonition, indented_text

_LONE_TAG = re.compile(r"<(/?)([A-Za-z][\w-]*)(\s[^<>]*)?>\s*$")
_UNDERLINE = re.compile(r"\n(?<!\n\n)[ \t>]*+(?:-++|=++)[ \t]*+$", re.M)
_LONGEST_RULE = 1000
_DEEPEST_LEVEL = 2 * limits.MAX_NESTING  # a list and its item are a level each


class NestedTooDeep(Exception):
    def __init__(self, line: int) -> None:
        self.line = line


@dataclass(slots=True)
class _Notes:
    """What the rules share while one text is parsed."""

    early_ends: dict[int, int]
    """For the first line of each unclosed fence, the line at which to end it."""
    comment_ends: list[int]
    lazy_lines_left: int
    """How many more times a quote may try to take in a line that has no `>`."""
    has_underline: bool
    text_starts: dict[int, int] = field(default_factory=dict)


def parse_blocks(text: str) -> tuple[list[Token], dict[int, int]]:
    """The block tokens, and for each line that starts a block, the offset after its markers."""
    text, early_ends = mend_fences(text)
    comment_ends = [*(found.start() for found in re.finditer("-->", text)), len(text)]
    lazy_lines = 1000 + 4 * text.count("\n")
    notes = _Notes(early_ends, comment_ends, lazy_lines, bool(_UNDERLINE.search(text)))
    return _parser().parse(text, {"notes": notes}), notes.text_starts


@cache
def _parser() -> MarkdownIt:
    # markdown-it drops what is past `maxNesting` without a word, so `_note_start` refuses it first.
    parser = MarkdownIt("commonmark", {"maxNesting": _DEEPEST_LEVEL + 10}).enable("table")
    # The inline pass is slow and loses positions; `inline.py` stands in for it.
    parser.disable(["normalize", "inline", "text_join", "reference", "html_block"])
    rules = parser.block.ruler
    ends_text = ["paragraph", "blockquote"]
    rules.at("table", _table, {"alt": ["paragraph"]})
    rules.at("fence", _fence, {"alt": [*ends_text, "list"]})
    rules.at("hr", _hr, {"alt": [*ends_text, "list"]})
    rules.at("lheading", _lheading)
    rules.before("table", "note_start", _note_start)
    rules.before("code", "indented_text", indented_text)
    rules.before("lheading", "tag_or_comment", _tag_or_comment, {"alt": ends_text})
    rules.before("lheading", "admonition", admonition, {"alt": ends_text})
    rules.before("lheading", "lazy_limit", _lazy_limit, {"alt": ["blockquote"]})
    return parser


def _notes(state: StateBlock) -> _Notes:
    notes: _Notes = state.env["notes"]
    return notes


def _note_start(state: StateBlock, line: int, end: int, silent: bool) -> bool:
    """Notes the offset at which each block starts, which tokens lack. It never matches."""
    if state.level > _DEEPEST_LEVEL:
        raise NestedTooDeep(line)
    _notes(state).text_starts[line] = state.bMarks[line] + state.tShift[line]
    return False


def _lazy_limit(state: StateBlock, line: int, end: int, silent: bool) -> bool:
    # A quote looks ahead over every line that might continue it, and so does the next quote:
    # without a bound, quotes that alternate with text would take quadratic time.
    if not silent or state.parentType != "blockquote":
        return False
    notes = _notes(state)
    notes.lazy_lines_left -= 1
    return notes.lazy_lines_left < 0


def _hr(state: StateBlock, line: int, end: int, silent: bool) -> bool:
    """The rule for `---`, with a quick test first: every bullet is tried as one, at every depth."""
    first, last = state.bMarks[line] + state.tShift[line], state.eMarks[line]
    if last - first > _LONGEST_RULE or state.src[first:last].lstrip("-*_ \t"):
        return False
    return hr(state, line, end, silent)


def _lheading(state: StateBlock, line: int, end: int, silent: bool) -> bool:
    """The rule for underlined headings. It is slow, so it runs only if the file has one."""
    return _notes(state).has_underline and lheading(state, line, end, silent)


def _fence(state: StateBlock, line: int, end: int, silent: bool) -> bool:
    if not state.src.startswith(("```", "~~~"), state.bMarks[line] + state.tShift[line]):
        return False
    return fence(state, line, min(end, _notes(state).early_ends.get(line, end)), silent)


def _table(state: StateBlock, start: int, end: int, silent: bool) -> bool:
    """Reads a table as one token. Rows are read whole, so they are not split into cells."""
    has_bar = state.src.find("|", state.bMarks[start], state.eMarks[start]) >= 0
    if not has_bar or not table(state, start, end, True):
        return False
    if silent:
        return True
    outer, state.parentType = state.parentType, "table"
    ends_table = state.md.block.ruler.getRules("blockquote")
    line = start + 2
    while (
        line < end
        and 0 <= state.sCount[line] - state.blkIndent < 4
        and state.src[state.bMarks[line] : state.eMarks[line]].strip()
        and not any(rule(state, line, end, True) for rule in ends_table)
    ):
        line += 1
    state.push("table", "", 0).map = [start, line]
    state.line, state.parentType = line, outer
    return True


def _tag_or_comment(state: StateBlock, start: int, end: int, silent: bool) -> bool:
    """Reads a comment, or a tag on its own line. The Markdown inside a tag stays readable."""
    first = state.bMarks[start] + state.tShift[start]
    if not state.src.startswith("<", first):
        return False
    line = state.src[first : state.eMarks[start]]
    tag = _LONE_TAG.match(line)
    last = start
    if not tag:
        if not line.startswith("<!--"):
            return False
        comment_ends = _notes(state).comment_ends
        close = comment_ends[bisect_left(comment_ends, first)]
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
