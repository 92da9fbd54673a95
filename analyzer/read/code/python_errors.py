"""Finds the places where Python code lets a failure pass for a success."""

import ast
import re
from collections.abc import Iterator

from .facts import Swallows
from .python import PythonCode, Statement, called, caught_by
from .vocabulary import HARMLESS_WORDS, reports_error

_ANY_FAILURE = {"BaseException", "Exception"}
_REAL_FAILURES = {
    *_ANY_FAILURE,
    *("OSError", "IOError", "PermissionError", "CalledProcessError", "SubprocessError"),
    *("RequestException", "HTTPError", "URLError", "JSONDecodeError", "UnicodeDecodeError"),
    *("YAMLError", "ParseError", "SyntaxError"),
}
_NOT_FAILURES = {"KeyboardInterrupt", "BrokenPipeError", "SystemExit", "StopIteration", "EOFError"}
_TIDIES_UP = (
    r"(?:^|\.)(?:close|unlink|remove|rmtree|rmdir|kill\w*|terminate|chmod|reconfigure|flush|quit"
    r"|shutdown|cleanup|stop|mkdir|makedirs|setlocale|load_dotenv)$|^webbrowser"
)
_PRINTS = r"(?!.*parser)(?:print|.*\.(?:write|error|exception|critical|echo|secho|print|print_exc))"


def read_swallows(code: PythonCode) -> Iterator[Swallows]:
    status_is_lost = _entry_points(code)
    for statement in code.statements:
        node = statement.node
        if isinstance(node, ast.Try):
            yield from _silent_handlers(code, node)
        if isinstance(node, ast.ExceptHandler | ast.If) and code.snippet.origin == "script":
            yield from _exit_zero(code, statement, node, status_is_lost)


def _silent_handlers(code: PythonCode, attempt: ast.Try) -> Iterator[Swallows]:
    if all(_is_optional(node) for node in attempt.body):
        return
    for handler in attempt.handlers:
        caught = _REAL_FAILURES.intersection(caught_by(handler))
        only = handler.body[0]
        if not caught or len(handler.body) > 1 or not _gives_nothing(only):
            continue
        # `try: return first_way()` followed by a second way is an alternative, not a loss.
        tries_another = isinstance(only, ast.Pass) and isinstance(attempt.body[-1], ast.Return)
        yield Swallows(
            at=code.span(handler),
            block=code.snippet.block,
            snippet=code.snippet,
            how="exception",
            subject=", ".join(caught_by(handler)) if handler.type else "any exception",
            means=code.quote(only),
            doubtful=tries_another,
        )


def _is_optional(node: ast.stmt) -> bool:
    if isinstance(node, ast.If | ast.For) and not node.orelse:
        return all(re.search(_TIDIES_UP, called(inner)) for inner in node.body)
    is_import = isinstance(node, ast.Import | ast.ImportFrom)
    return is_import or bool(re.search(_TIDIES_UP, called(node)))


def _gives_nothing(node: ast.stmt) -> bool:
    """`None` and `False` can be told from a result. An empty list, or zero, cannot."""
    value = node.value if isinstance(node, ast.Return | ast.Assign | ast.Expr) else None
    if isinstance(value, ast.List | ast.Dict):
        return not (value.elts if isinstance(value, ast.List) else value.keys)
    if isinstance(value, ast.Constant):
        return value.value is ... or (type(value.value) is int and value.value == 0)
    return isinstance(node, ast.Pass | ast.Continue)


def _entry_points(code: PythonCode) -> dict[str, bool]:
    """The function that the module ends by calling, and whether its return value is dropped."""
    found = {}
    for statement in code.statements:
        node = statement.node
        if statement.function or not statement.last:
            continue
        inner = node.value if isinstance(node, ast.Expr) else getattr(node, "exc", None)
        dropped = True
        while isinstance(inner, ast.Call):
            name = called(inner)
            if name not in ("sys.exit", "exit", "SystemExit", "asyncio.run"):
                found[name] = dropped
                break
            dropped &= name == "asyncio.run"
            inner = inner.args[0] if inner.args else None
    return found


def _exit_zero(
    code: PythonCode,
    statement: Statement,
    node: ast.ExceptHandler | ast.If,
    status_is_lost: dict[str, bool],
) -> Iterator[Swallows]:
    is_handler = isinstance(node, ast.ExceptHandler)
    if isinstance(node, ast.ExceptHandler) and _NOT_FAILURES.issuperset(caught_by(node)):
        return
    said = " ".join(code.quote(n) for n in node.body if re.fullmatch(_PRINTS, called(n)))
    # An error in a JSON result is one that the caller can read.
    if not said or "json" in said or re.search(HARMLESS_WORDS, said):
        return
    if not is_handler and not reports_error(" ".join(re.findall(r"""["'][^"']*["']""", said))):
        return
    end, in_main = node.body[-1], statement.function in status_is_lost
    if isinstance(end, ast.Return):
        succeeds = in_main and (status_is_lost[statement.function] or _is_zero(end.value))
    elif isinstance(end, ast.Expr) and isinstance(end.value, ast.Call):
        if called(end) in ("sys.exit", "exit", "quit"):
            succeeds = _is_zero(end.value.args[0] if end.value.args else None)
        else:
            ends_run = statement.last and (in_main or not statement.function)
            succeeds = ends_run and bool(re.fullmatch(_PRINTS, called(end)))
    else:
        succeeds = False
    if succeeds:
        first = code.span(node)
        message = re.search(r"""["']([^"'{\n]{4,60})""", said)
        yield Swallows(
            at=first.part(0, code.span(end).end - first.start),
            block=code.snippet.block,
            snippet=code.snippet,
            how="exit-zero",
            subject=message[1].strip(" :") if message else "an error",
        )


def _is_zero(node: ast.expr | None) -> bool:
    return node is None or (isinstance(node, ast.Constant) and node.value in (0, None))
