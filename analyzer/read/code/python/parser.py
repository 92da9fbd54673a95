"""Parses Python with `ast`, and lists its statements with the tests that they stand under."""

import ast
import re
import warnings
from collections.abc import Iterator
from typing import NamedTuple

from ....load.source import Span
from ...document import Snippet
from ..syntax import Guard

_BLOCKS = ("body", "handlers", "orelse", "finalbody", "cases")
_LONGEST_QUOTE = 300


class Statement(NamedTuple):
    node: ast.AST
    function: str
    guard: Guard | None
    caught: frozenset[str]
    """The exceptions that the `try` blocks around it catch by name."""
    last: bool
    """Nothing follows it in its function, or in the module."""

    @property
    def tests(self) -> list[str]:
        return [guard.text for guard in self.guard.chain()] if self.guard else []

    def expressions(self) -> Iterator[ast.AST]:
        """Every node in it, apart from the statements nested in it."""
        for field, value in ast.iter_fields(self.node):
            if field not in _BLOCKS:
                for part in value if isinstance(value, list) else [value]:
                    if isinstance(part, ast.AST):
                        yield from ast.walk(part)


class PythonCode:
    def __init__(self, snippet: Snippet) -> None:
        """Code that does not parse has no statements."""
        self.snippet = snippet
        self._lines = snippet.text.split("\n")
        self._starts = [0, *(match.end() for match in re.finditer("\n", snippet.text))]
        self._indent = min((len(x) - len(x.lstrip()) for x in self._lines if x.strip()), default=0)
        try:
            with warnings.catch_warnings(action="ignore"):
                body = ast.parse("\n".join(line[self._indent :] for line in self._lines)).body
        except (SyntaxError, ValueError, RecursionError, MemoryError):
            body = []
        self.statements = list(self._walk(body))

    def span(self, node: ast.AST) -> Span:
        assert isinstance(node, ast.stmt | ast.expr | ast.ExceptHandler)
        start = self._offset(node.lineno, node.col_offset)
        end = self._offset(node.end_lineno or node.lineno, node.end_col_offset or 0)
        return self.snippet.at.part(start, end)

    def quote(self, node: ast.AST) -> str:
        at = self.span(node)
        return at.source.plain[at.start : min(at.end, at.start + _LONGEST_QUOTE)]

    def _offset(self, number: int, column: int) -> int:
        """`ast` counts columns in UTF-8 bytes."""
        number = min(number, len(self._lines))
        line, column = self._lines[number - 1], column + self._indent
        if not line.isascii():
            column = len(line[:column].encode(errors="replace")[:column].decode(errors="ignore"))
        return self._starts[number - 1] + column

    def _walk(self, body: list[ast.stmt]) -> Iterator[Statement]:
        top = Statement(ast.Pass(), "", None, frozenset(), True)
        stack = [top._replace(node=node, last=node is body[-1]) for node in reversed(body)]
        while stack:
            yield (statement := stack.pop())
            stack += reversed(list(self._nested(statement)))

    def _nested(self, outer: Statement) -> Iterator[Statement]:
        node = outer.node
        if isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef):
            outer = Statement(node, node.name, None, frozenset(), True)
        elif isinstance(node, ast.For | ast.While | ast.AsyncFor):
            outer = outer._replace(last=False)
        for field in _BLOCKS:
            inner, nodes = outer, getattr(node, field, [])
            if isinstance(node, ast.If | ast.While) and nodes:
                guard = Guard(self.quote(node.test), field == "body", outer.guard)
                inner = outer._replace(guard=guard)
            elif isinstance(node, ast.Try) and field == "body":
                names = (name for handler in node.handlers for name in caught_by(handler))
                inner = outer._replace(caught=outer.caught.union(names))
            for child in nodes:
                ends = field in ("handlers", "cases") or child is nodes[-1]
                yield inner._replace(node=child, last=inner.last and ends)


def dotted(node: ast.AST | None) -> str:
    """`os.path.join` for that expression; the part before a call or subscript is left out."""
    parts = []
    while isinstance(node, ast.Attribute):
        parts.append(node.attr)
        node = node.value
    parts.append(node.id if isinstance(node, ast.Name) else "")
    return ".".join(reversed(parts))


def called(node: ast.AST | None) -> str:
    """The name of the function that a call, or a statement made of one, calls."""
    node = node.value if isinstance(node, ast.Expr) else node
    return dotted(node.func) if isinstance(node, ast.Call) else ""


def caught_by(handler: ast.ExceptHandler) -> list[str]:
    if handler.type is None:
        return ["BaseException"]
    types = handler.type.elts if isinstance(handler.type, ast.Tuple) else [handler.type]
    return [dotted(node).rpartition(".")[2] for node in types]


def string(node: ast.AST | None) -> str | None:
    return node.value if isinstance(node, ast.Constant) and isinstance(node.value, str) else None
