"""The files that Python or JavaScript writes, and the requests and commands that it starts."""

import ast
import re
import shlex
from collections.abc import Iterator

from ..code.facts import Command
from ..code.python.parser import PythonCode, called, string
from ..code.shell.parser import split_commands
from ..document import Snippet
from .commands import depending_on
from .facts import Changes, EffectKind, Requires, as_code
from .sql import sql_effect

_STARTS = r"subprocess\.(?:run|call|check_call|check_output|Popen)|os\.(?:system|popen)"
_NODE_STARTS = r"(?:\w+\.)?(?:(?:execFile|spawn)(?:Sync)?|execSync)|(?:child_process|cp)\.exec"
_CLIENT = r"(?:requests|httpx|axios|(?:self\.)?_?(?:session|client))\."
_POSTS = ("POST", "PUT", "PATCH")
_EFFECTS: dict[EffectKind, str] = {
    "posts": _CLIENT + r"(?:post|put|patch)|.*\.(?:sendmail|chat_postMessage)",
    "deletes": _CLIENT + r"delete|shutil\.rmtree|os\.(?:remove|rmdir)|(?:.*\.)?unlink"
    r"|(?:.*\.)?(?:rm|rmdir|unlink)Sync|(?:(?:fsp?|fs\.promises)\.)?rm(?:dir)?|Deno\.remove",
    "writes": r".*\.(?:write_text|write_bytes|to_csv|to_excel|savefig)|shutil\.(?:copy\w*|move)"
    r"|(?:.*\.)?(?:(?:write|append|copy)(?:Text)?File(?:Sync)?|createWriteStream|(?:cp|rename)Sync)"
    r"|Bun\.write",
}


def read_python_effects(snippet: Snippet) -> Iterator[Changes | Command | Requires]:
    code, block = PythonCode(snippet), snippet.block
    for statement, node, function in code.calls:
        at, condition = code.span(node), depending_on(statement.guards)
        if re.fullmatch(f"{_STARTS}|{_NODE_STARTS}", function) and node.args:
            parts = [node.args[0], *(n for n in node.args[1:2] if isinstance(n, ast.List))]
            for call in split_commands(" ".join(map(_command_line, parts))):
                yield Command(at=at, condition=condition, snippet=snippet, call=call)
        elif (name := _positional(node)) and "add_subparsers" not in snippet.text:
            yield Requires(at=at, block=block, kind="argument", name=name)
        elif kind := _effect(node):
            subject = as_code(code.quote(node))
            yield Changes(at=at, block=block, condition=condition, kind=kind, subject=subject)


def _positional(node: ast.Call) -> str | None:
    """The name of the required positional argument that a call declares."""
    name = string(node.args[0]) if called(node).endswith(".add_argument") and node.args else None
    counts = [string(keyword.value) for keyword in node.keywords if keyword.arg == "nargs"]
    return name if name and name[0] != "-" and counts in ([], ["+"]) else None


def _command_line(node: ast.expr) -> str:
    if isinstance(node, ast.List | ast.Tuple):
        return " ".join(shlex.quote(text) if (text := string(e)) else "$value" for e in node.elts)
    if isinstance(node, ast.JoinedStr):
        return "".join(string(part) or "${value}" for part in node.values)
    return string(node) or ""


def _effect(node: ast.Call) -> EffectKind | None:
    name, keywords = called(node), {keyword.arg: keyword.value for keyword in node.keywords}
    if name == "open" or name.endswith(".open"):
        modes = [*node.args[name == "open" : 2], keywords.get("mode")]
        writes = any(re.fullmatch(r"[wax][bt+]*", string(mode) or "") for mode in modes)
        return "writes" if writes else None
    if name.endswith((".execute", ".executescript", ".executemany")) and node.args:
        return sql_effect(_command_line(node.args[0]))
    if re.fullmatch(r"(?:urllib\.)?(?:request\.)?(?:Request|urlopen)", name):
        method = string(keywords.get("method"))
        sends = method != "GET" if method else "data" in keywords or len(node.args) > 1
        return "posts" if sends else None
    if name == "fetch" and isinstance(options := node.args[-1:] and node.args[-1], ast.Dict):
        given = dict(zip(map(string, options.keys), map(string, options.values), strict=True))
        method = (given.get("method") or "").upper()
        return "deletes" if method == "DELETE" else "posts" if method in _POSTS else None
    return next((kind for kind, pattern in _EFFECTS.items() if re.fullmatch(pattern, name)), None)
