"""Runs `grammars/instruction.lark` over a sequence of word classes."""

from collections.abc import Iterator
from functools import cache, lru_cache
from typing import Any, NamedTuple, cast

import lark
from lark.lexer import Lexer

from ..wordlists import grammar_file


class Chunk(NamedTuple):
    """A clause, as indexes into the sequence: where each part starts, and where the last ends."""

    marker: int
    actor: int
    auxiliary: int
    action: int
    object: int
    end: int


class _Classes(Lexer):
    def __init__(self, configuration: object) -> None:
        pass

    def lex(self, kinds: Any, state: Any = None) -> Iterator[lark.Token]:
        return (lark.Token(kind, "") for kind in kinds)


@cache
def _parser() -> lark.Lark:
    return lark.Lark(grammar_file("instruction.lark"), parser="lalr", lexer=_Classes)


# Clauses are built from few patterns of classes, so most are parsed only once.
@lru_cache(maxsize=8192)
def chunks(kinds: tuple[str, ...]) -> tuple[Chunk, ...]:
    found, position = [], 0
    tree: Any = _parser().parse(cast(str, kinds))  # our lexer takes classes in place of text
    for node in tree.children:
        if node.data == "link":
            position += 1
            continue
        sizes = {str(part.data): len(part.children) for part in node.children}
        starts = []
        for part in Chunk._fields[:-1]:
            starts.append(position)
            position += sizes.get(part, 0)
        found.append(Chunk._make([*starts, position]))
    return tuple(found)
