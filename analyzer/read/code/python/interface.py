"""What a script takes and gives: its options, its JSON keys and the files that it opens."""

import ast
import re
from collections.abc import Iterator

from ..facts import Interface, Option
from ..scripts import demanded_flag
from .parser import PythonCode, called, dotted, flags_of, keyword, string

_DECLARES = r"add_argument|(?:required)?[oO]ption"
_OPENS = (
    r"open|(?:read|write)_(?:text|bytes)"
    r"|(?:read|write|append)File(?:Sync)?|(?:read|to)_(?:csv|json)|savefig"
)
_HANDS_ON = (
    r"parse_known_args|REMAINDER|ignore_unknown_options|allowUnknownOption"
    r"|(?i:(?:\.\.\.|\*|\+ |concat\(|extend\(|, )"
    r"(?:process\.|sys\.)?\w*(?:argv|args|rest)\b(?![.,]\w))"
)
_DEEPEST = 4
_STARTS_PROCESS = r"child_process|subprocess|os\.exec|Bun\.spawn|execa"
_MAY_READ_ARGUMENTS = (
    r"(?i)arg[vsp]|\bcli|typer|fire|command|docopt|absl|meow|hydra|\.(?:main|run)\("
)


def read_interface(code: PythonCode) -> Interface:
    text, declared = code.snippet.text, [call for _, call in code.calls_to(_DECLARES)]
    hands_on = re.search(_STARTS_PROCESS, text) and re.search(_HANDS_ON, text)
    parses = declared or code.calls_to("parseArgs") or _names_flag(code)
    takes_none = code.statements and not re.search(_MAY_READ_ARGUMENTS, text)
    are_written_out = all(call.args and all(map(string, call.args)) for call in declared)
    is_strict = "ArgumentParser(" in text and are_written_out
    opened = [call.args[0] for _, call in code.calls_to(_OPENS) if call.args]
    opened += (n.value for _, n in code.find(ast.Attribute) if re.fullmatch(_OPENS, n.attr))
    return Interface(
        at=code.snippet.at,
        snippet=code.snippet,
        names=frozenset(re.findall(r"\w+", text)),
        flags=frozenset(flag for call in declared for flag in flags_of(call)),
        parses_flags=bool(takes_none or (parses and not hands_on)),
        is_strict=is_strict and not re.search("BooleanOptionalAction|fromfile|argv", text),
        required=(*_required(code), *_demanded(code)),
        keys=frozenset(_printed_keys(code)),
        paths=frozenset(path for node in opened if (path := _path(code, node)) and "." in path),
    )


def _names_flag(code: PythonCode) -> bool:
    """Whether the script reads `sys.argv` itself, and spells out some long flag."""
    names = (dotted(node) for _, node in code.find(ast.Attribute) + code.find(ast.Name))
    texts = (string(node) or "" for _, node in code.find(ast.Constant))
    return (
        any(re.fullmatch(r"--(?!help)\w[\w-]*=?", text) for text in texts) and "sys.argv" in names
    )


def _required(code: PythonCode) -> Iterator[Option]:
    """The required options, where it is clear which subcommand each belongs to."""
    commands: dict[str, str] = {}
    is_simple = not re.search(r"\.(?:group|command)\(['\"]|\.group\(", code.snippet.text)
    for statement, call in code.calls_to(f"ArgumentParser|add_parser|{_DECLARES}"):
        owner, _, method = called(call).rpartition(".")
        if isinstance(statement.node, ast.Assign) and method in ("ArgumentParser", "add_parser"):
            name = string(call.args[0]) if method == "add_parser" and call.args else ""
            commands.pop(dotted(statement.node.targets[0]), None)
            if name is not None and not keyword(call, "add_help"):
                commands[dotted(statement.node.targets[0])] = name
        is_required = getattr(keyword(call, "required"), "value", None) is True
        has_other_source = any(keyword(call, name) for name in ("envvar", "prompt", "action"))
        if (statement.condition and statement.guards) or not flags_of(call) or has_other_source:
            continue
        if method == "add_argument" and is_required and owner in commands:
            yield Option(tuple(flags_of(call)), commands[owner], code.span(call))
        elif is_simple and (
            (method == "option" and is_required)
            or (method == "requiredOption" and not call.args[2:])
        ):
            yield Option(tuple(flags_of(call)), "", code.span(call))


def _demanded(code: PythonCode) -> Iterator[Option]:
    """The options that the script tests for itself: `if not month: exit("--month is required")`."""
    for statement, call, _ in code.calls:
        tests = statement.tests if re.fullmatch(r"|main|parse_?[aA]rgs", statement.function) else []
        if len(tests) == 1 and re.fullmatch(r"\(?(?:!|not )[\w.]+\)?", tests[0]) and call.args:
            flag = demanded_flag(string(call.args[0]) or "", code.snippet.text)
            if flag and not re.search(r"\benv|environ", code.snippet.text):
                yield Option((flag,), "", code.span(call))


def _printed_keys(code: PythonCode) -> Iterator[str]:
    """The keys of the JSON objects that it writes, if all of them are written out."""
    dumped = [c.args[0] for _, c, name in code.calls if name.startswith("json.dump") and c.args]
    objects = [code.assigned.get(dotted(node), node) for node in dumped]
    if all(isinstance(node, ast.Dict) and all(map(string, node.keys)) for node in objects):
        yield from (string(key) or "" for node in objects for key in getattr(node, "keys", ()))


def _path(code: PythonCode, node: ast.expr, depth: int = 0) -> str | None:
    """The path that an expression comes to, if every part of it is written out."""
    node = code.assigned.get(dotted(node), node)
    if isinstance(node, ast.BinOp) and isinstance(node.op, ast.Div):
        parts = [node.left, node.right]
    elif isinstance(node, ast.Call) and re.search(r"Path$|path\.join$|^join$", called(node)):
        parts = node.args
    else:
        return string(node)
    found = [_path(code, part, depth + 1) or "" for part in parts if depth < _DEEPEST]
    return "/".join(found) if all(found) else None
