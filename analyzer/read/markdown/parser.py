"""markdown-it's block pass, made to read skills as their authors meant them."""

import re
from functools import cache

from markdown_it import MarkdownIt
from markdown_it.rules_block import StateBlock, fence
from markdown_it.token import Token

from ...load import limits
from .fences import mend_fences

_LONE_TAG = re.compile(r"<(/?)([A-Za-z][\w-]*)(\s[^<>]*)?>\s*$")
_INTERRUPTS = ["paragraph", "reference", "blockquote", "list"]


def parse_blocks(text: str) -> list[Token]:
    """The block tokens of a text. The inline pass is skipped: it loses positions, and is slow."""
    text, early_ends = mend_fences(text)
    parser = _parser()
    tokens: list[Token] = []
    parser.block.parse(text, parser, {"early_ends": early_ends}, tokens)
    return tokens


@cache
def _parser() -> MarkdownIt:
    parser = MarkdownIt("commonmark", {"maxNesting": 2 * limits.MAX_NESTING + 4})
    parser.enable("table").disable("reference")
    parser.block.ruler.at("fence", _fence, {"alt": _INTERRUPTS})
    parser.block.ruler.at("html_block", _tag_or_comment, {"alt": _INTERRUPTS[:3]})
    return parser


def _fence(state: StateBlock, start: int, end: int, silent: bool) -> bool:
    return fence(state, start, min(end, state.env["early_ends"].get(start, end)), silent)


def _tag_or_comment(state: StateBlock, start: int, end: int, silent: bool) -> bool:
    """Unlike an HTML block, a tag on its own line leaves the Markdown inside it readable."""
    first = state.bMarks[start] + state.tShift[start]
    if not state.src.startswith("<", first):
        return False
    line = state.src[first : state.eMarks[start]]
    tag = _LONE_TAG.match(line)
    last = start
    if not tag:
        if not line.startswith("<!--") or state.env.get("unclosed_comment"):
            return False
        close = state.src.find("-->", first, state.eMarks[end - 1])
        if close < 0:
            state.env["unclosed_comment"] = True
            return False
        while state.eMarks[last] < close:
            last += 1
        if last == start and not line.rstrip().endswith("-->"):
            return False
    if not silent:
        token = state.push("tag" if tag else "comment", "", 0)
        token.map = [start, last + 1]
        if tag:
            token.markup, token.content, token.info = tag[1], tag[2], tag[3] or ""
        state.line = last + 1
    return True
