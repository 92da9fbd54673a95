"""Turns Python, JavaScript or TypeScript into facts."""

import ast
import re
from collections.abc import Iterator

from ...document import Snippet
from ...facts import Fact
from ..facts import Swallows, UsesPath
from .errors import read_swallows
from .exits import read_false_successes
from .imports import read_imports
from .interface import read_interface
from .parser import PythonCode, string
from .prompts import PromptReader
from .results import read_results
from .statuses import read_statuses
from .variables import read_variables

_PERSONAL = r"(?:/Users/|/home/|C:\\Users\\)\w"
_MAC_PROGRAM = r"/Applications/.+\.app/Contents/"
_OTHER_SYSTEMS = r"(?i)darwin|platform|exists|/usr/(?:local/)?bin/(?!env)|Program Files|\bwhich\b"


def read_python(snippet: Snippet) -> Iterator[Fact]:
    code = PythonCode(snippet)
    prompts = PromptReader(code)
    yield from prompts.read()
    yield from read_variables(code)
    yield from read_swallows(code)
    yield from _machine_paths(code)
    if snippet.origin == "script":
        yield from read_statuses(code)
        yield from read_false_successes(code)
        yield from read_results(code)
        yield from read_imports(code, prompts)
        yield read_interface(code)
        yield from _entry_tests(code)


def _machine_paths(code: PythonCode) -> Iterator[UsesPath]:
    block = code.snippet.block
    for statement, node in code.find(ast.Constant):
        text = string(node)
        if not text or (isinstance(statement.node, ast.Expr) and statement.node.value is node):
            continue
        if re.match(_PERSONAL, text):
            yield UsesPath(at=code.span(node), block=block, path=text, how="reads")
        elif re.match(_MAC_PROGRAM, text) and not re.search(_OTHER_SYSTEMS, code.snippet.text):
            is_default = any(isinstance(n, ast.BoolOp) for n in statement.nodes)
            if not is_default and "environ" not in code.quote(statement.node):
                yield UsesPath(at=code.span(node), block=block, path=text, how="runs")


def _entry_tests(code: PythonCode) -> Iterator[Swallows]:
    """The tests of `import.meta` against `process.argv[1]`, which fail behind a symbolic link."""
    if "realpath" in code.snippet.text or code.snippet.imported is not None:
        return
    for statement, node in code.find(ast.Compare):
        test = "" if statement.function else code.quote(node)
        if "process.argv[1]" in test and "import.meta" in test and "basename" not in test:
            found = code.swallows(node, "entry-test", test)
            found.condition = "if the skill's folder is reached through a symbolic link"
            yield found
