"""Puts new prose into a page the way that its author lays things out."""

import re
import textwrap
from collections import Counter
from collections.abc import Sequence
from functools import cached_property

from ..load.source import Span
from ..model import Edit
from ..read.document import Block, Document, Role, Section
from ..read.markdown.blocks import introduces
from ..read.markdown.roles import NUMBERING
from .draft import inserting

_SMALL_WORDS = ("a", "an", "and", "the", "of", "to", "in", "on", "for", "with", "or", "vs")
_LIST_MARKS = r"^[ \t]*(?:(?:[-*+]|\d+[.)])[ \t]+)*"
_WRAP_WIDTHS = range(60, 121)


class PageEditor:
    def __init__(self, document: Document) -> None:
        self.document = document
        self.source = document.source

    def beside(self, block: Block, text: str) -> Edit | None:
        """An edit that adds a sentence to a paragraph, or after what it leads into."""
        while block.parent and (block.quoted or block.alert or block.kind in ("code", "row")):
            block = block.parent
        if block.kind == "heading" or block.quoted or block.alert:
            return None
        if block.kind == "paragraph" and not (block.children or introduces(block)):
            return self._appended(block, text)
        return self.after(block, text)

    def under(self, block: Block, text: str) -> Edit | None:
        """An edit that adds a line under a paragraph, or after what it leads into."""
        if block.kind != "paragraph" or block.quoted or block.alert:
            return None
        indent = self._indent(block)
        line = self._wrapped(text, indent, indent)
        if introduces(block) and block.children:
            return self._lines_after(self._last_under(block), line, gap=True)
        return inserting(self.source, self.source.line_span(block.at.end_line).end, f"\n{line}")

    def after(self, block: Block, text: str) -> Edit | None:
        """An edit that adds a paragraph after a block and all that stands under it."""
        last = self._last_under(block)
        if last is block and introduces(block):
            return None
        is_tight_item = bool(block.marker) and last.marker
        if is_tight_item and last is not block and last.parent is block and not last.children:
            if last.number:
                return None
            lead = self._prefix(last)
            return self._lines_after(last, self._wrapped(text, lead, " " * len(lead)), gap=False)
        indent = self._indent(block)
        return self._lines_after(last, self._wrapped(text, indent, indent), gap=True)

    def after_list(self, item: Block, text: str) -> Edit | None:
        """An edit that adds a paragraph after the whole list or table that holds a block."""
        while item.parent and (item.parent.marker or item.parent.kind == "row"):
            item = item.parent
        last = self._last_under(item)
        blocks = self.document.blocks
        while last.index + 1 < len(blocks) and item.marker and blocks[last.index + 1].marker:
            last = self._last_under(blocks[last.index + 1])
        if item.quoted or item.alert:
            return None
        return self._lines_after(last, self._wrapped(text), gap=True)

    def in_last_cell(self, at: Span, row: Block, text: str) -> Edit | None:
        """An edit that adds a sentence to a table row, if its last cell holds `at`."""
        content = row.text.rstrip("| ")
        if at.end <= row.at.start + content.rfind("|"):
            return None
        ended = content.endswith((".", "?", "!", '?"'))
        added = f" {text}" if ended else f". {text.removesuffix('.')}"
        return inserting(self.source, row.at.start + len(content), added)

    def section(self, title: str, paragraphs: Sequence[str], before: Section | None) -> Edit:
        """An edit that adds a top-level section before another, or else at the end."""
        body = "\n\n".join(p if p.startswith("```") else self._wrapped(p) for p in paragraphs)
        heading = f"{'#' * self._level} {title.title() if self._title_case else title}"
        text = heading + ("\n" if self._tight else "\n\n") + body
        rule = "---\n\n" if self._ruled else ""
        if before is None:
            content = self.source.text.rstrip()
            rule = "" if content.endswith("\n---") else rule
            end = self.source.line_span(self.source.line_at(len(content) - 1)).end
            return inserting(self.source, end, f"\n\n{rule}{text}")
        line = before.at.line
        rule = "---\n\n" if self._line(line - 2) == "---" and line - 2 > self._first_line else ""
        gap = "\n" if line > 1 and self.source.lines[line - 2].strip() else ""
        return inserting(self.source, self.source.line_starts[line - 1], f"{gap}{text}\n\n{rule}")

    def behind_procedure(self) -> Section | None:
        """The top-level section that follows the last step. None for the end of the page."""
        parts = self.parts
        steps = [i for i, part in enumerate(parts) if _is_step(part)]
        return parts[steps[-1] + 1] if steps and steps[-1] + 1 < len(parts) else None

    @cached_property
    def parts(self) -> list[Section]:
        """The sections under the page's title."""
        return [s for s in self._headed if s.level == self._level and s is not self._title]

    @cached_property
    def _headed(self) -> list[Section]:
        lines = self.source.lines
        return [
            section
            for section in self.document.sections
            if 1 <= section.level <= 6 and lines[section.at.line - 1].startswith("#")
            if all(outer.level != 0 for outer in section.outwards())  # in no XML-like tag
        ]

    @cached_property
    def _title(self) -> Section | None:
        first = self._headed[0] if self._headed else None
        return first if first and first.level == 1 else None

    @cached_property
    def _level(self) -> int:
        levels = Counter(s.level for s in self._headed if s is not self._title)
        return min((level for level in levels if level > 1 or levels[1] > levels[2]), default=2)

    @cached_property
    def _title_case(self) -> bool:
        votes = 0
        for part in self.parts:
            name = re.split(r"[:—–(]| - ", _unnumbered(part.title))[0]
            later = [w for w in name.split()[1:] if w.isalpha() and w not in _SMALL_WORDS]
            if later := [word for word in later if not word.isupper()]:
                votes += 1 if all(word[0].isupper() for word in later) else -1
        return votes > 0

    @cached_property
    def _tight(self) -> bool:
        """Whether text follows a heading with no blank line."""
        return self._mostly([bool(self._line(part.at.line + 1)) for part in self.parts])

    @cached_property
    def _ruled(self) -> bool:
        """Whether a horizontal rule stands between sections."""
        return self._mostly([self._line(part.at.line - 2) == "---" for part in self.parts[1:]])

    @property
    def _first_line(self) -> int:
        """Where the text starts. A `---` above it closes the frontmatter."""
        return self.document.blocks[0].at.line

    @staticmethod
    def _mostly(votes: list[bool]) -> bool:
        return sum(votes) * 2 > len(votes)

    def _line(self, number: int) -> str:
        return self.source.lines[number - 1].strip() if 0 < number <= len(self.source.lines) else ""

    @cached_property
    def _width(self) -> int | None:
        """The column at which the author breaks lines, if they do."""
        broken: list[int] = []
        unbroken = 0
        for block in self.document.blocks:
            if block.kind == "paragraph":
                *full, last = self.source.lines[block.at.line - 1 : block.at.end_line]
                broken += [len(line) for line in full if line[-1:].isalpha() or line[-1:] == ","]
                unbroken += len(last) > _WRAP_WIDTHS.stop
        if len(broken) < 2 or len(broken) < unbroken * 2:
            return None
        width = sorted(broken)[len(broken) * 4 // 5]
        return width if width in _WRAP_WIDTHS else None

    def _wrapped(self, text: str, first: str = "", rest: str = "") -> str:
        if self._width is None:
            return first + text
        # No break inside code, or before a word that would start a list or heading.
        held = re.sub(r"`[^`]*`| (?=[-+*#>]|\d+[.)])", lambda m: m[0].replace(" ", "\0"), text)
        return textwrap.fill(
            held,
            self._width,
            initial_indent=first,
            subsequent_indent=rest,
            break_long_words=False,
            break_on_hyphens=False,
        ).replace("\0", " ")

    def _appended(self, block: Block, text: str) -> Edit | None:
        ending = block.text.rstrip("*_ ")
        if block.text != block.text.rstrip() or ending.endswith(("|", ">", "\\", ",", ";")):
            return None
        stop = "" if ending.rstrip("\"')*_").endswith((".", "?", "!")) else "."
        column = block.at.end - self.source.line_starts[block.at.end_line - 1] + len(stop)
        indent = self._indent(block)
        if column > (self._width or 0) + 20:  # This line is not wrapped, whatever the others are.
            added = f" {text}"
        elif self._width and column + len(text.split()[0]) >= self._width:
            added = "\n" + self._wrapped(text, indent, indent)
        else:
            added = " " + self._wrapped(text, " " * (column + 1), indent).lstrip()
        return inserting(self.source, block.at.end, stop + added)

    def _lines_after(self, block: Block, text: str, gap: bool) -> Edit | None:
        line = block.at.end_line
        if block.kind == "code" and self._line(line + 1).lstrip("> ").startswith(("```", "~~~")):
            line += 1
        elif block.kind == "code" and not self.source.lines[line - 1].startswith(("    ", "\t")):
            return None  # The fence is never closed.
        blank = "\n" if gap else ""
        closing = blank if self._line(line + 1) else ""
        return inserting(self.source, self.source.line_span(line).end, f"\n{blank}{text}{closing}")

    def _prefix(self, block: Block) -> str:
        """What stands before a block on its first line: indentation and list marks."""
        marks = re.match(_LIST_MARKS, self.source.lines[block.at.line - 1])
        return marks[0] if marks else ""

    def _indent(self, block: Block) -> str:
        return re.sub(r"\S", " ", self._prefix(block))

    def _last_under(self, block: Block) -> Block:
        while block.children:
            block = block.children[-1]
        return block


def _unnumbered(title: str) -> str:
    numbered = NUMBERING.match(title)
    return title[numbered.end() if numbered else 0 :].strip(" .:)—–-")


def _is_step(section: Section) -> bool:
    is_work = "procedure" in section.topics or bool(section.number)
    return is_work and section.role is Role.INSTRUCTION
