"""Finds the places where Python code lets a failure pass for a success."""

import ast
import re
from collections.abc import Iterator
from itertools import takewhile
from typing import Literal

from ..facts import Swallows
from ..shell.parser import split_commands
from ..vocabulary import is_a
from .exits import read_false_successes
from .parser import PythonCode, called, caught_by, dotted, string

_ANY_FAILURE = {"BaseException", "Exception"}
_REAL_FAILURES = {
    *_ANY_FAILURE,
    *("OSError", "IOError", "PermissionError", "CalledProcessError", "SubprocessError"),
    *("RequestException", "HTTPError", "URLError", "JSONDecodeError", "UnicodeDecodeError"),
    *("YAMLError", "ParseError", "SyntaxError", "TimeoutExpired", "TimeoutError", "Timeout"),
    *("ConnectionError", "ClientError", "TOMLDecodeError", "BadZipFile"),
}
_FETCH_FAILURES = {"RequestException", "HTTPError", "URLError", "ClientError"}
_COLLECTS = (".append", ".extend", ".add", ".update")
_STARTS_PROCESS = ("subprocess.run", "subprocess.call", "os.system")
_TIDIES_UP = (
    r"(?:^|\.)(?:close|unlink|remove|rmtree|rmdir|kill\w*|terminate|chmod|reconfigure|flush|quit"
    r"|shutdown|cleanup|stop|mkdir|makedirs|setlocale|load_dotenv)$|^webbrowser"
)


def read_swallows(code: PythonCode) -> Iterator[Swallows]:
    for statement in code.statements:
        node = statement.node
        if isinstance(node, ast.Try):
            yield from _silent_handlers(code, node)
        elif isinstance(node, ast.With):
            yield from _suppressed(code, node)
    if code.snippet.origin == "script":
        yield from _unchecked_processes(code)
        yield from read_false_successes(code)


def _silent_handlers(code: PythonCode, attempt: ast.Try) -> Iterator[Swallows]:
    if all(_is_optional(node) for node in attempt.body):
        return
    for handler in attempt.handlers:
        caught = _REAL_FAILURES.intersection(caught_by(handler))
        only = handler.body[-1]
        if not caught or not all(_gives_nothing(n) or _only_whispers(n) for n in handler.body):
            continue
        # `try: return first_way()` followed by a second way is an alternative, not a loss.
        tries_another = isinstance(only, ast.Pass) and isinstance(attempt.body[-1], ast.Return)
        is_emptied = bool(caught & _FETCH_FAILURES) and isinstance(only, ast.Assign)
        is_lost = bool(caught & _ANY_FAILURE) or is_emptied or _loses_item(attempt, only)
        yield Swallows(
            at=code.span(handler),
            block=code.snippet.block,
            snippet=code.snippet,
            how="exception",
            subject=", ".join(caught_by(handler)) if handler.type else "any exception",
            means=code.quote(only),
            doubtful=tries_another or not is_lost,
        )


def _loses_item(attempt: ast.Try, response: ast.stmt) -> bool:
    """A narrow handler is a planned fallback, unless a result comes out shorter for it."""
    if isinstance(response, ast.Continue):
        return True
    if isinstance(response, ast.Return):
        return not isinstance(response.value, ast.Dict)  # no settings, as a rule
    return isinstance(response, ast.Pass) and any(
        isinstance(node, ast.AugAssign) or called(node).endswith(_COLLECTS) for node in attempt.body
    )


def _is_optional(node: ast.stmt) -> bool:
    if isinstance(node, ast.If | ast.For) and not node.orelse:
        return all(re.search(_TIDIES_UP, called(inner)) for inner in node.body)
    is_import = isinstance(node, ast.Import | ast.ImportFrom)
    return is_import or bool(re.search(_TIDIES_UP, called(node)))


def _gives_nothing(node: ast.stmt) -> bool:
    """`None` and `False` can be told from a result. An empty list, or zero, cannot."""
    value = node.value if isinstance(node, ast.Return | ast.Assign | ast.Expr) else None
    if isinstance(node, ast.Assign) and dotted(node.targets[0]) in ("ok", "success", "valid"):
        return False
    if isinstance(value, ast.List | ast.Dict):
        return not (value.elts if isinstance(value, ast.List) else value.keys)
    if isinstance(value, ast.Tuple):
        return all(_gives_nothing(ast.Expr(part)) for part in value.elts)
    if isinstance(value, ast.Call):
        return called(value) in ("set", "list", "dict") and not (value.args or value.keywords)
    if isinstance(value, ast.Constant):
        if value.value == "":
            return True
        return value.value is ... or (type(value.value) is int and value.value == 0)
    return isinstance(node, ast.Pass | ast.Continue)


def _only_whispers(node: ast.stmt) -> bool:
    """A debug line is not shown unless somebody asks for it."""
    return called(node).endswith(".debug")


def _suppressed(code: PythonCode, block: ast.With) -> Iterator[Swallows]:
    call = block.items[0].context_expr
    if not isinstance(call, ast.Call) or called(call).rpartition(".")[2] != "suppress":
        return
    names = [dotted(argument).rpartition(".")[2] for argument in call.args]
    if _REAL_FAILURES.intersection(names) and not all(map(_is_optional, block.body)):
        yield _swallows(code, call, "exception", ", ".join(names), code.quote(call))


def _unchecked_processes(code: PythonCode) -> Iterator[Swallows]:
    """Commands started so that their failure raises nothing, in code that reads no status."""
    if re.search(r"returncode|(?<!sys)\.stderr", code.snippet.text):
        return
    for statement in code.statements:
        node = statement.node
        call = node.value if isinstance(node, ast.Expr | ast.Assign | ast.Return) else None
        while isinstance(call, ast.Call | ast.Attribute) and called(call) not in _STARTS_PROCESS:
            call = call.func if isinstance(call, ast.Call) else call.value
        if not isinstance(call, ast.Call) or not call.args:
            continue
        # The other two return the status, so whoever keeps their result has it.
        if called(call) != "subprocess.run" and not isinstance(node, ast.Expr):
            continue
        if any(k.arg in ("check", None) for k in call.keywords):
            continue
        words = call.args[0].elts if isinstance(call.args[0], ast.List) else call.args[:1]
        written = " ".join(takewhile(bool, (string(word) or "" for word in words[:3])))
        for command in split_commands(written)[:1]:
            if not is_a(command, "trivial", "probes", "best_effort"):
                yield _swallows(code, call, "status", command.program, called(call))


def _swallows(
    code: PythonCode, node: ast.AST, how: Literal["status", "exception"], subject: str, means: str
) -> Swallows:
    snippet = code.snippet
    return Swallows(
        at=code.span(node),
        block=snippet.block,
        snippet=snippet,
        how=how,
        subject=subject,
        means=means,
    )
