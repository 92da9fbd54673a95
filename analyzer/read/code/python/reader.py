"""The prompts, environment variables and personal paths of Python code."""

import ast
import re
from collections import defaultdict
from collections.abc import Iterator

from ...document import Snippet
from ...facts import Checks, Fact
from ..escapes import TERMINAL, Escapes, is_consent
from ..facts import Prompts, UsesPath, UsesVariable
from ..vocabulary import is_ambient, is_secret
from .errors import read_swallows
from .parser import PythonCode, Statement, called, dotted, string

_PROMPT = (
    r"input|raw_input|(?:getpass\.)?getpass|(?:click|typer)\.(?:confirm|prompt|edit|getchar)"
    r"|(?:\w+\.){0,2}(?:Prompt|Confirm|IntPrompt)\.ask|questionary\.[a-z]+|inquirer\.[a-z_]+"
    r"|(?:builtins|console)\.input|prompt_toolkit\.prompt|click\.(?:pause|confirmation_option)"
    r"|breakpoint|i?pdb\.set_trace"
)
_QUESTION = r"""(?i)\?|y/n|[:>] ["']"""
_GETS_VARIABLE = ("os.getenv", "getenv", "os.environ.get", "environ.get")


def read_python(snippet: Snippet) -> Iterator[Fact]:
    code = PythonCode(snippet)
    nodes = [(statement, list(statement.expressions())) for statement in code.statements]
    yield from _prompts(code, nodes)
    yield from _variables(code, nodes)
    yield from read_swallows(code)
    for statement, expressions in nodes:
        is_docstring = isinstance(statement.node, ast.Expr) and len(expressions) == 1
        for node in () if is_docstring else expressions:
            if (text := string(node)) and re.match(r"(?:/Users/|/home/|C:\\Users\\)\w", text):
                yield UsesPath(at=code.span(node), block=snippet.block, path=text, how="reads")


_Nodes = list[tuple[Statement, list[ast.AST]]]


def _prompts(code: PythonCode, nodes: _Nodes) -> Iterator[Prompts]:
    calls = [(s, [n for n in found if isinstance(n, ast.Call)]) for s, found in nodes]
    asking = _asking_calls(code, calls)
    if not asking:
        return
    escapes = _flags(code, nodes)
    callers: dict[str, list[frozenset[str]]] = defaultdict(list)
    prompts = []
    for statement, found in calls:
        node, scope = statement.node, statement.function
        # `args.yes or input(...)` is guarded within its own statement.
        head = getattr(node, "test", None) or getattr(node, "value", None)
        own = [code.quote(head)] if isinstance(head, ast.BoolOp | ast.IfExp) else []
        ways = escapes.at(scope, statement.tests + own) if found else frozenset()
        for call in found:
            callers[called(call).rpartition(".")[2]].append(ways)
            if call in asking and "EOFError" not in statement.caught:
                prompts.append((statement, call, ways | asking[call]))
        if isinstance(node, ast.Return | ast.Raise) or called(node).endswith("exit"):
            escapes.exit_under(scope, statement.tests)
    shared = {name: frozenset.intersection(*ways) for name, ways in callers.items()}
    for statement, call, ways in prompts:
        ways |= shared.get(statement.function, frozenset())
        is_option = called(call) == "click.option"
        if TERMINAL not in ways:
            yield Prompts(
                at=code.span(call),
                block=code.snippet.block,
                condition=f"unless `{max(ways, key=len, default='it')}` is passed"
                if is_option
                else _condition(statement),
                snippet=code.snippet,
                name=f"{called(call)}()",
                skipped_by=ways,
            )


def _asking_calls(
    code: PythonCode, calls: list[tuple[Statement, list[ast.Call]]]
) -> dict[ast.Call, frozenset[str]]:
    """The calls that wait for a typed answer, each with the options that answer it."""
    asking: dict[ast.Call, frozenset[str]] = {}
    recent: list[ast.AST] = []
    for statement, found in calls:
        for call in found:
            name = called(call)
            if name.endswith("confirmation_option"):
                asking[call] = frozenset({"--yes"})
            elif name == "click.option" and any(k.arg == "prompt" for k in call.keywords):
                flags = (string(argument) or "" for argument in call.args)
                asking[call] = frozenset(flag for flag in flags if flag.startswith("-"))
            elif re.fullmatch(_PROMPT, name) or (
                # One line read just after a question is its answer. Any other is data.
                name == "sys.stdin.readline"
                and any(re.search(_QUESTION, code.quote(node)) for node in recent if called(node))
            ):
                asking[call] = frozenset()
        recent = [*recent[-1:], statement.node]
    return asking


def _flags(code: PythonCode, nodes: _Nodes) -> Escapes:
    """Ties each option's name to its flags, and each name to what its value was made from."""
    escapes = Escapes()
    for _, expressions in nodes:
        for node in expressions:
            if isinstance(node, ast.Call) and re.search(r"(?:add_argument|option)$", called(node)):
                flags = [text for arg in node.args if (text := string(arg)) and text[0] == "-"]
                names = [flag.lstrip("-").replace("-", "_") for flag in flags if flag[1:2] == "-"]
                names += [string(k.value) or "" for k in node.keywords if k.arg == "dest"]
                for name in names:
                    escapes.carry(name, frozenset(flags))
            elif isinstance(node, ast.arg) and is_consent(node.arg):
                escapes.carry(node.arg, frozenset({"--" + node.arg.replace("_", "-")}))
    for statement, _ in nodes:
        node = statement.node
        if isinstance(node, ast.Assign) and not re.fullmatch(_PROMPT, called(node.value)):
            ways = escapes.of([code.quote(node.value)])
            escapes.carry(dotted(node.targets[0]).rpartition(".")[2], ways)
        elif isinstance(node, ast.Return) and node.value:
            escapes.carry(statement.function, escapes.of([code.quote(node.value)]) & {TERMINAL})
    return escapes


def _condition(statement: Statement) -> str | None:
    for guard in statement.guard.chain() if statement.guard else ():
        if "__name__" not in guard.text and guard.text != "True":
            return f"{'if' if guard.holds else 'unless'} `{' '.join(guard.text.split())[:80]}`"
    in_helper = statement.function not in ("", "main")
    return f"when `{statement.function}` is called" if in_helper else None


def _variables(code: PythonCode, nodes: _Nodes) -> Iterator[Fact]:
    snippet = code.snippet
    if "environ" not in snippet.text and "getenv" not in snippet.text:
        return
    tested = {
        word
        for statement, _ in nodes
        for test in [getattr(statement.node, "test", None)]
        if test
        for word in re.findall(r"\w+", code.quote(test))
    }
    in_lists = _listed_strings(nodes)
    seen = set()
    for statement, expressions in nodes:
        for node in expressions:
            name = _required_variable(node)
            if not name or name in seen or is_ambient(name):
                continue
            seen.add(name)
            holder = statement.node.targets[0] if isinstance(statement.node, ast.Assign) else None
            raises = isinstance(node, ast.Subscript)
            is_tested = name in tested or name in in_lists or "KeyError" in statement.caught
            held = dotted(holder).rpartition(".")[2] if holder else ""
            passed_on = isinstance(statement.node, ast.Return) or any(
                isinstance(other, ast.BoolOp) for other in expressions[:50]
            )
            at, block = code.span(node), snippet.block
            if is_tested or (not raises and (held in tested or passed_on)):
                yield Checks(at=at, block=block, names=frozenset({name}))
            elif raises or is_secret(name):
                yield UsesVariable(at=at, block=block, snippet=snippet, name=name)


def _listed_strings(nodes: _Nodes) -> set[str | None]:
    """A list of required names, looped over, names each of them a second time."""
    return {
        string(element)
        for _, expressions in nodes
        for node in expressions
        if isinstance(node, ast.List | ast.Tuple | ast.Set)
        for element in node.elts
    }


def _required_variable(node: ast.AST) -> str | None:
    """The environment variable that an expression reads with no default."""
    if isinstance(node, ast.Subscript) and isinstance(node.ctx, ast.Load):
        return string(node.slice) if dotted(node.value) in ("os.environ", "environ") else None
    if isinstance(node, ast.Call) and called(node) in _GETS_VARIABLE and node.args:
        has_default = node.keywords or (node.args[1:] and string(node.args[1]) != "")
        return None if has_default else string(node.args[0])
    return None
