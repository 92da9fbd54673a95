"""Finds what spoils a script's result: text ahead of its JSON, and a silent cap."""

import ast
import re
from collections.abc import Iterator

from ..facts import PrintsBeforeJson, TakesPart
from ..partial_lists import FOLLOW_PAGES, READ_ALL, SMALLEST_CAP, github_page_size
from .parser import CodeStatement, PythonCode, called, dotted, keyword, string

_PRINTS = ("print", "sys.stdout.write", "process.stdout.write", "click.echo", "typer.echo")
_KNOWS_PAGES = r"(?i)paginat|\bpage\b|\blinks?\b|IsTruncated|ContinuationToken|Marker"
_IS_RANKED_OR_TEXT = r"(?i)line|split|key=|reverse|\.sort\(.+\)|most_common|top"


def read_results(code: PythonCode) -> Iterator[PrintsBeforeJson | TakesPart]:
    yield from _text_before_json(code)
    yield from _first_pages(code)
    for _, loop in code.find(ast.For):
        yield from _cap(code, loop, loop.iter)
    for _, assignment in code.find(ast.Assign):
        yield from _cap(code, assignment, assignment.value)


def _text_before_json(code: PythonCode) -> Iterator[PrintsBeforeJson]:
    """The text that every run prints before its JSON."""
    if re.search(r"redirect_stdout|sys\.stdout =|console\.log =", code.snippet.text):
        return
    always = ((s, c) for s, c, _ in code.calls if not (s.guards or s.in_handler or s.callback))
    in_helpers = {statement.function: call for statement, call in always if _prints_text(call)}
    texts: list[tuple[CodeStatement, ast.Call]] = []
    for statement, call, name in code.calls:
        if _prints_json(call):
            ahead = (text for earlier, text in texts if _always_precedes(earlier, statement))
            if text := next(ahead, None):
                yield PrintsBeforeJson(
                    at=code.span(text), snippet=code.snippet, tests=statement.tests
                )
                return
        elif text := call if _prints_text(call) else in_helpers.get(name or "."):
            texts.append((statement, text))


def _prints_text(call: ast.Call) -> bool:
    return _is_print(call) and bool(re.match(r"\s*[^\s{\[]", _opening(call.args[0])))


def _is_print(call: ast.Call) -> bool:
    """Whether a call prints something on standard output."""
    is_diverted = keyword(call, "file") or keyword(call, "err")
    return called(call) in _PRINTS and bool(call.args) and not is_diverted


def _prints_json(call: ast.Call) -> bool:
    if called(call) == "json.dump":
        return [dotted(stream) for stream in call.args[1:2]] == ["sys.stdout"]
    printed = call.args[0] if _is_print(call) else None
    return called(printed.left if isinstance(printed, ast.BinOp) else printed) == "json.dumps"


def _opening(node: ast.expr) -> str:
    """The fixed text that a message starts with."""
    if isinstance(node, ast.BinOp):
        return _opening(node.left)
    if isinstance(node, ast.JoinedStr) and node.values:
        return _opening(node.values[0])
    return string(node) or ""


def _always_precedes(text: CodeStatement, result: CodeStatement) -> bool:
    is_on_the_way = {*text.guards[:1]} <= {*result.guards} and not text.in_handler
    return is_on_the_way and (text.function, text.callback) == (result.function, result.callback)


def _first_pages(code: PythonCode) -> Iterator[TakesPart]:
    """The requests for a list that comes in pages, in a script that never mentions pages."""
    if re.search(_KNOWS_PAGES, code.snippet.text):
        return
    for _, call, name in code.calls:
        size = None
        if name.endswith((".list_objects_v2", ".list_objects")) and not keyword(call, "MaxKeys"):
            size = "1000"
        elif re.fullmatch(r"fetch|.*\.get", name) and call.args:
            size = github_page_size(re.sub(r"""^f?["'`]|["'`]$""", "", code.quote(call.args[0])))
        if size and not re.search("per_page.?[:,]|method", code.quote(call)):
            yield _part(code, call, f"{name}()", size, FOLLOW_PAGES)


def _cap(code: PythonCode, node: ast.For | ast.Assign, taken: ast.expr) -> Iterator[TakesPart]:
    """Finds a loop over a slice such as `rows[:100]`, where nothing counts the whole list."""
    if not isinstance(taken, ast.Subscript | ast.Call):
        return
    cut = re.fullmatch(r"(.+)(?:\[0?:(\w+)\]|\.slice\(0, ?(\w+)\))", code.quote(taken))
    if not cut or re.search(_IS_RANKED_OR_TEXT, cut[1]):
        return
    name, bound = re.escape(cut[1]), cut[2] or cut[3]
    size = code.quote(code.assigned[bound]) if bound in code.assigned else bound
    is_list = isinstance(node, ast.For) or any(
        dotted(loop.iter) == dotted(node.targets[0]) != "" for _, loop in code.find(ast.For)
    )
    is_list &= not all(called(n) in _PRINTS for n in getattr(node, "body", [node]))  # a preview
    is_told = rf"len\({name}\)|{name}\.length|>=? ?{bound}\b|(?i:truncat)"
    is_ranked = rf"{name}(?:\.sort\(| = .*sort)"
    is_large = size.isdecimal() and int(size[:9]) >= SMALLEST_CAP
    if is_list and is_large and not re.search(f"{is_told}|{is_ranked}", code.snippet.text):
        yield _part(code, taken, code.quote(taken), size, READ_ALL)


def _part(code: PythonCode, node: ast.expr, subject: str, size: str, instead: str) -> TakesPart:
    return TakesPart(
        at=code.span(node),
        snippet=code.snippet,
        subject=subject,
        size=size,
        instead=instead,
        as_whole=True,
    )
