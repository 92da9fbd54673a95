"""Finds what spoils a script's result: text ahead of its JSON, and a silent cap."""

import ast
import re
from collections.abc import Iterator

from ..facts import PrintsBeforeJson, TakesPart
from .parser import PythonCode, Statement, called, dotted, keyword, string

_PRINTS = ("print", "sys.stdout.write", "process.stdout.write", "click.echo", "typer.echo")
_SMALLEST_CAP = 20
"""Fewer are a sample or a top ten."""


def read_results(code: PythonCode) -> Iterator[PrintsBeforeJson | TakesPart]:
    yield from _text_before_json(code)
    for statement in code.statements:
        if isinstance(statement.node, ast.For | ast.Assign):
            yield from _cap(code, statement.node)


def _text_before_json(code: PythonCode) -> Iterator[PrintsBeforeJson]:
    """Only text that every run which prints the JSON has printed first."""
    if re.search(r"redirect_stdout|sys\.stdout =|console\.log =", code.snippet.text):
        return
    texts: list[tuple[Statement, ast.Call]] = []
    for statement, call in code.calls:
        if _prints_json(call):
            ahead = (text for earlier, text in texts if _always_precedes(earlier, statement))
            if text := next(ahead, None):
                at, block = code.span(text), code.snippet.block
                yield PrintsBeforeJson(
                    at=at, block=block, snippet=code.snippet, tests=statement.tests
                )
                return
        elif _is_print(call) and re.match(r"\s*[^\s{\[]", _opening(call.args[0])):
            texts.append((statement, call))


def _is_print(call: ast.Call) -> bool:
    return (
        called(call) in _PRINTS
        and bool(call.args)
        and not (keyword(call, "file") or keyword(call, "err"))
    )


def _prints_json(call: ast.Call) -> bool:
    if called(call) == "json.dump":
        return [dotted(stream) for stream in call.args[1:2]] == ["sys.stdout"]
    printed = call.args[0] if _is_print(call) else None
    return called(printed.left if isinstance(printed, ast.BinOp) else printed) == "json.dumps"


def _opening(node: ast.expr) -> str:
    """The fixed text that a message starts with."""
    if isinstance(node, ast.JoinedStr | ast.BinOp):
        return _opening(
            node.left if isinstance(node, ast.BinOp) else [*node.values, ast.Tuple([])][0]
        )
    return string(node) or ""


def _always_precedes(text: Statement, result: Statement) -> bool:
    around = [None, *(result.guard.chain() if result.guard else ())]
    is_on_the_way = any(text.guard is guard for guard in around) and not text.in_handler
    return is_on_the_way and (text.function, text.callback) == (result.function, result.callback)


def _cap(code: PythonCode, node: ast.For | ast.Assign) -> Iterator[TakesPart]:
    """`for row in rows[:100]` or `rows = rows[:100]`, where nothing asks how many there were."""
    taken = node.iter if isinstance(node, ast.For) else node.value
    if not isinstance(taken, ast.Subscript | ast.Call):
        return
    cut = re.fullmatch(r"(\w+)(?:\[0?:(\w+)\]|\.slice\(0, ?(\w+)\))", code.quote(taken))
    if not cut:
        return
    name, bound = cut[1], cut[2] or cut[3]
    size = code.quote(code.assigned[bound]) if bound in code.assigned else bound
    loops = (s.node for s in code.statements if isinstance(s.node, ast.For))
    is_list = isinstance(node, ast.For) or (
        dotted(node.targets[0]) == name and any(dotted(loop.iter) == name for loop in loops)
    )
    is_told = re.search(
        rf"len\({name}\)|\b{name}\.length|> ?{bound}\b|(?i:truncat)", code.snippet.text
    )
    is_ranked = re.search(rf"\b{name}(?:\.sort\(| = .*sort)", code.snippet.text)
    if (
        is_list
        and size.isdecimal()
        and int(size[:9]) >= _SMALLEST_CAP
        and not (is_told or is_ranked)
    ):
        yield TakesPart(
            at=code.span(taken),
            block=code.snippet.block,
            snippet=code.snippet,
            subject=code.quote(taken),
            size=size,
            instead="read all of it, or say in the result how many were left out",
            as_whole="line" not in name,
        )
