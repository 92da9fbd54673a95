"""Finds the label of the one spelling that is read by rule. docs/ready.md describes it."""

import re
from collections.abc import Iterator

from ..document import Block

LABEL = re.compile(
    r"""\b(?:Unattended|UNATTENDED)\b[ ,(]*+
        (?:(?:(?P<without>without)|with)\ ++(?:`(?P<code>[^`]{1,80})`|(?P<bare>[-\w=:]{1,80}?))
          | `(?P<lone>[^`]{1,80})`)?
        [ )]*+:(?=\s|$)""",
    re.X,
)
_UNCITED = re.compile(r'(`++).{1,400}?\1|"[^"]{0,400}"|(?P<label>Unattended|UNATTENDED)', re.S)
_OPENS = re.compile(r"(?:^|<br ?/?>|[\n|(;.?!—–])(?:[\s>*_)\]\"]|<\w+>|[^\x00-\x7f])*$", re.I)


def has_label(text: str) -> bool:
    return "Unattended" in text or "UNATTENDED" in text


def label_offsets(block: Block) -> Iterator[int]:
    """Where a label opens a line, sentence or cell of a block, outside code and quotation marks."""
    written = block.at.text
    for found in _UNCITED.finditer(block.plain):
        start = found.start()
        if found["label"] and LABEL.match(block.plain, start):
            before = written[max(start - 80, 0) : start]
            if _OPENS.search(before) and not before.endswith('"'):
                yield start - len(before) + len(before.rstrip("*_("))


def before_label(block: Block) -> int:
    """The length of a block's text before its first `Unattended:` label, or of all of it."""
    size = len(block.text)
    return next(label_offsets(block), size) if has_label(block.text) else size
