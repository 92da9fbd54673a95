"""Which of a script's subcommands get as far as a statement."""

import ast
import re

from .parser import PythonCode, Statement, called, dotted, string


def subcommands_reaching(code: PythonCode, target: Statement) -> dict[str, bool]:
    """Each declared subcommand, and whether it may. All may, unless every way there names some."""
    declared = [
        (statement, name)
        for statement, call in code.calls
        if called(call).endswith("add_parser") and call.args and (name := string(call.args[0]))
    ]
    names = {name for _, name in declared}
    reaching: set[str] = set()
    pending, seen = [target] if names else [], set()
    for statement in pending:
        guards = statement.guard.chain() if statement.guard else ()
        tests = (re.fullmatch(r"""[\w.]+ == ["'](.+?)["']""", g.text) for g in guards if g.holds)
        named = names.intersection(test[1] for test in tests if test)
        parser, _, method = called(statement.node).rpartition(".")
        if method == "set_defaults":
            named = {name for made, name in declared if _target(made) == parser}
        reaching |= named
        if not named and statement.function not in seen:
            seen.add(statement.function)
            users = [s for s, node in code.nodes if _is_name(node, statement.function)]
            pending += users
            reaching |= set() if users else names
    return {name: name in reaching for name in names}


def _target(statement: Statement) -> str | None:
    return dotted(statement.node.targets[0]) if isinstance(statement.node, ast.Assign) else None


def _is_name(node: ast.AST, name: str) -> bool:
    return bool(name) and dotted(node).rpartition(".")[2] == name
