"""Turns markdown-it's tokens into sections and blocks that know their place in the source."""

import re
from functools import cached_property

from markdown_it.token import Token

from ...errors import InputError
from ...load import limits
from ...load.source import Source, Span
from ..document import Block, BlockKind, Document, Section
from .parser import parse_blocks

_TAG_LEVEL, _LEAD_IN_LEVEL = 0, 7
_QUOTE_MARKS = re.compile(r"^[ \t]*>[ \t>]*", re.M)
_COMMENT = re.compile(r"(?<!`)<!--(?:(?!<!--).){0,2000}?-->")
_BOLD_STEP = re.compile(r"\*\*((?:step|phase|stage|part) \w{1,4}\b[^*]{0,100})\*\*", re.I)
_TAG_NAME = re.compile(r"""\b(?:name|title|goal)=["']([^"']+)""")
_LAYOUT_TAGS = {"details", "summary", "div", "p", "br", "hr", "img", "table", "tr", "td", "a"}


def read_blocks(source: Source, body_line: int) -> Document:
    builder = _Builder(source, body_line)
    start = source.line_starts[body_line - 1] if body_line <= len(source.line_starts) else None
    if start is not None:
        builder.read(parse_blocks(source.plain[start:]))
    return builder.document


def _spaces(match: re.Match[str]) -> str:
    return " " * len(match[0])


def introduces(block: Block) -> bool:
    """Whether a paragraph announces what follows it: it ends in a colon, or is a bold label."""
    text = block.text
    if text.rstrip("*_ ").endswith(":"):
        return True
    return text.startswith("**") and text.find("**", 2) == len(text) - 2 and text[-3] != "."


class _Builder:
    def __init__(self, source: Source, body_line: int) -> None:
        self.source = source
        self.starts = [*source.line_starts[body_line - 1 :], len(source.text) + 1]
        top = min(self.starts[0], len(source.text))
        self.section = Section("", -1, Span(source, top, top), None)
        self.document = Document(source, [self.section], [])
        self.tags: list[tuple[str, Section]] = []
        self.lists: list[Block | None] = []  # for each open list, the parent of its items
        self.items: list[Block | None] = []  # for each open item, its first block
        self.lead_in: Block | None = None
        self.table_head: Block | None = None
        self.marker = ""
        self.quotes = 0

    def read(self, tokens: list[Token]) -> None:
        for index, token in enumerate(tokens):
            kind = token.type
            if kind == "paragraph_open":
                self._paragraph(tokens[index + 1])
            elif kind == "list_item_open":
                self.marker = token.info + token.markup
                self.items.append(None)
                self.lead_in = None
                self._check_depth(token)
            elif kind == "list_item_close":
                self.items.pop()
                self.lead_in, self.marker = None, ""
            elif kind == "heading_open":
                self._heading(token, tokens[index + 1])
            elif kind in ("bullet_list_open", "ordered_list_open"):
                self.lists.append(self.lead_in or self._enclosing())
            elif kind in ("bullet_list_close", "ordered_list_close"):
                self.lists.pop()
            elif kind in ("fence", "code_block"):
                self._code(token)
            elif kind == "tr_open":
                row = self._add("row", self._lines(token), self.table_head)
                self.table_head = self.table_head or row
            elif kind == "table_close":
                self.table_head = None
            elif kind in ("blockquote_open", "blockquote_close"):
                self.quotes += token.nesting
                self._check_depth(token)
            elif kind == "tag":
                self._tag(token)
            elif kind == "comment":
                lead_in = self.lead_in
                self._add("comment", self._lines(token))
                self.lead_in = lead_in

    def _check_depth(self, token: Token) -> None:
        if len(self.items) + self.quotes + len(self.tags) > limits.MAX_NESTING:
            raise InputError(
                self.source.path,
                f"line {self._lines(token).line} is nested deeper than "
                f"the limit of {limits.MAX_NESTING} levels",
            )

    def _lines(self, token: Token) -> Span:
        first, last = token.map or (0, 1)
        start = self.starts[first]
        text = self.source.plain[start : self.starts[last] - 1]
        indent = len(text) - len(text.lstrip(" \t>"))
        return Span(self.source, start + indent, start + max(len(text.rstrip()), indent))

    def _inline(self, inline: Token) -> Span:
        lines = self._lines(inline)
        opening = inline.content[:24].partition("\n")[0].strip()
        # Search from the right of the list markers, which the content itself may repeat.
        width = len(inline.content.partition("\n")[0].rstrip())
        line_end = self.starts[(inline.map or [0])[0] + 1] - 1
        line = self.source.plain[lines.start : line_end].rstrip()
        offset = len(line) - width if line.startswith(opening, len(line) - width) else -1
        if offset < 0:
            offset = max(line.find(opening), 0)
        return Span(self.source, lines.start + offset, lines.end)

    def _enclosing(self) -> Block | None:
        return (self.items[-1] or self.lists[-1]) if self.items else None

    def _add(self, kind: BlockKind, at: Span, parent: Block | None = None) -> Block:
        text = at.text
        if self.quotes:
            text = _QUOTE_MARKS.sub(_spaces, text)
        if kind not in ("code", "comment"):
            text = text.replace("\n", " ")
            if "<!--" in text:
                text = _COMMENT.sub(_spaces, text)
        introduced = kind != "paragraph" or self.quotes or text[:1] in '"`' or text[:2] == '*"'
        parent = parent or (self.lead_in if introduced else None) or self._enclosing()
        blocks = self.document.blocks
        block = Block(kind, at, text, self.section, len(blocks), parent, [], self.marker)
        block.quoted = self.quotes > 0
        blocks.append(block)
        self.section.blocks.append(block)
        if parent:
            parent.children.append(block)
        if self.items and self.items[-1] is None:
            self.items[-1] = block
        self.marker, self.lead_in = "", None
        return block

    def _paragraph(self, inline: Token) -> None:
        at = self._inline(inline)
        if not self.items and (step := _BOLD_STEP.match(inline.content)):
            self._open_section(" ".join(step[1].split()).rstrip(":."), _LEAD_IN_LEVEL, at)
        block = self._add("paragraph", at)
        if introduces(block):
            self.lead_in = block

    def _heading(self, opening: Token, inline: Token) -> None:
        at = self._inline(inline)
        self.lead_in = None
        if not self.items and not self.quotes:
            title = " ".join(inline.content.replace("**", "").split())
            self._open_section(title, int(opening.tag[1]), at)
        self._add("heading", at)

    def _code(self, token: Token) -> None:
        first, last = token.map or (0, 1)
        if token.type == "code_block" and self.tags:  # text indented to show the tags' nesting
            self._add("paragraph", self._lines(token))
            return
        if token.type == "fence":
            first += 1
            last = first + token.content.count("\n") + (token.content[-1:] not in ("", "\n"))
        size = len(self.source.text)
        start = min(self.starts[first], size)
        block = self._add("code", Span(self.source, start, max(start, self.starts[last] - 1)))
        block.language = "".join(token.info.lower().split()[:1])

    def _tag(self, token: Token) -> None:
        name = token.content.lower()
        if name in _LAYOUT_TAGS or token.info.endswith("/"):
            return
        self.lead_in = None
        if not token.markup:
            if f"</{token.content}>" in self.closing_tags:
                named = _TAG_NAME.search(token.info)
                title = named[1] if named else re.sub("[_-]", " ", name)
                self.tags.append((name, self.section))
                self._check_depth(token)
                self._open_section(title, _TAG_LEVEL, self._lines(token))
        elif self.tags and self.tags[-1][0] == name:
            outer = self.tags.pop()[1]
            # What follows the tag belongs to the outer section, but comes later in the run.
            self.section = Section(outer.title, outer.level, self._lines(token), outer.parent)
            self.document.sections.append(self.section)

    @cached_property
    def closing_tags(self) -> set[str]:
        return set(re.findall(r"</[\w-]+>", self.source.text))

    def _open_section(self, title: str, level: int, at: Span) -> None:
        parent = self.section
        while level != _TAG_LEVEL and parent.level >= level and parent.parent:
            parent = parent.parent
        self.section = Section(title, level, at, parent)
        self.document.sections.append(self.section)
