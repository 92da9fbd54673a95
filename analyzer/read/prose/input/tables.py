"""Reads what the columns of a table of inputs say of one row."""

import re

from ...document import Block

_DEFAULT_COLUMN = (
    r"default|missing|absent|omitted|empty|fallback|not given|unset|^ ?source ?$|how to|where to"
)
_NO_DEFAULT = r"\W*(?:$|none\b|n/a|required)"
_YES = ("yes", "true", "y", "✅", "✓", "required")
_NO = ("no", "false", "n", "❌", "✗")


def has_default_cell(row: Block) -> bool:
    """Whether a row is marked as not required, or has a default or a source."""
    return any(
        ("required" in head and cell in _NO)
        or (re.search(_DEFAULT_COLUMN, head) and not re.match(_NO_DEFAULT, cell))
        for head, cell in _cells(row)
    )


def has_required_cell(row: Block) -> bool:
    return any("required" in head and cell in _YES for head, cell in _cells(row))


def _cells(row: Block) -> list[tuple[str, str]]:
    """Each cell with the head of its column."""
    if row.kind != "row" or row.parent is None:
        return []
    heads, cells = (block.text.lower().strip("| ").split("|") for block in (row.parent, row))
    return [(head, cell.strip(" *")) for head, cell in zip(heads, cells, strict=False)]
