"""Finds the shell commands that wait for a person, and what guards them."""

import re
from collections.abc import Iterator

from ...document import Snippet
from ...facts import Fact
from ...markdown.unattended import LABEL
from ..bypasses import TERMINAL, Bypasses, around_functions
from ..command_table import CommandTable
from ..facts import Prompts, Stalls
from ..syntax import Call, ShellCode

_LEFT_RUNNING = (
    r"(?i)background|\b(?:separate|another|second|new|own) (?:terminal|shell|tab|pane)|\btmux\b"
    r"|\bdetach|non-blocking|\bnohup\b"
)
_ONLY_WITH_A_PERSON = (
    r"(?i)non-?interactive|headless|unattended|\bin CI\b|\btty\b|\binteractive (?:session|run|mode)"
    r"|\b(?:person|human|user) is (?:present|at the)"
)
# "This job runs unattended" offers no other way.
_SETS_APART = (
    r"(?i)\b(?:if|when|unless|only|instead|otherwise|skip|use|set|pass|add|export|prefer|stop|for"
    r"|fails?|token|or)\b"
)
_FOR_A_PERSON = r"(?i)\b(?:ask|tell|help|have|instruct) the user (?:to |[^.`]*:\s*$)[^.`]*`?$"
_ONLY_NAMED = r"(?:\(|\band )`$"
_TOLD_TO_RUN = r"(?i)\b(?:run|execute|start|launch)\b[^`.]{0,40}`$"


def read_waits_for_people(snippet: Snippet, code: ShellCode, table: CommandTable) -> Iterator[Fact]:
    exported = {assignment.name for assignment in code.assignments}
    waiting = [
        (call, match)
        for call in code.calls
        if (match := table.match(call, exported)) or _reads_an_answer(call, snippet)
    ]
    around = _bypasses_of(code) if waiting else {}
    for call, match in waiting:
        ways = around[call]
        if TERMINAL in ways or _has_unattended_way(snippet):
            continue
        at, condition = call.at(snippet), condition_of(call, snippet)
        if match is None:
            yield Prompts(
                at=at, condition=condition, snippet=snippet, name=call.program, skipped_by=ways
            )
        elif match.entry.needs != "never-exits" or not _is_left_running(snippet):
            edit = match.edit and match.edit._replace(offset=snippet.at.start + match.edit.offset)
            yield Stalls(
                at=at,
                condition=condition,
                snippet=snippet,
                name=match.name,
                entry=match.entry,
                edit=edit,
                skipped_by=ways,
                is_login=_is_login(match.name),
                ordered=_is_told_to_run(snippet)
                or (snippet.origin == "fence" and "prerequisites" in snippet.block.topics),
                doubtful=match.entry.doubtful
                or _is_doubtful(snippet, match.name, match.entry.needs),
            )


def _is_login(name: str) -> bool:
    return name.endswith(("login", "signin", "refresh"))


def _is_told_to_run(snippet: Snippet) -> bool:
    return bool(re.search(_TOLD_TO_RUN, snippet.lead_in))


def _is_doubtful(snippet: Snippet, name: str, needs: str) -> bool:
    block, never_exits = snippet.block, needs == "never-exits"
    if snippet.origin == "script":
        return name == "sudo" and "sudo -n" in snippet.text
    introduction = block.parent.text[-200:] if block.parent else ""
    if block.quoted or any(re.search(_FOR_A_PERSON, t) for t in (snippet.lead_in, introduction)):
        return True  # words for somebody else to act on
    if _is_login(name):
        is_named = snippet.origin == "inline" and re.search(_ONLY_NAMED, snippet.lead_in)
        return bool(is_named) and not _is_told_to_run(snippet)
    # A note on installing a tool is passed over where the tool is there.
    installs = "nstall" in block.section.title
    if (never_exits and installs) or (
        name == "sudo" and (installs or "prerequisites" in block.topics)
    ):
        return True
    if snippet.sentence is None:
        return False
    if never_exits and (block.kind == "row" or " or " in snippet.sentence.text):
        return True  # one of several ways to start it
    # In a sentence, "open it with `gh pr create`" leaves the arguments to the agent.
    is_shorthand = never_exits or name.startswith("gh ")
    is_a_name = snippet.text == "git commit" or (needs == "stdin" and snippet.text.count(" ") < 2)
    return (is_shorthand or is_a_name) and not _is_told_to_run(snippet)


def condition_of(call: Call, snippet: Snippet) -> str | None:
    """The condition under which a command runs. A link of an `&&` chain has none."""
    for guard in call.place.guards:
        if not guard.holds or guard.text.startswith(("[", "!", "test ")) or " is " in guard.text:
            test = " ".join(guard.text.split())[-80:]
            return f"{'if' if guard.holds else 'unless'} `{test}`"
    if call.place.function:
        return f"when `{call.place.function}` is called"
    if snippet.sentence is None:
        return None
    # Inline code may have an "if" before it in its own sentence.
    before = snippet.sentence.text[: snippet.at.start - snippet.sentence.at.start][-200:]
    stated = re.search(r"(?i)\b(if|when|unless|otherwise)\b((?:`[^`]*`|[^,:;`])*)", before)
    return f"{stated[1].lower()}{stated[2].removesuffix('run ')}".strip("* ") if stated else None


def _has_unattended_way(snippet: Snippet) -> bool:
    """Whether the prose beside the command says that it is only for a run with a person."""
    sentences = f"{snippet.lead_in} {snippet.sequel[:250]}".split(". ")
    # An `Unattended:` line is a guard, and the graph decides what it covers.
    sentences = [sentence for sentence in sentences if not LABEL.search(sentence.replace("*", ""))]
    return any(re.search(_ONLY_WITH_A_PERSON, s) and re.search(_SETS_APART, s) for s in sentences)


def _is_left_running(snippet: Snippet) -> bool:
    around = f"{snippet.lead_in} {snippet.sequel[:200]} {snippet.text[:2000]}"
    return bool(re.search(_LEFT_RUNNING, around))


def _reads_an_answer(call: Call, snippet: Snippet) -> bool:
    if call.program not in ("read", "select") or snippet.origin == "inline":
        return False
    if any(redirect.target == "/dev/tty" for redirect in call.place.redirects):
        return True
    if call.has_input or call.has_flag("-t", "-u", "-d"):
        return False
    # `while read line` and `read key value` take data from whoever runs the script.
    loop = call.place.loop
    takes_data = (loop and "read" in loop.head) or (call.program == "read" and call.operands[1:])
    return call.has_flag("-p") or not takes_data


def _bypasses_of(code: ShellCode) -> dict[Call, frozenset[str]]:
    """For each command, the flags, variables and tests for a terminal that lead around it."""
    bypasses = Bypasses()
    for assignment in code.assignments:
        tests = [guard.text for guard in assignment.place.guards]
        bypasses.record_value(assignment.name, bypasses.of([*tests, assignment.value[:200]]))
    ways: dict[Call, frozenset[str]] = {}
    for call in code.calls:
        scope, tests = call.place.function, [guard.text for guard in call.place.guards]
        ways[call] = bypasses.at(scope, tests)
        if call.program in ("exit", "return"):
            bypasses.record_exit(scope, tests)
        elif scope and call.program in ("[", "[[", "test") and "-t" in call.words:
            bypasses.record_value(scope, bypasses.of([" ".join(call.words)]))
    outer = around_functions(
        [(c.place.function, c.program, ways[c]) for c in ways if c.program], {}
    )
    return {call: ways[call].union(outer.get(call.place.function, ())) for call in ways}
