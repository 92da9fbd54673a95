"""Finds the calls that wait for a typed answer, and what guards them."""

import ast
import re
from collections import defaultdict
from collections.abc import Iterator, Mapping
from functools import cached_property

from ..escapes import TERMINAL, Escapes, is_consent
from ..facts import Prompts, Swallows
from .parser import PythonCode, Statement, called, caught_by, dotted, flags_of, string
from .subcommands import subcommands_reaching

_PYTHON = (
    r"input|raw_input|(?:getpass\.)?getpass|(?:click|typer)\.(?:confirm|prompt|edit|getchar)"
    r"|(?:\w+\.){0,2}(?:Prompt|Confirm|IntPrompt)\.ask|questionary\.[a-z]+|inquirer\.[a-z_]+"
    r"|(?:builtins|console)\.input|prompt_toolkit\.prompt|click\.(?:pause|confirmation_option)"
    r"|breakpoint|i?pdb\.set_trace"
)
_JAVASCRIPT = r".*\.(?:question(?:Int|Float)?|keyIn\w*)|(?:inquirer|enquirer)\.prompt"
_LIBRARY = r"""["'](?:@inquirer/\w+|@clack/prompts|prompts|enquirer|prompt-sync)["']"""
_OF_LIBRARY = r"(?:\w+\.)?(?:prompts?|confirm|input|password|select|multiselect|checkbox)|text"
_QUESTION = r"""(?i)\?|y/n|[:>] ["']"""
_END_OF_INPUT = {"EOFError", "Exception", "BaseException"}
_YES = ("y", "yes", "Y", "YES", "Yes")

_Calls = list[tuple[Statement, ast.Call, frozenset[str]]]


class PromptReader:
    def __init__(self, code: PythonCode) -> None:
        self._code = code
        self._prompt = _JAVASCRIPT if code.is_javascript else _PYTHON
        if code.is_javascript and re.search(_LIBRARY, code.snippet.text):
            self._prompt += f"|{_OF_LIBRARY}"

    def read(self) -> Iterator[Prompts | Swallows]:
        code, asking = self._code, self._asking_calls()
        for statement, call, ways in self._calls if asking else ():
            if call not in asking:
                continue
            ways |= asking[call] | self.ways_around.get(statement.function, frozenset())
            if "EOFError" in statement.caught or _has_own_handler(code, call):
                yield from _end_of_input(code, call)
            elif TERMINAL not in ways:
                yield Prompts(
                    at=code.span(call),
                    block=code.snippet.block,
                    condition=f"unless `{max(ways, key=len, default='it')}` is passed"
                    if called(call) == "click.option"
                    else statement.condition,
                    snippet=code.snippet,
                    name=f"{called(call).lstrip('.')}()",
                    skipped_by=ways,
                    subcommands=subcommands_reaching(code, statement),
                )

    @cached_property
    def ways_around(self) -> Mapping[str, frozenset[str]]:
        """For each function, the tests that lead around every call of it."""
        shared = dict(self._code.snippet.imported or {})
        for _ in range(3):  # as deep as helpers call helpers
            callers = defaultdict(
                list, {n: [w] for n, w in (self._code.snippet.imported or {}).items()}
            )
            for statement, call, ways in self._calls:
                outer = shared.get(statement.function, frozenset())
                callers[called(call).rpartition(".")[2]].append(ways | outer)
            shared = {name: frozenset.intersection(*ways) for name, ways in callers.items()}
        return shared

    @cached_property
    def _calls(self) -> _Calls:
        """Every call, with the tests that lead around it within its function."""
        escapes, calls = self._escapes(), []
        for statement in self._code.statements:
            node, scope = statement.node, statement.function
            if found := [call for call in statement.expressions() if isinstance(call, ast.Call)]:
                # `args.yes or input(...)` is guarded within its own statement.
                head = getattr(node, "test", None) or getattr(node, "value", None)
                own = [self._code.quote(head)] if isinstance(head, ast.BoolOp | ast.IfExp) else []
                ways = escapes.at(scope, statement.tests + own)
                calls += [(statement, call, ways) for call in found]
            if isinstance(node, ast.Return | ast.Raise) or called(node).endswith("exit"):
                escapes.exit_under(scope, statement.tests)
        return calls

    def _asking_calls(self) -> dict[ast.Call, frozenset[str]]:
        """The calls that wait for a typed answer, each with the options that answer it."""
        code, asking = self._code, dict[ast.Call, frozenset[str]]()
        for statement, call in code.calls:
            name = called(call)
            if name.endswith("confirmation_option"):
                asking[call] = frozenset({"--yes"})
            elif name == "click.option" and any(k.arg == "prompt" for k in call.keywords):
                asking[call] = frozenset(flags_of(call))
            elif re.fullmatch(self._prompt, name) or (
                name in ("sys.stdin.readline", "process.stdin.once")
                and self._follows_question(statement)
            ):
                asking[call] = frozenset()
        return asking

    def _follows_question(self, statement: Statement) -> bool:
        """Whether the statement comes just after one that prints a question."""
        recent = self._code.statements[: self._code.statements.index(statement)][-2:]
        return any(re.search(_QUESTION, self._code.quote(s.node)) for s in recent if called(s.node))

    def _escapes(self) -> Escapes:
        """Ties each option's name to its flags, and each name to what its value was made from."""
        code, escapes = self._code, Escapes()
        for _, node in code.nodes:
            if isinstance(node, ast.Call) and re.search(r"(?:add_argument|option)$", called(node)):
                flags = flags_of(node)
                names = [flag.lstrip("-").replace("-", "_") for flag in flags if flag[1:2] == "-"]
                names += [string(k.value) or "" for k in node.keywords if k.arg == "dest"]
                for name in names:
                    escapes.carry(name, frozenset(flags))
            elif isinstance(node, ast.arg) and is_consent(node.arg):
                escapes.carry(node.arg, frozenset({"--" + node.arg.replace("_", "-")}))
            elif code.is_javascript and isinstance(node, ast.Dict):  # as for `parseArgs`
                for name in filter(is_consent, filter(None, map(string, node.keys))):
                    escapes.carry(name, frozenset({f"--{name}"}))
        for statement in code.statements:
            node = statement.node
            if isinstance(node, ast.Assign) and not re.fullmatch(self._prompt, called(node.value)):
                is_switch = isinstance(node.value, ast.Constant) and node.value.value is True
                ways = escapes.of(statement.tests[:1] if is_switch else [code.quote(node.value)])
                escapes.carry(dotted(node.targets[0]).rpartition(".")[2], ways)
            elif isinstance(node, ast.Return) and node.value:
                escapes.carry(statement.function, escapes.of([code.quote(node.value)]) & {TERMINAL})
        return escapes


def _has_own_handler(code: PythonCode, prompt: ast.Call) -> bool:
    """Whether a `try` opens with the prompt, and goes on from any error with a default."""
    return not code.is_javascript and any(
        prompt in ast.walk(attempt.body[0])
        and not _END_OF_INPUT.isdisjoint(caught_by(handler))
        and isinstance(handler.body[-1], ast.Assign | ast.Return)
        for attempt in (s.node for s in code.statements if isinstance(s.node, ast.Try))
        for handler in attempt.handlers
    )


def _end_of_input(code: PythonCode, prompt: ast.Call) -> Iterator[Swallows]:
    """The handlers that answer yes to a prompt that nobody answered."""
    for attempt in (s.node for s in code.statements if isinstance(s.node, ast.Try)):
        if not any(prompt in ast.walk(node) for node in attempt.body):
            continue
        for handler in attempt.handlers:
            last = handler.body[-1]
            answer = last.value if isinstance(last, ast.Assign | ast.Return) else None
            if _END_OF_INPUT.isdisjoint(caught_by(handler)) or not isinstance(answer, ast.Constant):
                continue
            # `cancelled = True` is a no. A yes goes where the answer would have gone.
            takes_answer = isinstance(last, ast.Return) or any(
                isinstance(node, ast.Assign) and dotted(node.targets[0]) == dotted(last.targets[0])
                for node in attempt.body
                if isinstance(last, ast.Assign)
            )
            is_default = answer.value == "" and "Y/n" in code.quote(prompt)
            if answer.value in _YES or is_default or (answer.value is True and takes_answer):
                yield code.swallows(
                    handler, "end-of-input", f"{called(prompt)}()", code.quote(last)
                )
