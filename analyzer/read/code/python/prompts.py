"""Finds the calls that wait for a typed answer, and what guards them."""

import ast
import re
from collections.abc import Iterator, Mapping
from functools import cached_property

from ..bypasses import TERMINAL, Bypasses, around_functions, is_consent
from ..facts import Prompts, Swallows
from .parser import (
    CodeStatement,
    PythonCode,
    called,
    caught_by,
    dotted,
    flags_of,
    keyword,
    last_name,
    string,
)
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
_READS_A_LINE = ("sys.stdin.readline", "process.stdin.once")
_QUESTION = r"""(?i)\?|y/n|[:>] ["']"""
_END_OF_INPUT = {"EOFError", "Exception", "BaseException"}
_YES = ("y", "yes", "Y", "YES", "Yes")


class PromptReader:
    def __init__(self, code: PythonCode) -> None:
        self._code = code
        self._prompt = _JAVASCRIPT if code.is_javascript else _PYTHON
        if code.is_javascript and re.search(_LIBRARY, code.snippet.text):
            self._prompt += f"|{_OF_LIBRARY}"

    def read(self) -> Iterator[Prompts | Swallows]:
        code = self._code
        for statement, call, name in code.calls:
            ways = self._options_answering(statement, call, name)
            if ways is None:
                continue
            ways = ways.union(
                self._ways[statement.node], self.around_function.get(statement.function, ())
            )
            if statement.catches("EOFError") or _has_own_handler(code, statement):
                yield from _end_of_input(code, statement, call)
            elif TERMINAL not in ways:
                yield Prompts(
                    at=code.span(call),
                    condition=f"unless `{max(ways, key=len, default='it')}` is passed"
                    if name == "click.option"
                    else statement.condition,
                    snippet=code.snippet,
                    name=f"{name.lstrip('.')}()",
                    skipped_by=ways,
                    subcommands=subcommands_reaching(code, statement),
                )

    @cached_property
    def around_function(self) -> Mapping[str, frozenset[str]]:
        """For each function, the tests that lead around every call of it."""
        calls = [
            (s.function, last_name(c.func), self._ways[s.node]) for s, c, _ in self._code.calls
        ]
        return around_functions(calls, self._code.snippet.imported or {})

    @cached_property
    def _ways(self) -> dict[ast.AST, frozenset[str]]:
        """For each statement, the tests that lead around it within its function."""
        bypasses, ways = self._bypasses(), {}
        for statement in self._code.statements:
            node, scope = statement.node, statement.function
            # `args.yes or input(...)` is guarded within its own statement.
            head = getattr(node, "test", None) or getattr(node, "value", None)
            own = [self._code.quote(head)] if isinstance(head, ast.BoolOp | ast.IfExp) else []
            ways[node] = bypasses.at(scope, statement.tests + own)
            if isinstance(node, ast.Return | ast.Raise) or called(node).endswith("exit"):
                bypasses.record_exit(scope, statement.tests)
        return ways

    def _options_answering(
        self, statement: CodeStatement, call: ast.Call, name: str
    ) -> frozenset[str] | None:
        """The options that answer a prompt. None if the call is not one."""
        if name.endswith("confirmation_option"):
            return frozenset({"--yes"})
        if name == "click.option" and keyword(call, "prompt"):
            return frozenset(flags_of(call))
        is_reply = name in _READS_A_LINE and self._follows_question(statement)
        return frozenset() if is_reply or re.fullmatch(self._prompt, name) else None

    def _follows_question(self, statement: CodeStatement) -> bool:
        """Whether the statement comes just after one that prints a question."""
        recent = self._code.statements[: self._code.statements.index(statement)][-2:]
        return any(re.search(_QUESTION, self._code.quote(s.node)) for s in recent if called(s.node))

    def _bypasses(self) -> Bypasses:
        """The flags behind each option's name, and behind each name that is made from one."""
        code, bypasses = self._code, Bypasses()
        for _, option in code.calls_to(r".*(?:add_argument|option)"):
            flags = flags_of(option)
            names = [flag.lstrip("-").replace("-", "_") for flag in flags if flag[1:2] == "-"]
            for name in filter(None, [*names, string(keyword(option, "dest"))]):
                bypasses.record_value(name, frozenset(flags))
        for name in filter(is_consent, (node.arg for _, node in code.find(ast.arg))):
            bypasses.record_value(name, frozenset({"--" + name.replace("_", "-")}))
        for _, options in code.find(ast.Dict) if code.is_javascript else ():  # as for `parseArgs`
            for name in filter(is_consent, filter(None, map(string, options.keys))):
                bypasses.record_value(name, frozenset({f"--{name}"}))
        for statement in code.statements:
            node = statement.node
            if isinstance(node, ast.Assign) and not re.fullmatch(self._prompt, called(node.value)):
                is_switch = isinstance(node.value, ast.Constant) and node.value.value is True
                ways = bypasses.of(statement.tests[:1] if is_switch else [code.quote(node.value)])
                bypasses.record_value(last_name(node.targets[0]), ways)
            elif isinstance(node, ast.Return) and node.value:
                bypasses.record_value(
                    statement.function, bypasses.of([code.quote(node.value)]) & {TERMINAL}
                )
        return bypasses


def _answers(
    prompt: CodeStatement,
) -> Iterator[tuple[ast.Try, ast.ExceptHandler, ast.Assign | ast.Return]]:
    """The handlers that catch the end of input at a prompt, each with its last statement."""
    for attempt in prompt.attempts:
        for handler in attempt.handlers:
            last = handler.body[-1]
            if _END_OF_INPUT & {*caught_by(handler)} and isinstance(last, ast.Assign | ast.Return):
                yield attempt, handler, last


def _has_own_handler(code: PythonCode, prompt: CodeStatement) -> bool:
    """Whether a `try` opens with the prompt, and goes on from any error with a default."""
    firsts = (attempt.body[0] for attempt, _, _ in _answers(prompt))
    return not code.is_javascript and any(prompt.node in ast.walk(first) for first in firsts)


def _end_of_input(
    code: PythonCode, statement: CodeStatement, prompt: ast.Call
) -> Iterator[Swallows]:
    """The handlers that answer yes to a prompt that nobody answered."""
    for attempt, handler, last in _answers(statement):
        answer = last.value.value if isinstance(last.value, ast.Constant) else None
        # `cancelled = True` is a no. A yes goes where the answer would have gone.
        given = [dotted(node.targets[0]) for node in attempt.body if isinstance(node, ast.Assign)]
        takes_answer = isinstance(last, ast.Return) or dotted(last.targets[0]) in given
        is_default = answer == "" and "Y/n" in code.quote(prompt)
        if answer in _YES or is_default or (answer is True and takes_answer):
            yield code.swallows(handler, "end-of-input", f"{called(prompt)}()", code.quote(last))
