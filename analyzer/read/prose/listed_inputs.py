"""Reads the inputs that a skill lists under a heading such as "Inputs"."""

import re
from collections.abc import Iterator

from ...load.source import Span
from ..document import Block, Document
from ..shorten import shorten
from .facts import Needs
from .lexicon import content_words
from .nearby import lead_in

_NAME = re.compile(r"\W*?(?:\*\*([^*]{1,60})\*\*|`([^`]{1,60})`|(\w[^:(—–|]{0,80}))")
_ANY_OF = r"(?i)\b(?:(?:any|one)(?: or more)? of|either|any (?:form|format)|(?:can|may) be)\b"
_REQUIRED = r"(?i)(?:[—–(:-] *|` )required\b(?! (?:if|when|for|only|unless))"
_REQUIRED_TAG = r"""<input\b[^<>]*\brequired(?!=["']?(?:false|no))"""
_DEFAULT_COLUMN = r"default|missing|absent|omitted|empty|fallback|not given|unset|^ ?source ?$"
_NO_DEFAULT = r"\W*(?:$|none\b|n/a|required)"
_YES = ("yes", "true", "y", "✅", "✓", "required")
_NO = ("no", "false", "n", "❌", "✗")


def read_listed_inputs(document: Document) -> Iterator[Needs]:
    return (_entry(block) for block in document.instructions() if _is_entry(block))


def _is_entry(block: Block) -> bool:
    if "inputs" not in block.topics or not block.sentences:
        return False
    if _is_tagged(block) and block is block.section.blocks[0]:
        return True
    if block.kind == "row":
        is_item = block.parent is not None and block.parent.kind == "row"
    else:
        is_item = bool(block.marker) and not (block.parent and block.parent.marker)
    return is_item and any(sentence.may("input", "absence") for sentence in block.sentences)


def _is_required_by_tag(block: Block) -> bool:
    """Whether it is the text inside `<input required>`."""
    section = block.section
    return block is section.blocks[0] and bool(re.match(_REQUIRED_TAG, section.at.text[:200]))


def _is_tagged(block: Block) -> bool:
    """Whether it is inside a tag that says if it is required."""
    return block.section.level == 0 and "required" in block.section.at.text[:200]


def _entry(block: Block) -> Needs:
    named, lead = _NAME.match(block.bolded), lead_in(block)
    marked = [cell for head, cell in _cells(block) if "required" in head]
    required = bool(re.search(_REQUIRED, block.plain[:100])) or any(c in _YES for c in marked)
    required |= _is_required_by_tag(block)
    is_spare = has_default_cell(block) or any(s.does("absence") for s in block.sentences)
    first = block.parent if block.parent and block.parent.index == block.index - 1 else block
    return Needs(
        at=Span(block.at.source, first.at.start, block.at.end),
        block=block,
        kind="implicit",
        name=shorten(named[named.lastindex or 0] if named else block.plain, 50),
        words=content_words(block.plain[:300]),
        required=required,
        optional=not required and (is_spare or "optional" in block.topics or _is_tagged(block)),
        choice=block.parent if block.marker and lead and re.search(_ANY_OF, lead.plain) else None,
        doubtful=not (required or any(s.does("input", "absence") for s in block.sentences)),
    )


def has_default_cell(row: Block) -> bool:
    """Whether a row is marked as not required, or has a default or a source."""
    return any(
        ("required" in head and cell in _NO)
        or (re.search(_DEFAULT_COLUMN, head) and not re.match(_NO_DEFAULT, cell))
        for head, cell in _cells(row)
    )


def _cells(row: Block) -> list[tuple[str, str]]:
    """Each cell with the head of its column."""
    if row.kind != "row" or row.parent is None:
        return []
    heads, cells = (block.text.lower().strip("| ").split("|") for block in (row.parent, row))
    return [(head, cell.strip(" *")) for head, cell in zip(heads, cells, strict=False)]
