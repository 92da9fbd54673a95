"""Finds the exception handlers that let a failure pass for a success."""

import ast
import builtins
import re
from collections.abc import Iterator

from ..facts import Swallows
from .parser import (
    CodeStatement,
    PythonCode,
    called,
    caught_by,
    dotted,
    is_empty,
    last_name,
    string,
)

_ANY_FAILURE = {"BaseException", "Exception"}
_REAL_FAILURES = {
    *_ANY_FAILURE,
    *("OSError", "IOError", "PermissionError", "CalledProcessError", "SubprocessError"),
    *("RequestException", "HTTPError", "URLError", "JSONDecodeError", "UnicodeDecodeError"),
    *("YAMLError", "ParseError", "SyntaxError", "TimeoutExpired", "TimeoutError", "Timeout"),
    *("ConnectionError", "ClientError", "TOMLDecodeError", "BadZipFile"),
}
_FETCH_FAILURES = {"RequestException", "HTTPError", "URLError", "ClientError"}
_COLLECTS = (".append", ".extend", ".add", ".update", ".push")
_READS_FILE = r"(?:^|\.)(?:open|read\w*|load|safe_load|parse|listdir|scandir)$"
_REACHES_OUT = (
    r"^(?:requests|httpx|axios|subprocess|shutil)\.|^(?:fetch|exec)$|\.(?:post|put|execute)$"
    r"|(?:^|\.)(?:urlopen|query|(?:exec|execFile|spawn)Sync|writeFile\w*|write_text|sendmail)$"
)
_OWN_FUNCTION = r"(?!.*Sync$|parse(?:Int|Float)|is_?[A-Z_]|Path)(?:self\.|this\.)?[a-z_]\w*"
_HOUSEKEEPING = r"(?i)kill|close|clean|clear|sweep|reap|prune|cache|telemetry|(?:^|_)log"
_TIDIES_UP = (
    r"(?:^|\.)(?:close|unlink|remove|rmtree|rmdir|kill\w*|terminate|chmod|reconfigure|flush|quit"
    r"|shutdown|cleanup|stop|mkdir|makedirs|setlocale|load_dotenv|rm|destroy|end|disconnect|dispose"
    r"|cancel|require|import)(?:Sync)?$|^webbrowser"
)


def read_swallows(code: PythonCode) -> Iterator[Swallows]:
    for statement, attempt in code.find(ast.Try):
        yield from _silent_handlers(code, statement, attempt)
    for _, block in code.find(ast.With):
        yield from _suppressed(code, block)


def _silent_handlers(
    code: PythonCode, statement: CodeStatement, attempt: ast.Try
) -> Iterator[Swallows]:
    if all(_is_optional(node) for node in attempt.body):
        return
    for handler in attempt.handlers:
        caught = _REAL_FAILURES.intersection(caught_by(handler))
        only = handler.body[-1]
        if not caught or not all(_gives_nothing(n) or _is_debug_line(n) for n in handler.body):
            continue
        subject = ", ".join(caught_by(handler)) if handler.type else "any exception"
        means = "{}" if code.is_javascript and isinstance(only, ast.Pass) else code.quote(only)
        found = code.swallows(handler, "exception", subject, means.rstrip(";"))
        found.doubtful = (
            statement.in_handler
            or _is_housekeeping(code, statement.function)
            or _tries_another(statement, only)
            or not _loses_work(code, statement, attempt, handler)
        )
        yield found


def _is_housekeeping(code: PythonCode, function: str) -> bool:
    """Whether the function, or every function that calls it, is named as housekeeping."""
    if re.search(_HOUSEKEEPING, function):
        return True
    callers = code.callers.get(function)
    return bool(callers and all(re.search(_HOUSEKEEPING, caller) for caller in callers))


def _tries_another(attempt: CodeStatement, response: ast.stmt) -> bool:
    """Whether the attempt is one of several, of which the first that works ends the search."""
    is_passed_over = isinstance(response, ast.Pass | ast.Continue)
    searched = attempt.loop or (attempt.node if is_passed_over else ast.Pass())
    return any(isinstance(node, ast.Return | ast.Break) for node in ast.walk(searched))


def _loses_work(
    code: PythonCode, statement: CodeStatement, attempt: ast.Try, handler: ast.ExceptHandler
) -> bool:
    """Whether something that was to be read, fetched or done is missing from the result."""
    work = _work(attempt.body)
    reads = any(re.search(_READS_FILE, name) for name in work)
    reaches_out = any(re.search(_REACHES_OUT, name) for name in work)
    # JavaScript has no narrow handler: a comment names the expected failure.
    is_expected = code.is_javascript and re.search(r"/[/*]", code.quote(handler))
    is_vital = any(re.search("fetch|exec|post|query", name) for name in work) or (
        reads and statement.loop
    )
    if not work or (is_expected and not is_vital) or _only_misses_program(handler, work):
        return False
    caught, response = set(caught_by(handler)), handler.body[-1]
    is_broad = reaches_out if code.is_javascript else bool(caught & _ANY_FAILURE)
    if isinstance(response, ast.Return | ast.Assign):
        if isinstance(response.value, ast.Dict):  # no settings, as a rule
            return reaches_out and (is_broad or bool(caught & _FETCH_FAILURES))
        if string(response.value) == "":  # mostly the text of an optional file
            return reaches_out and isinstance(response, ast.Return)
        if code.is_javascript:  # it tests for a file by failing to read it
            return isinstance(response.value, ast.List) and (reaches_out or not reads)
        return is_broad or isinstance(response, ast.Return) or bool(caught & _FETCH_FAILURES)
    collects = any(
        isinstance(node, ast.AugAssign) or called(node).endswith(_COLLECTS)
        for node in ast.walk(statement.loop or ast.Pass())
    )
    return is_broad or collects


def _only_misses_program(handler: ast.ExceptHandler, work: list[str]) -> bool:
    """Whether the handler catches only a missing program, and not a program that fails."""
    return caught_by(handler) == ["OSError"] and all(n.startswith("subprocess.") for n in work)


def _work(body: list[ast.stmt]) -> list[str]:
    """The calls that read, fetch or delegate. Parsing is not one: logs hold lines to pass over."""
    names = (called(n) for node in body for n in ast.walk(node) if isinstance(n, ast.Call))
    return [
        name
        for name in names
        if re.search(f"{_READS_FILE}|{_REACHES_OUT}", name)
        or (re.fullmatch(_OWN_FUNCTION, name) and not hasattr(builtins, name))
        if not re.search(_HOUSEKEEPING, name)
    ]


def _is_optional(node: ast.stmt) -> bool:
    if isinstance(node, ast.If | ast.For) and not node.orelse:
        return all(re.search(_TIDIES_UP, called(inner)) for inner in node.body)
    is_import = isinstance(node, ast.Import | ast.ImportFrom)
    return is_import or bool(re.search(_TIDIES_UP, called(getattr(node, "value", None))))


def _gives_nothing(node: ast.stmt) -> bool:
    if isinstance(node, ast.Assign) and dotted(node.targets[0]) in ("ok", "success", "valid"):
        return False
    if isinstance(node, ast.Return | ast.Assign | ast.Expr):
        return is_empty(node.value)
    return isinstance(node, ast.Pass | ast.Continue)


def _is_debug_line(node: ast.stmt) -> bool:
    """Whether the statement is a debug line, which is not shown by default."""
    return called(node).endswith(".debug")


def _suppressed(code: PythonCode, block: ast.With) -> Iterator[Swallows]:
    call = block.items[0].context_expr
    if not isinstance(call, ast.Call) or last_name(call.func) != "suppress":
        return
    names = [last_name(argument) for argument in call.args]
    if _REAL_FAILURES.intersection(names) and not all(map(_is_optional, block.body)):
        found = code.swallows(call, "exception", ", ".join(names), code.quote(call))
        found.doubtful = not _work(block.body)
        yield found
