"""An edit that has not been tried yet, and the words that edits are made of."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from ..checks.catalog import fill
from ..load.source import Source, Span
from ..model import Edit, Finding
from ..tables import rule_table


@dataclass(frozen=True)
class Draft:
    summary: str
    edits: Sequence[Edit]
    targets: Sequence[Finding] = ()
    """The findings that it must remove, or turn into a loud stop."""


def replacing(at: Span, text: str) -> Edit:
    old = at.source.text[at.start : at.end]
    return Edit(path=at.source.path, line=at.line, start=at.start, old=old, new=text)


def inserting(source: Source, offset: int, text: str) -> Edit:
    return replacing(Span(source, offset, offset), text)


def templates() -> Mapping[str, Any]:
    return rule_table("fixes")


def words(key: str, **fields: str) -> str:
    """A template of `rules/fixes.toml`, as in `words("beside.approval")`, filled in."""
    table, _, name = key.partition(".")
    return fill(templates()[table][name], fields)


def joined(names: Sequence[str], last: str = "and") -> str:
    return f"{', '.join(names[:-1])} {last} {names[-1]}" if len(names) > 1 else "".join(names)
