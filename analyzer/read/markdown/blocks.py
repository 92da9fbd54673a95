"""Turns markdown-it's tokens into sections and blocks that know their place in the source."""

import re
from functools import cached_property

from markdown_it.token import Token

from ...errors import InputError
from ...load import limits
from ...load.source import Source, Span
from ..document import Block, BlockKind, Document, Section
from .inline import without_markup
from .lines import is_command
from .parser import NestedTooDeep, parse_blocks
from .unattended import before_label

_TAG_LEVEL, _LEAD_IN_LEVEL = 0, 7
_LONGEST_TITLE = 300  # Each finding repeats its title.
_QUOTE_MARKS = re.compile(r"^[ \t]*>[ \t>]*", re.M)
_COMMENT = re.compile(r"(?<!`)<!--(?:(?!<!--).)*?-->")
_BOLD_STEP = re.compile(r"\s*\*\*\s*((?:step|phase|stage|part) +\w{1,4}\b[^*]*)\*\*", re.I)
_MAY_BE_STEP = re.compile(r"\W.{0,40}?(?:step|phase|stage|part)", re.I)
_HEADING = re.compile(r"#+[ \t]*")
_ALERT = re.compile(r"\[![A-Za-z]+\]")
_LANGUAGE = re.compile(r"[{.]*([\w+#!][\w+#.-]*)")  # of `bash:run.sh`, `{bash}` or `{.bash}`
_STEP_COLUMN = re.compile(r"[|\s]*(?:step|phase|stage)s?(?: #| no\.?)?\s*\|", re.I)
_ACTION_COLUMN = re.compile(
    r"\|\s*(?:step|action|task|instruction|do|what to do)s?\s*(?:\||$)", re.I
)
_NUMBER_CELL = re.compile(r"[|\s]*(?:step\s+)?\d+[a-z]?[.)]?\s*\|", re.I)
_TAG_NAME = re.compile(r"""\b(?:name|title|goal)=["']([^"']+)""")
_TAG_CASE = re.compile(r"""\bif=["']([^"']+)""")
_LAYOUT_TAGS = {"details", "summary", "div", "p", "br", "hr", "img", "table", "tr", "td", "a"}


def read_blocks(source: Source, body_line: int) -> Document:
    builder = _Builder(source, body_line)
    start = source.line_starts[body_line - 1] if body_line <= len(source.line_starts) else None
    try:
        if start is not None:
            builder.read(source.plain[start:])
    except NestedTooDeep as error:
        cause = f"is nested deeper than the limit of {limits.MAX_NESTING} levels"
        raise InputError(source.path, f"line {body_line + error.line} {cause}") from None
    return builder.document


def _spaces(match: re.Match[str]) -> str:
    return " " * len(match[0])


def _extent(token: Token) -> tuple[int, int]:
    """A token's first line, and the line after its last."""
    first, last = token.map or (0, 0)
    return first, last


def _title(text: str) -> str:
    plain = without_markup(text).plain
    title = " ".join(plain.split())
    return title if plain == text else re.sub(r" (?=[:,.;?!)](?: |$))|(?<=\() ", "", title)


def _bold_step(at: Span) -> str:
    """The title of a paragraph that opens with "**Step 2: Build**"."""
    text = at.text
    step = _BOLD_STEP.match(without_markup(text).bolded) if _MAY_BE_STEP.match(text) else None
    return " ".join(step[1].split()).rstrip(":.") if step else ""


def introduces(block: Block) -> bool:
    """Whether a paragraph announces what follows it: it ends in a colon, or is a bold label."""
    end = before_label(block)
    if any(text.rstrip("*_ ").endswith(":") for text in (block.plain, block.plain[:end])):
        return True
    text = block.bolded[: end or None].strip()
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
        self.quotes: list[bool] = []  # for each open quote, whether it is an alert
        self.admonitions: list[Section | None] = []  # the section that each open one interrupts
        self.text_starts: dict[int, int] = {}

    def read(self, text: str) -> None:
        tokens, self.text_starts = parse_blocks(text)
        for index, token in enumerate(tokens):
            kind = token.type
            if kind in ("inline", "paragraph_close"):
                continue
            if kind == "paragraph_open":
                self._paragraph(self._inline(token))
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
            elif kind == "table":
                self._table(*_extent(token))
            elif kind == "blockquote_open":
                opening = tokens[index + 2].content if index + 2 < len(tokens) else ""
                self.quotes.append(bool(_ALERT.match(opening)))
                self._check_depth(token)
            elif kind == "blockquote_close":
                self.quotes.pop()
            elif kind == "admonition_open":
                self._admonition(token)
            elif kind == "admonition_close":
                if outer := self.admonitions.pop():
                    self._resume(outer, token)
            elif kind == "tag":
                self._tag(token)
            elif kind == "comment":
                lead_in = self.lead_in
                self._add("comment", self._lines(*_extent(token)))
                self.lead_in = lead_in

    def _check_depth(self, token: Token) -> None:
        if len(self.items) + len(self.quotes) + len(self.tags) > limits.MAX_NESTING:
            raise NestedTooDeep(_extent(token)[0])

    def _lines(self, first: int, last: int) -> Span:
        start = self.starts[first]
        text = self.source.plain[start : self.starts[last] - 1]
        indent = len(text) - len(text.lstrip(" \t>"))
        return Span(self.source, start + indent, start + max(len(text.rstrip()), indent))

    def _inline(self, token: Token, after_hashes: bool = False) -> Span:
        """The text of a paragraph or heading, without the markers before it."""
        first, last = _extent(token)
        start = self.starts[0] + self.text_starts[first]
        if after_hashes and (hashes := _HEADING.match(self.source.plain, start)):
            start = hashes.end()
        text = self.source.plain[start : self.starts[last] - 1].rstrip()
        return Span(self.source, start + len(text) - len(text.lstrip()), start + len(text))

    def _enclosing(self) -> Block | None:
        return (self.items[-1] or self.lists[-1]) if self.items else None

    def _add(self, kind: BlockKind, at: Span, parent: Block | None = None) -> Block:
        text = at.text
        if self.quotes:
            text = _QUOTE_MARKS.sub(_spaces, text)
        plain = bolded = text
        if kind not in ("code", "comment"):
            text = text.replace("\n", " ")
            if "<!--" in text:
                text = _COMMENT.sub(_spaces, text)
            plain, bolded = without_markup(text)
        introduced = kind != "paragraph" or self.quotes or bolded.lstrip().startswith(('"', "`"))
        parent = parent or (self.lead_in if introduced else None) or self._enclosing()
        blocks = self.document.blocks
        block = Block(kind, at, text, self.section, len(blocks), parent, [], self.marker)
        block.plain, block.bolded = plain, bolded
        block.quoted, block.alert = not all(self.quotes), any(self.quotes)
        blocks.append(block)
        self.section.blocks.append(block)
        if parent:
            parent.children.append(block)
        if self.items and self.items[-1] is None:
            self.items[-1] = block
        self.marker, self.lead_in = "", None
        return block

    def _paragraph(self, at: Span) -> None:
        if not self.items and (title := _bold_step(at)):
            self._open_section(title, _LEAD_IN_LEVEL, at)
        lead_in = self.lead_in
        block = self._add("paragraph", at)
        if introduces(block):
            self.lead_in = block
        elif not before_label(block):  # an `Unattended:` line does not part a list from its lead-in
            self.lead_in = lead_in

    def _heading(self, token: Token, content: Token) -> None:
        at = self._inline(content, after_hashes=token.markup.startswith("#"))
        self.lead_in = None
        if not self.items and not self.quotes:
            self._open_section(_title(content.content), int(token.tag[1]), at)
        self._add("heading", at)

    def _table(self, first: int, last: int) -> None:
        head = self._add("row", self._lines(first, first + 1))
        names_steps, names_actions = (
            _STEP_COLUMN.match(head.plain),
            _ACTION_COLUMN.search(head.plain),
        )
        for number, line in enumerate(range(first + 2, last), 1):
            row = self._add("row", self._lines(line, line + 1), head)
            if names_steps or (names_actions and _NUMBER_CELL.match(row.plain)):
                row.marker = f"{number}."

    def _admonition(self, token: Token) -> None:
        is_example = token.info == "example"
        self.admonitions.append(self.section if is_example else None)
        if is_example:
            self.lead_in = None
            self._open_section(token.info, _TAG_LEVEL, self._lines(*_extent(token)))
        start, end = token.meta["title"]
        if start < end:
            self._paragraph(Span(self.source, self.starts[0] + start, self.starts[0] + end))

    def _code(self, token: Token) -> None:
        first, last = _extent(token)
        if token.type == "code_block" and self.tags and not is_command(token.content.lstrip()):
            self._add("paragraph", self._lines(first, last))  # indented to show the tags' nesting
            return
        if token.type == "fence":
            first += 1
            last = (
                first + len(token.content.removesuffix("\n").split("\n"))
                if token.content
                else first
            )
        size = len(self.source.text)
        start = min(self.starts[first], size)
        block = self._add("code", Span(self.source, start, max(start, self.starts[last] - 1)))
        label = "".join(token.info.lower().split()[:1])
        block.language = named[1] if (named := _LANGUAGE.match(label)) else label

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
                self._open_section(title, _TAG_LEVEL, self._lines(*_extent(token)))
        elif self.tags and self.tags[-1][0] == name:
            self._resume(self.tags.pop()[1], token)

    def _resume(self, outer: Section, closing: Token) -> None:
        """Reopens the outer section after a closing tag, as a new one that comes later."""
        self.section = Section(
            outer.title, outer.level, self._lines(*_extent(closing)), outer.parent
        )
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
