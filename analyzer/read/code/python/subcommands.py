"""Which of a script's subcommands get as far as a statement."""

import ast
import re

from .parser import CodeStatement, PythonCode, called, dotted, last_name, string

_EQUALS = r"""[\w.]+ == ["'](.+?)["']"""


def subcommands_reaching(code: PythonCode, target: CodeStatement) -> dict[str, bool]:
    """For each declared subcommand, whether it may reach the statement. If unsure, it may."""
    parsers = code.calls_to(".*add_parser")
    declared = [(s, name) for s, call in parsers if call.args and (name := string(call.args[0]))]
    names = {name for _, name in declared}
    mentions = [*code.find(ast.Name), *code.find(ast.Attribute)]
    reaching: set[str] = set()
    pending, seen = [target] if names else [], set()
    for statement in pending:
        tests = (re.fullmatch(_EQUALS, guard.text) for guard in statement.guards if guard.holds)
        named = names.intersection(test[1] for test in tests if test)
        parser, _, method = called(statement.node).rpartition(".")
        if method == "set_defaults":
            named = {name for made, name in declared if _target(made) == parser}
        reaching |= named
        if not named and statement.function not in seen:
            seen.add(statement.function)
            users = [s for s, node in mentions if last_name(node) == statement.function != ""]
            pending += users
            reaching |= set() if users else names
    return {name: name in reaching for name in names}


def _target(statement: CodeStatement) -> str | None:
    return dotted(statement.node.targets[0]) if isinstance(statement.node, ast.Assign) else None
