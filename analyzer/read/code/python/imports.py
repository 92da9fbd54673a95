"""The local modules that a script imports, and what it uses of each."""

import ast
import re
import sys
from collections.abc import Iterator

from ..facts import Imports
from ..scripts import module_paths
from .parser import CodeStatement, PythonCode, called, dotted, string
from .prompts import PromptReader

_SUFFIXES = (".js", ".ts", ".mjs", ".cjs", "/index.js", "/index.ts")


def read_imports(code: PythonCode, prompts: PromptReader) -> Iterator[Imports]:
    """An import for each path that each module may have."""
    mentioned = {node.id for _, node in code.find(ast.Name)}.union(code.snippet.imported or ())
    members = {(dotted(node.value), node.attr) for _, node in code.find(ast.Attribute)}
    for statement in code.statements:
        for module, bound in _imported(statement):
            for path in _paths(module, code):
                names = {name for name, local in bound.items() if local in mentioned}
                names |= {name for owner, name in members if owner in bound.values()}
                yield Imports(
                    at=code.span(statement.node),
                    block=code.snippet.block,
                    condition=statement.condition,
                    path=path,
                    runs=True,
                    names={name: prompts.around_function.get(name, frozenset()) for name in names},
                )


def _imported(statement: CodeStatement) -> Iterator[tuple[str, dict[str, str]]]:
    """Each module, with the names taken from it and what they are called here."""
    node = statement.node
    if isinstance(node, ast.Import):
        yield from ((alias.name, {"": alias.asname or alias.name}) for alias in node.names)
    elif isinstance(node, ast.ImportFrom):
        module = "." * node.level + (node.module or "")
        bound = {alias.name: alias.asname or alias.name for alias in node.names}
        yield module, bound
        if "/" not in module:  # a name may itself be a module of the package
            package = f"{module}." if node.module else module
            yield from ((package + name, {"": local}) for name, local in bound.items())
    elif isinstance(node, ast.Assign | ast.Expr) and called(node.value) in ("require", "import"):
        names = [n.id for n in statement.nodes if isinstance(n, ast.Name)]
        for module in filter(None, map(string, statement.nodes)):
            yield module, {name: name for name in names}


def _paths(module: str, code: PythonCode) -> list[str]:
    if not code.is_javascript:
        is_standard = module.partition(".")[0] in sys.stdlib_module_names
        return [] if is_standard else module_paths(module, "__init__")
    if not module.startswith(".") or module.endswith(".json"):
        return []
    if re.search(r"\.[mc]?[jt]s$", module):  # TypeScript imports `a.ts` as `a.js`
        return list(dict.fromkeys([module, module[:-2] + "ts"]))
    return [module + suffix for suffix in _SUFFIXES]
