"""Finds where a Python script reports an error and then exits 0."""

import ast
import re
from collections.abc import Iterator

from ..facts import Swallows
from ..vocabulary import HARMLESS_WORDS, reports_error
from .parser import CodeStatement, PythonCode, called, caught_by, dotted

_NOT_FAILURES = {"KeyboardInterrupt", "BrokenPipeError", "SystemExit", "StopIteration", "EOFError"}
_LOGS_ERROR = r"(?!.*parser).*\.(?:error|exception|critical|fatal|print_exc)"
_PRINTS = rf"e?print|log|.*(?:stderr|stdout)\.write|.*\.(?:echo|secho|print)|{_LOGS_ERROR}"
_EXITS = ("sys.exit", "exit", "quit", "os._exit", "SystemExit", "typer.Exit", "ctx.exit")
_FATAL = r"_?(?:die|fail|fatal|abort|bail|error_exit)"


def read_false_successes(code: PythonCode) -> Iterator[Swallows]:
    status = _ExitStatus(code)
    for statement in code.statements:
        node = statement.node
        if isinstance(node, ast.ExceptHandler):
            branches = [] if _NOT_FAILURES.issuperset(caught_by(node)) else [node.body]
        elif isinstance(node, ast.If):
            branches = [node.body, node.orelse]
        elif isinstance(node, ast.FunctionDef) and re.fullmatch(_FATAL, node.name):
            branches = [node.body] if _exit_call(node.body[-1]) else []
        else:
            continue
        for body in branches:
            prints = [n for n in body if re.fullmatch(_PRINTS, called(n))]
            said = " ".join(map(code.quote, prints))
            # An error in a JSON result is one that the caller can read.
            if not said or re.search(rf"{HARMLESS_WORDS}|dumps\(|stringify\(", said):
                continue
            if any(map(_may_fail, body[:-1])):
                continue
            is_error = reports_error(" ".join(re.findall(r"""["'`][^"'`]*["'`]""", said)))
            is_error |= any(re.fullmatch(_LOGS_ERROR, called(n)) for n in prints)
            if isinstance(node, ast.If) and not is_error:
                continue
            only_says = all(n in prints or isinstance(n, ast.Continue | ast.Break) for n in body)
            goes_on = is_error and only_says and status.cannot_fail_after(statement)
            if goes_on or status.is_zero_after(statement, body[-1]):
                first = code.span(node if body is node.body else body[0])
                message = re.search(r"""["'`]([^"'`{$\n]{4,60})""", said)
                yield Swallows(
                    at=first.part(0, code.span(body[-1]).end - first.start),
                    snippet=code.snippet,
                    how="exit-zero",
                    subject=message[1].strip(" :") if message else "an error",
                )


class _ExitStatus:
    """Works out whether the script can still exit with a failure after a statement."""

    def __init__(self, code: PythonCode) -> None:
        self._status_is_lost = _entry_points(code)
        self._last_failure = {
            statement.function: statement.node.lineno
            for statement in code.statements
            if isinstance(statement.node, ast.stmt) and _may_fail(statement.node)
        }

    def is_zero_after(self, statement: CodeStatement, end: ast.stmt) -> bool:
        """Whether a branch with this last statement ends the run with status 0."""
        function = statement.function
        in_main = function in self._status_is_lost and not statement.callback
        if isinstance(end, ast.Return):
            return in_main and (self._status_is_lost[function] or _is_zero(end.value))
        if _exit_call(end):
            return not _may_fail(end)
        ends_run = statement.last and (in_main or not function)
        return ends_run and bool(re.fullmatch(_PRINTS, called(end)))

    def cannot_fail_after(self, statement: CodeStatement) -> bool:
        function, line = statement.function, getattr(statement.node, "lineno", 0)
        on_main_path = not function or function in self._status_is_lost
        # Module code that goes on into `main()` can still fail there.
        goes_into_main = not function and self._status_is_lost and not statement.last
        on_main_path &= not statement.callback
        return on_main_path and not goes_into_main and self._last_failure.get(function, 0) < line


def _entry_points(code: PythonCode) -> dict[str, bool]:
    """The functions with which the run ends, and whether each one's return value is dropped."""
    found = {}
    tail_calls: dict[str, list[tuple[str, bool]]] = {}
    for statement in code.statements:
        node = statement.node
        if isinstance(node, ast.FunctionDef):
            # click and typer ignore what a command returns.
            if any(called(d).endswith(".command") for d in node.decorator_list):
                found[node.name] = True
        elif isinstance(node, ast.Expr) and called(node).endswith("set_defaults"):
            assert isinstance(node.value, ast.Call)
            handlers = [(dotted(k.value), False) for k in node.value.keywords]
            tail_calls.setdefault("<handler>", []).extend(handlers)
        elif statement.last and (tail := _tail_call(node)):
            tail_calls.setdefault(statement.function, []).append(tail)
    pending = list(tail_calls.get("", []))
    while pending:
        name, dropped = pending.pop()
        name = "<handler>" if re.fullmatch(r"\w+\.(?:func|handler|fn)", name) else name
        if name not in found:
            found[name] = dropped
            pending += [(inner, dropped or lost) for inner, lost in tail_calls.get(name, [])]
    defined = {statement.function for statement in code.statements}
    return {name: dropped for name, dropped in found.items() if name in defined}


def _tail_call(node: ast.AST) -> tuple[str, bool] | None:
    """The function that a statement calls, and whether the statement drops its value."""
    inner = node.value if isinstance(node, ast.Expr | ast.Return) else getattr(node, "exc", None)
    dropped = not isinstance(node, ast.Return)
    while isinstance(inner, ast.Call):
        name = called(inner)
        if name not in (*_EXITS, "asyncio.run"):
            return name, dropped
        dropped &= name == "asyncio.run"
        inner = inner.args[0] if inner.args else None
    return None


def _exit_call(node: ast.stmt) -> ast.Call | None:
    call = node.value if isinstance(node, ast.Expr) else getattr(node, "exc", None)
    return call if isinstance(call, ast.Call) and called(call) in _EXITS else None


def _may_fail(node: ast.stmt) -> bool:
    if call := _exit_call(node):
        return not all(map(_is_zero, [*call.args, *(k.value for k in call.keywords)]))
    if isinstance(node, ast.Return):
        return not _is_zero(node.value)
    is_fatal = re.fullmatch(rf"{_FATAL}|.*parser\.(?:error|exit)", called(node))
    return isinstance(node, ast.Raise | ast.Assert) or bool(is_fatal)


def _is_zero(node: ast.expr | None) -> bool:
    return node is None or (isinstance(node, ast.Constant) and node.value in (0, None))
