"""Splits a block into sentences. Line breaks and inline markup play no part."""

import re
from collections.abc import Iterator
from itertools import pairwise

from ..document import Block, Sentence
from .inline import Unmarked, without_markup
from .lines import LIST_MARKER, is_prose
from .unattended import LABEL, has_label, label_offsets

# Code and quotations are matched first so that a full stop inside them ends nothing.
_BOUNDARY = re.compile(
    r"""`[^`]*`
      | "[^"]{0,400}[.?!][*\ ]*+"(?:[*\ ]*+\))*+(?P<after_quote>[\s*]++)(?=[A-Z])
      | "[^"]{0,400}"
      | \.(?:g|e)\. | vs\. | etc\.(?![\s*]++[A-Z])
      | </[\w-]+>(?P<after_tag>\s+)(?=<)
      | [.?!](?:[*\ ]*+\))*+(?P<after_stop>[\s*]++)(?![a-z])
      | (?<![\s,:(—–>|-])(?P<before_label>\s++)(?=\*\*[A-Z][^*]{0,40}(?::\*\*|\*\*\ *:))""",
    re.X,
)
# A stop, a bold label or a tag. Naming their first characters makes the search much quicker.
_MAY_SPLIT = re.compile(r"""[.?!>*](?:(?<=[.?!])["*)]*\s|(?<=\s\*)\*[A-Z]|(?<=>)\s+<)""")
# Of the markup between two sentences, what closes belongs to the first.
_GAP = re.compile(r"(?:[*_~]|</\w+>|\]\(\S*\))*+(\s*)")
_LAST_GAP = re.compile(r"(?<!\s)(\s++)(?=\S*+$)")
_SPACING = re.compile(r"\s|&|<[bB][rR]|</?p>")
# "No file? Stop." is a condition and its order, which belong together.
_STATED_CASE = re.compile(
    r"\W*(?!(?:Wh|How|Is|Are|Do|Can |Will|Would|Should|Has|Have))[A-Z][^?\"]{0,60}\?$"
)
_PSEUDOCODE = re.compile(r"^[ \t]*(?:\d\. )?(?:IF|WHEN|BEFORE|STOP|ASK|Ask (?:the )?user)\b", re.M)
_ITEM = re.compile(r"^[ \t]*(?:[-*+]|\d+[.)]) ", re.M)
# In a template, "## Refunds (only if there are any)" speaks to the agent.
_REMARKED_HEADING = re.compile(r"#{2,4} +(?=[^(]{1,80}\([a-z]+ )")
# "--yes   Skip the question", or "/tidy --yes  # no question"
_USAGE = re.compile(r"(?:/?[\w:-]+ +){0,3}?--?[A-Za-z]\S*(?: \S+)?(?:  +(?:# *)?| # *)\w+ +\w")
_LINE = re.compile(r"\S[^\n]*")
PLAIN_TEXT = ("", "text", "txt", "plaintext")
_MARKDOWN = ("markdown", "md")


def split_sentences(block: Block) -> list[Sentence]:
    if block.kind == "comment":
        return []
    if block.kind == "code":
        return list(_in_code(block))
    if block.kind != "heading" and has_label(block.text) and (cuts := [*label_offsets(block)]):
        return list(_around_labels(block, cuts))
    if block.kind != "paragraph" or not _MAY_SPLIT.search(block.bolded):
        return [Sentence(block.at, block.text, block, block.plain)]
    return list(_split(block, 0, block.text, Unmarked(block.plain, block.bolded)))


def _around_labels(block: Block, labels: list[int]) -> Iterator[Sentence]:
    """The sentences of a block, with a new one at each `Unattended:` label and after its cell."""
    bars = [block.plain.find("|", start) for start in labels if block.kind == "row"]
    cuts = sorted({0, *labels, *(bar for bar in bars if bar > 0), len(block.text)})
    for start, end in pairwise(cuts):
        end = start + len(block.text[start:end].rstrip())
        text, plain = block.text[start:end], block.plain[start:end]
        if not any(map(str.isalnum, plain)):
            continue
        if block.kind == "row" and start not in labels:
            yield Sentence(block.at.part(start, end), text, block, plain)
        else:
            yield from _split(block, start, text, Unmarked(plain, block.bolded[start:end]))


def holds_steps(fence: Block) -> bool:
    """Whether a fence of plain text is a list or pseudocode, as opposed to a message to show."""
    text = fence.text
    return fence.language in PLAIN_TEXT and bool(_PSEUDOCODE.search(text) or _ITEM.search(text))


def _in_code(block: Block) -> Iterator[Sentence]:
    """The lines of prose, of usage text or of pseudocode, without list markers."""
    if block.language not in PLAIN_TEXT + _MARKDOWN and not block.text.startswith("/"):
        return
    is_pseudocode = block.language in PLAIN_TEXT and _PSEUDOCODE.search(block.text)
    for line in _LINE.finditer(block.text):
        remarked = _REMARKED_HEADING.match(line[0])
        if _USAGE.match(line[0]):
            yield Sentence(block.at.part(*line.span()), line[0], block, line[0])
        elif is_pseudocode or remarked or is_prose(line[0]) or LABEL.search(line[0]):
            marker = remarked or LIST_MARKER.match(line[0])
            skipped = marker.end() if marker else 0
            text = line[0][skipped:].rstrip()
            unmarked = without_markup(text)
            if is_pseudocode and text:  # its lines are its statements
                start = line.start() + skipped
                yield Sentence(block.at.part(start, start + len(text)), text, block, unmarked.plain)
            else:
                yield from _split(block, line.start() + skipped, text, unmarked)


def _split(block: Block, offset: int, text: str, unmarked: Unmarked) -> Iterator[Sentence]:
    for start, end in _extents(text, unmarked):
        at = block.at.part(offset + start, offset + end)
        yield Sentence(at, text[start:end], block, unmarked.plain[start:end])


def _extents(text: str, unmarked: Unmarked) -> Iterator[tuple[int, int]]:
    start = 0
    for match in _BOUNDARY.finditer(unmarked.bolded):
        if not match.lastgroup:
            continue
        first, last = match.span(match.lastgroup)
        find_gap = _LAST_GAP.search if match.lastgroup == "before_label" else _GAP.match
        gap = find_gap(text, first, last) or _GAP.match(text, first, last)
        if not gap or not _SPACING.search(text, first, last):
            continue
        words = unmarked.plain[start:first].strip()
        if words.endswith("?") and _STATED_CASE.match(" ".join(words.split())):
            continue
        if words:
            yield start, gap.start(1)
        start = gap.end()
    if start == 0 or unmarked.plain[start:].strip():
        yield start, len(text)
