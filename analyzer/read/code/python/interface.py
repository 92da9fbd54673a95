"""What a script takes and gives: its options, its JSON keys and the files that it opens."""

import ast
import re
from collections.abc import Iterator

from ..facts import Interface, Option
from ..scripts import words_of
from .parser import PythonCode, called, dotted, flags_of, keyword, string

_DECLARES = r"add_argument|(?:required)?[oO]ption"
_OPENS = r"open|Path|(?:read|write|append)File(?:Sync)?|(?:read|to)_(?:csv|json)|savefig"
_HANDS_ON = (
    r"parse_known_args|REMAINDER|ignore_unknown_options|allowUnknownOption|fire\.Fire"
    r"|(?i:(?:\.\.\.|\*|\+ |concat\(|extend\(|, )"
    r"(?:process\.|sys\.)?\w*(?:argv|args|rest)\b(?![.,]\w))"
)
_STARTS_PROCESS = r"child_process|subprocess|os\.exec|Bun\.spawn|execa"


def read_interface(code: PythonCode) -> Interface:
    text, names = code.snippet.text, [called(call).rpartition(".")[2] for _, call in code.calls]
    declared = [
        c for (_, c), n in zip(code.calls, names, strict=True) if re.fullmatch(_DECLARES, n)
    ]
    opened = [c for (_, c), n in zip(code.calls, names, strict=True) if re.fullmatch(_OPENS, n)]
    hands_on = re.search(_HANDS_ON, text) and re.search(f"{_STARTS_PROCESS}|known_args", text)
    is_strict = "parse_args" in names and "ArgumentParser" in names and "fromfile" not in text
    is_strict &= all(c.args and all(map(string, c.args)) for c in declared)
    return Interface(
        at=code.snippet.at,
        block=code.snippet.block,
        snippet=code.snippet,
        words=words_of(text),
        names=frozenset(re.findall(r"\w+", text)),
        flags=frozenset(flag for call in declared for flag in flags_of(call)),
        parses_flags=not hands_on and (bool(declared) or "parseArgs" in names or _names_flag(code)),
        is_strict=is_strict and not hands_on and "BooleanOptionalAction" not in text,
        required=tuple(_required(code)),
        keys=frozenset(_printed_keys(code)),
        paths=frozenset(filter(None, (_literal(code, c.args[0]) for c in opened if c.args))),
    )


def _names_flag(code: PythonCode) -> bool:
    texts = filter(None, (string(node) for _, node in code.nodes))
    reads_arguments = any(dotted(node) == "sys.argv" for _, node in code.nodes)
    return reads_arguments and any(re.fullmatch(r"--(?!help)\w[\w-]*=?", text) for text in texts)


def _required(code: PythonCode) -> Iterator[Option]:
    """Only where it is plain which command an option belongs to."""
    commands: dict[str, str] = {}
    is_simple = not re.search(r"\.(?:group|command)\(['\"]|\.group\(", code.snippet.text)
    for statement, call in code.calls:
        owner, _, method = called(call).rpartition(".")
        if isinstance(statement.node, ast.Assign) and method in ("ArgumentParser", "add_parser"):
            name = string(call.args[0]) if method == "add_parser" and call.args else ""
            commands.pop(dotted(statement.node.targets[0]), None)
            if name is not None and not keyword(call, "add_help"):
                commands[dotted(statement.node.targets[0])] = name
        is_required = getattr(keyword(call, "required"), "value", None) is True
        has_other_source = any(keyword(call, name) for name in ("envvar", "prompt", "action"))
        if (statement.condition and statement.guard) or not flags_of(call) or has_other_source:
            continue
        if method == "add_argument" and is_required and owner in commands:
            yield Option(tuple(flags_of(call)), commands[owner], code.span(call))
        elif is_simple and (
            (method == "option" and is_required)
            or (method == "requiredOption" and not call.args[2:])
        ):
            yield Option(tuple(flags_of(call)), "", code.span(call))


def _printed_keys(code: PythonCode) -> Iterator[str]:
    """The keys of the JSON objects that it writes, if all of them are written out."""
    dumped = [c.args[0] for _, c in code.calls if called(c).startswith("json.dump") and c.args]
    objects = [code.assigned.get(dotted(node), node) for node in dumped]
    if all(isinstance(node, ast.Dict) and all(map(string, node.keys)) for node in objects):
        yield from (string(key) or "" for node in objects for key in getattr(node, "keys", ()))


def _literal(code: PythonCode, node: ast.expr) -> str | None:
    return string(code.assigned.get(dotted(node), node))
