"""The environment variables that a script needs, and those that it tests for."""

import ast
import re
from collections.abc import Iterator

from ...facts import Checks
from ..facts import UsesVariable
from ..vocabulary import is_ambient, is_secret
from .parser import PythonCode, called, dotted, string

_GETS_VARIABLE = ("os.getenv", "getenv", "os.environ.get", "environ.get")


def read_variables(code: PythonCode) -> Iterator[Checks | UsesVariable]:
    snippet = code.snippet
    needed = [(s, node, name) for s, node in code.nodes if (name := _required_variable(node))]
    if not needed:
        return
    tests = [s.node.test for s in code.statements if hasattr(s.node, "test")]
    tests += [node.test for _, node in code.nodes if isinstance(node, ast.IfExp)]
    tested = {word for test in tests for word in re.findall(r"\w+", code.quote(test))}
    in_lists = _listed_strings(code)
    seen = set()
    for statement, node, name in needed:
        if name in seen or is_ambient(name):
            continue
        seen.add(name)
        holder = statement.node.targets[0] if isinstance(statement.node, ast.Assign) else None
        raises = isinstance(node, ast.Subscript)
        is_tested = name in tested or name in in_lists or "KeyError" in statement.caught
        held = dotted(holder).rpartition(".")[2] if holder else ""
        passed_on = isinstance(statement.node, ast.Return) or any(
            isinstance(other, ast.BoolOp) for other in statement.expressions()
        )
        at, block = code.span(node), snippet.block
        if is_tested or (not raises and (held in tested or passed_on)):
            yield Checks(at=at, block=block, names=frozenset({name}))
        elif raises or is_secret(name):
            yield UsesVariable(at=at, block=block, snippet=snippet, name=name)


def _listed_strings(code: PythonCode) -> set[str | None]:
    """The strings in the code's lists, such as a list of required variables that it loops over."""
    lists = (node for _, node in code.nodes if isinstance(node, ast.List | ast.Tuple | ast.Set))
    return {string(element) for node in lists for element in node.elts}


def _required_variable(node: ast.AST) -> str | None:
    """The environment variable that an expression reads with no default."""
    if isinstance(node, ast.Subscript) and isinstance(node.ctx, ast.Load):
        return string(node.slice) if dotted(node.value) in ("os.environ", "environ") else None
    if isinstance(node, ast.Call) and called(node) in _GETS_VARIABLE and node.args:
        has_default = node.keywords or (node.args[1:] and string(node.args[1]) != "")
        return None if has_default else string(node.args[0])
    return None
