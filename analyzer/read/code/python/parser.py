"""Parses code into Python's tree, and lists its statements with the tests that they stand under."""

import ast
import re
import warnings
from collections import Counter, defaultdict
from collections.abc import Iterator
from functools import cached_property
from typing import Any, NamedTuple, TypeVar

from ....load.source import Span
from ...document import Snippet
from .. import javascript
from ..facts import Swallowing, Swallows
from ..syntax import CodeGuard, CodeGuards

N = TypeVar("N", bound=ast.AST)

_BLOCKS = ("body", "handlers", "orelse", "finalbody", "cases")
_LONGEST_QUOTE = 300
_RUN_AS_PROGRAM = r"__name__ ==|require\.main|import\.meta|\bis(?:Main|Direct|Entry|Cli)"


class Callback(ast.FunctionDef):
    """A JavaScript function written as an argument, named for the function that it is handed to."""


class CodeStatement(NamedTuple):
    node: ast.AST
    nodes: list[ast.AST]
    """It and every node in it, apart from the statements nested in it."""
    function: str = ""
    guards: CodeGuards = ()
    attempts: tuple[ast.Try, ...] = ()
    """The `try` statements in its function whose body it is in."""
    last: bool = True
    """Nothing follows it in its function, or in the module."""
    callback: str = ""
    """What the callback around it is handed to, if it is in one."""
    in_handler: bool = False
    loop: ast.AST | None = None
    """The innermost one around it in its function."""
    definition: str = ""
    """The outermost function or class around it."""

    @property
    def condition(self) -> str | None:
        for guard in self.guards:
            if not re.search(_RUN_AS_PROGRAM, guard.text) and guard.text.lower() != "true":
                return f"{'if' if guard.holds else 'unless'} `{' '.join(guard.text.split())[:80]}`"
        if self.callback not in ("", "Promise", "then"):
            return f"when `{self.callback}` calls back"
        in_helper = self.function not in ("", "main") and " " not in self.function
        return f"when `{self.function}` is called" if in_helper else None

    @property
    def tests(self) -> list[str]:
        return [guard.text for guard in self.guards]

    def catches(self, exception: str) -> bool:
        """Whether a `try` around it catches the exception by name."""
        return any(exception in caught_by(h) for attempt in self.attempts for h in attempt.handlers)


class PythonCode:
    def __init__(self, snippet: Snippet) -> None:
        """Parses the snippet. Code that does not parse has no statements."""
        self.snippet = snippet
        self._lines = snippet.text.split("\n")
        self._starts = [0, *(match.end() for match in re.finditer("\n", snippet.text))]
        self._indent = min((len(x) - len(x.lstrip()) for x in self._lines if x.strip()), default=0)
        self.is_javascript = snippet.language in javascript.NAMES
        try:
            body = self._parse("\n".join(line[self._indent :] for line in self._lines))
        except (SyntaxError, ValueError, RecursionError, MemoryError):
            body = []
        self.statements = list(self._walk(body))
        if snippet.imported is not None:
            self.statements = _used(self.statements, set(snippet.imported))
        self._by_type: dict[type, list[tuple[CodeStatement, Any]]] = defaultdict(list)
        for statement in self.statements:
            for node in statement.nodes:
                self._by_type[type(node)].append((statement, node))
        self.calls = [(s, call, called(call)) for s, call in self.find(ast.Call)]
        """Each with its statement, and the name of what it calls."""

    def find(self, kind: type[N]) -> list[tuple[CodeStatement, N]]:
        """The nodes of a type, each with its statement."""
        return self._by_type[kind]

    def calls_to(self, method: str) -> list[tuple[CodeStatement, ast.Call]]:
        """The calls whose name, after its last dot, matches a pattern."""
        matches = re.compile(method).fullmatch
        return [(s, call) for s, call, name in self.calls if matches(name.rpartition(".")[2])]

    @cached_property
    def callers(self) -> dict[str, set[str]]:
        """For each name that is called, the functions that call it."""
        found = defaultdict(set)
        for statement, _, name in self.calls:
            found[name].add(statement.function)
        return found

    @cached_property
    def assigned(self) -> dict[str, ast.expr]:
        """The value of each variable that is assigned only once."""
        nodes = [node for _, node in self.find(ast.Assign)]
        times = Counter(dotted(node.targets[0]) for node in nodes)
        return {n: node.value for node in nodes if (n := dotted(node.targets[0])) and times[n] == 1}

    def swallows(self, node: ast.AST, how: Swallowing, subject: str, means: str = "") -> Swallows:
        return Swallows(
            at=self.span(node),
            condition="if that fails" if how in ("exception", "response") else None,
            snippet=self.snippet,
            how=how,
            subject=subject,
            means=means,
        )

    def _parse(self, text: str) -> list[ast.stmt]:
        if self.is_javascript:
            from ..javascript.translate import parse_javascript

            return parse_javascript(text)
        with warnings.catch_warnings(action="ignore"):
            return ast.parse(text).body

    def span(self, node: ast.AST) -> Span:
        assert isinstance(node, ast.stmt | ast.expr | ast.ExceptHandler)
        start = self._offset(node.lineno, node.col_offset)
        end = self._offset(node.end_lineno or node.lineno, node.end_col_offset or 0)
        return self.snippet.at.part(start, end)

    def quote(self, node: ast.AST) -> str:
        at = self.span(node)
        return at.source.plain[at.start : min(at.end, at.start + _LONGEST_QUOTE)]

    def _offset(self, number: int, column: int) -> int:
        """The offset in the snippet of a line and a column, which `ast` counts in UTF-8 bytes."""
        number = min(number, len(self._lines))
        line, column = self._lines[number - 1], column + self._indent
        if not line.isascii():
            column = len(line[:column].encode(errors="replace")[:column].decode(errors="ignore"))
        return self._starts[number - 1] + column

    def _walk(self, body: list[ast.stmt]) -> Iterator[CodeStatement]:
        stack = [
            CodeStatement(node, _own_nodes(node), last=node is body[-1]) for node in body[::-1]
        ]
        while stack:
            yield (statement := stack.pop())
            stack += reversed(list(self._nested(statement)))

    def _nested(self, outer: CodeStatement) -> Iterator[CodeStatement]:
        """The statements that stand directly inside one."""
        node = outer.node
        if isinstance(node, Callback):
            outer = outer._replace(callback=node.name.rpartition(".")[2] or "it", last=False)
        elif isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef):
            outer = CodeStatement(node, [], node.name, definition=outer.definition or node.name)
        elif isinstance(node, ast.ClassDef):
            outer = outer._replace(definition=outer.definition or node.name)
        elif isinstance(node, ast.ExceptHandler):
            outer = outer._replace(in_handler=True)
        elif isinstance(node, ast.For | ast.While | ast.AsyncFor):
            outer = outer._replace(last=False, loop=node)
        for field in _BLOCKS:
            inner, nodes = outer, getattr(node, field, [])
            if isinstance(node, ast.If | ast.While) and nodes:
                guard = CodeGuard(self.quote(node.test), field == "body")
                inner = outer._replace(guards=guard.inside(outer.guards))
            elif isinstance(node, ast.Try) and field == "body":
                inner = outer._replace(attempts=(*outer.attempts, node))
            for child in nodes:
                ends = field in ("handlers", "cases") or child is nodes[-1]
                yield inner._replace(node=child, nodes=_own_nodes(child), last=inner.last and ends)


def _own_nodes(statement: ast.AST) -> list[ast.AST]:
    found = [statement]
    for field, value in ast.iter_fields(statement):
        for part in value if isinstance(value, list) else [value]:
            if field not in _BLOCKS and isinstance(part, ast.AST):
                found += ast.walk(part)
    return found


def _used(statements: list[CodeStatement], names: set[str]) -> list[CodeStatement]:
    """The statements of a module that run on import, or by way of these names."""
    kept = [s for s in statements if not any(re.search(_RUN_AS_PROGRAM, test) for test in s.tests)]
    mentions: dict[str, set[str]] = defaultdict(set)
    for statement in kept:
        if not dotted(getattr(statement.node, "targets", [None])[0]).startswith("module.exports"):
            found = (node.id for node in statement.nodes if isinstance(node, ast.Name))
            mentions[statement.definition].update(found)
    used = ["", *names]
    for name in used:
        used += mentions.pop(name, ())
    live = set(used)
    return [statement for statement in kept if statement.definition in live]


def dotted(node: ast.AST | None) -> str:
    """The name in an expression, as in `os.path.join`, from after any call or subscript."""
    parts = []
    while isinstance(node, ast.Attribute):
        parts.append(node.attr)
        node = node.value
    parts.append(node.id if isinstance(node, ast.Name) else "")
    return ".".join(reversed(parts))


def last_name(node: ast.AST | None) -> str:
    """The last part of a dotted name: `join` for `os.path.join`."""
    return dotted(node).rpartition(".")[2]


def called(node: ast.AST | None) -> str:
    """The name of the function that a call, or a statement made of one, calls."""
    node = node.value if isinstance(node, ast.Expr) else node
    return dotted(node.func) if isinstance(node, ast.Call) else ""


def caught_by(handler: ast.ExceptHandler) -> list[str]:
    if handler.type is None:
        return ["BaseException"]
    types = handler.type.elts if isinstance(handler.type, ast.Tuple) else [handler.type]
    return [last_name(node) for node in types]


def string(node: ast.AST | None) -> str | None:
    return node.value if isinstance(node, ast.Constant) and isinstance(node.value, str) else None


def keyword(call: ast.Call, name: str) -> ast.expr | None:
    return next((given.value for given in call.keywords if given.arg == name), None)


def flags_of(call: ast.Call) -> list[str]:
    """The flags that a call declares: `"-y", "--yes"`, or commander's `"-y, --yes"`."""
    texts = (text for argument in call.args if (text := string(argument)) and text[0] == "-")
    return [flag for text in texts for flag in re.findall(r"(?<![\w<\[-])--?\w[\w-]*", text)]


def is_empty(value: ast.expr | None) -> bool:
    """Whether a value could pass for a real result with nothing in it: `[]`, `""` or `0`."""
    if isinstance(value, ast.List | ast.Dict):
        return not (value.elts if isinstance(value, ast.List) else value.keys)
    if isinstance(value, ast.Tuple):
        return all(map(is_empty, value.elts))
    if isinstance(value, ast.Call):
        is_collection = called(value) in ("set", "list", "dict", "Set", "Map")
        return is_collection and not (value.args or value.keywords)
    constant = value.value if isinstance(value, ast.Constant) else None
    return constant in ("", ...) or (type(constant) is int and constant == 0)
