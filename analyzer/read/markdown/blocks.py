"""Turns markdown-it's tokens into sections and blocks that know their place in the source."""

import re
from functools import cached_property

from ...errors import InputError
from ...load import limits
from ...load.source import Source, Span
from ..document import Block, BlockKind, Document, Section
from .parser import NestedTooDeep, parse_blocks
from .state import Token

_TAG_LEVEL, _LEAD_IN_LEVEL = 0, 7
_LONGEST_TITLE = 300  # Each finding repeats its title.
_QUOTE_MARKS = re.compile(r"^[ \t]*>[ \t>]*", re.M)
_COMMENT = re.compile(r"(?<!`)<!--(?:(?!<!--).){0,2000}?-->")
_BOLD_STEP = re.compile(r"\*\*((?:step|phase|stage|part) \w{1,4}\b[^*]{0,100})\*\*", re.I)
_TAG_NAME = re.compile(r"""\b(?:name|title|goal)=["']([^"']+)""")
_TAG_CASE = re.compile(r"""\bif=["']([^"']+)""")
_LAYOUT_TAGS = {"details", "summary", "div", "p", "br", "hr", "img", "table", "tr", "td", "a"}


def read_blocks(source: Source, body_line: int) -> Document:
    builder = _Builder(source, body_line)
    start = source.line_starts[body_line - 1] if body_line <= len(source.line_starts) else None
    try:
        builder.read([] if start is None else parse_blocks(source.plain[start:]))
    except NestedTooDeep as error:
        cause = f"is nested deeper than the limit of {limits.MAX_NESTING} levels"
        raise InputError(source.path, f"line {body_line + error.line} {cause}") from None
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
        self.marker = ""
        self.quotes = 0

    def read(self, tokens: list[Token]) -> None:
        for token in tokens:
            kind = token.type
            if kind == "paragraph":
                self._paragraph(token)
            elif kind == "list_item_open":
                self.marker = token.info + token.markup
                self.items.append(None)
                self.lead_in = None
                self._check_depth(token)
            elif kind == "list_item_close":
                self.items.pop()
                self.lead_in, self.marker = None, ""
            elif kind == "heading":
                self._heading(token)
            elif kind in ("bullet_list_open", "ordered_list_open"):
                self.lists.append(self.lead_in or self._enclosing())
            elif kind in ("bullet_list_close", "ordered_list_close"):
                self.lists.pop()
            elif kind in ("fence", "code_block"):
                self._code(token)
            elif kind == "table":
                self._table(*token.map)
            elif kind == "blockquote_open":
                self.quotes += 1
                self._check_depth(token)
            elif kind == "blockquote_close":
                self.quotes -= 1
            elif kind == "tag":
                self._tag(token)
            elif kind == "comment":
                lead_in = self.lead_in
                self._add("comment", self._lines(*token.map))
                self.lead_in = lead_in

    def _check_depth(self, token: Token) -> None:
        if len(self.items) + self.quotes + len(self.tags) > limits.MAX_NESTING:
            raise NestedTooDeep(token.map[0])

    def _lines(self, first: int, last: int) -> Span:
        start = self.starts[first]
        text = self.source.plain[start : self.starts[last] - 1]
        indent = len(text) - len(text.lstrip(" \t>"))
        return Span(self.source, start + indent, start + max(len(text.rstrip()), indent))

    def _inline(self, token: Token) -> Span:
        """The text of a paragraph or heading, without the markers before it."""
        start = self.starts[0] + token.start
        text = self.source.plain[start : self.starts[token.map[1]] - 1].rstrip()
        return Span(self.source, start + len(text) - len(text.lstrip()), start + len(text))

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

    def _paragraph(self, token: Token) -> None:
        at = self._inline(token)
        if not self.items and (step := _BOLD_STEP.match(self.source.plain, at.start, at.end)):
            self._open_section(" ".join(step[1].split()).rstrip(":."), _LEAD_IN_LEVEL, at)
        block = self._add("paragraph", at)
        if introduces(block):
            self.lead_in = block

    def _heading(self, token: Token) -> None:
        at = self._inline(token)
        self.lead_in = None
        if not self.items and not self.quotes:
            title = " ".join(token.content.replace("**", "").split())
            self._open_section(title, len(token.markup), at)
        self._add("heading", at)

    def _table(self, first: int, last: int) -> None:
        head = self._add("row", self._lines(first, first + 1))
        for line in range(first + 2, last):
            self._add("row", self._lines(line, line + 1), head)

    def _code(self, token: Token) -> None:
        first, last = token.map
        if token.type == "code_block" and self.tags:  # text indented to show the tags' nesting
            self._add("paragraph", self._lines(*token.map))
            return
        if token.type == "fence":
            first += 1
            last = first + token.content.count("\n")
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
                title = (
                    f"if {case[1]}"
                    if (case := _TAG_CASE.search(token.info))
                    else named[1]
                    if named
                    else re.sub("[_-]", " ", name)
                )
                self.tags.append((name, self.section))
                self._check_depth(token)
                self._open_section(title, _TAG_LEVEL, self._lines(*token.map))
        elif self.tags and self.tags[-1][0] == name:
            outer = self.tags.pop()[1]
            # What follows the tag belongs to the outer section, but comes later in the run.
            self.section = Section(outer.title, outer.level, self._lines(*token.map), outer.parent)
            self.document.sections.append(self.section)

    @cached_property
    def closing_tags(self) -> set[str]:
        return set(re.findall(r"</[\w-]+>", self.source.text))

    def _open_section(self, title: str, level: int, at: Span) -> None:
        parent = self.section
        while level != _TAG_LEVEL and parent.level >= level and parent.parent:
            parent = parent.parent
        self.section = Section(title[:_LONGEST_TITLE], level, at, parent)
        self.document.sections.append(self.section)
