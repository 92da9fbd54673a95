"""Finds the exit statuses and HTTP statuses that a script lets pass for a success."""

import ast
import re
from collections.abc import Iterator
from itertools import takewhile

from ..facts import Swallows
from ..shell.parser import split_commands
from ..vocabulary import is_a
from .parser import CodeStatement, PythonCode, called, is_empty, last_name, string

_STARTS_PROCESS = ("subprocess.run", "subprocess.call", "os.system", "spawnSync")
_READS_STATUS = r"returncode|(?<!sys)(?<!process)\.stderr|\.status\b|\bstatus\s*[,}]"
_REFUSED = (
    r"(?i)(?:!|not )\w*(?:res|resp|response|reply|\br)\.ok"
    r"|\w+\.status(?:_?code)? (?:!==? 200|>= [34]00)"
)
_REQUESTS = r"^fetch$|\.(?:get|post)$"
_FOUND_ANY = r"\.some\(|\.length|\b(?:any|len|bool)\("
_TIMED_OUT = 124


def read_statuses(code: PythonCode) -> Iterator[Swallows]:
    if not re.search(_READS_STATUS, code.snippet.text):
        for statement in code.statements:
            yield from _unchecked_process(code, statement.node)
    for statement, branch in code.find(ast.If):
        yield from _refused_request(code, statement, branch)
        yield from _allowed_timeout(code, branch.test)


def _unchecked_process(code: PythonCode, node: ast.AST) -> Iterator[Swallows]:
    """Finds a command that is started in such a way that its failure raises nothing."""
    call = node.value if isinstance(node, ast.Expr | ast.Assign | ast.Return) else None
    while isinstance(call, ast.Call | ast.Attribute) and called(call) not in _STARTS_PROCESS:
        call = call.func if isinstance(call, ast.Call) else call.value
    if not isinstance(call, ast.Call) or not call.args:
        return
    # These two return the status, so whoever keeps their result has it.
    if called(call) in ("subprocess.call", "os.system") and not isinstance(node, ast.Expr):
        return
    if any(k.arg in ("check", None) for k in call.keywords):
        return
    words = [word for part in call.args[:2] for word in getattr(part, "elts", [part])]
    written = " ".join(takewhile(bool, (string(word) or "" for word in words[:3])))
    for command in split_commands(written)[:1]:
        if not is_a(command, "trivial", "probes", "best_effort"):
            yield code.swallows(call, "status", command.program, called(call))


def _refused_request(
    code: PythonCode, statement: CodeStatement, branch: ast.If
) -> Iterator[Swallows]:
    """Finds a refused request that passes for a result, as in `if (!reply.ok) return []`."""
    test, (response, *more) = code.quote(branch.test).strip("()"), branch.body
    if more or not re.fullmatch(_REFUSED, test):
        return
    if isinstance(response, ast.Continue):
        loop = list(ast.walk(statement.loop or response))
        is_search = any(isinstance(node, ast.Return | ast.Break) for node in loop)
        is_hidden = not is_search and any(re.search(_REQUESTS, called(node)) for node in loop)
    elif isinstance(response, ast.Return):
        result = [n.value for s, n in code.find(ast.Return) if s.function == statement.function][-1]
        is_no = getattr(response.value, "value", None) is False
        is_hidden = is_empty(response.value) or (_is_none(response.value) and _may_be_none(result))
        is_hidden |= is_no and bool(result and re.search(_FOUND_ANY, code.quote(result)))
    else:
        return
    if is_hidden:
        yield code.swallows(branch, "response", test, code.quote(response).rstrip(";"))


def _is_none(value: ast.expr | None) -> bool:
    return isinstance(value, ast.Constant) and value.value is None


def _may_be_none(value: ast.expr | None) -> bool:
    """Whether it is `found ?? null`, `found if found else None`, or a search that may fail."""
    if isinstance(value, ast.BoolOp | ast.IfExp):
        return _is_none(value.values[-1] if isinstance(value, ast.BoolOp) else value.orelse)
    is_search = called(value) == "next" and any(map(_is_none, getattr(value, "args", ())))
    return is_search or called(value).endswith(".find")


def _allowed_timeout(code: PythonCode, test: ast.expr) -> Iterator[Swallows]:
    """Finds a test that treats `timeout`'s status like 0, where nothing tells them apart."""
    numbers = {node.value for node in ast.walk(test) if isinstance(node, ast.Constant)}
    names = {last_name(node) for node in ast.walk(test)}
    is_status = {0, _TIMED_OUT} <= numbers and not names.isdisjoint(("returncode", "status"))
    if is_status and sum(node.value == _TIMED_OUT for _, node in code.find(ast.Constant)) == 1:
        yield code.swallows(test, "status", "timeout", code.quote(test))
