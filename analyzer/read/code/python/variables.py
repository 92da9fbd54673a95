"""The environment variables that a script needs, and those that it tests for."""

import ast
import re
from collections.abc import Iterator

from ...facts import Checks
from ..facts import UsesVariable
from ..vocabulary import is_ambient, is_secret
from .parser import PythonCode, called, dotted, last_name, string

_GETS_VARIABLE = ("os.getenv", "getenv", "os.environ.get", "environ.get")


def read_variables(code: PythonCode) -> Iterator[Checks | UsesVariable]:
    needed = [
        (s, n, name) for s in code.statements for n in s.nodes if (name := _required_variable(n))
    ]
    if not needed:
        return
    tests = [s.node.test for s in code.statements if hasattr(s.node, "test")]
    tests += [node.test for _, node in code.find(ast.IfExp)]
    tested = {word for test in tests for word in re.findall(r"\w+", code.quote(test))}
    # A script may loop over a list of the variables that it requires.
    lists = [*code.find(ast.List), *code.find(ast.Tuple), *code.find(ast.Set)]
    in_lists = {string(element) for _, node in lists for element in ast.iter_child_nodes(node)}
    seen = set()
    for statement, node, name in needed:
        if name in seen or is_ambient(name):
            continue
        seen.add(name)
        held = (
            last_name(statement.node.targets[0]) if isinstance(statement.node, ast.Assign) else ""
        )
        raises = isinstance(node, ast.Subscript)
        is_tested = name in tested or name in in_lists or statement.catches("KeyError")
        passed_on = any(isinstance(other, ast.Return | ast.BoolOp) for other in statement.nodes)
        if is_tested or (not raises and (held in tested or passed_on)):
            yield Checks(at=code.span(node), block=code.snippet.block, names=frozenset({name}))
        elif raises or is_secret(name):
            yield UsesVariable(at=code.span(node), snippet=code.snippet, name=name)


def _required_variable(node: ast.AST) -> str | None:
    """The environment variable that an expression reads with no default."""
    if isinstance(node, ast.Subscript) and isinstance(node.ctx, ast.Load):
        return string(node.slice) if dotted(node.value) in ("os.environ", "environ") else None
    if isinstance(node, ast.Call) and called(node) in _GETS_VARIABLE and node.args:
        has_default = node.keywords or (node.args[1:] and string(node.args[1]) != "")
        return None if has_default else string(node.args[0])
    return None
