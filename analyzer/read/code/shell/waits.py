"""Works out how long the sleeps in shell code can take."""

import re
from collections.abc import Iterator, Mapping

from ...document import Snippet
from ..facts import Waits
from ..syntax import Call, Loop, ShellCode

_UNITS = {"": 1, "s": 1, "m": 60, "h": 3600, "d": 86400}
_NUMBER = r"(\d{1,9})"
_ELAPSED = rf"(?i)(?:seconds|elapsed|waited)\W+(?:[lg][te])? ?{_NUMBER}"
_DEADLINE = rf"(?:SECONDS|date \+%s\)) ?\+ ?{_NUMBER}(?: ?\* ?{_NUMBER})?"
_TIME_OPTION = (
    r"-(?:timeout|wait)[= ]((?:\d+[smh])+\b|(?!\d000)\d{3,4}(?![\w.]))"
    r"|--(?:max-time|timeout-seconds|wait-timeout)[= ](\d+)\b"
)
_TAKES = (
    r"(?i)\b(?:takes?|lasts?|runs? for|up to)\b[^.]{0,25}?"
    r"\b(?:(\d{1,4}) min|(?-i:(half an|an)) hour)"
)
_BY_TIME = r"(?i)seconds|elapsed|waited|date"
_BLOCKS = {"watch", "--watch", "wait", "--wait"}
_COUNTS = r"\+\+|--\)|\+ ?1\b|\+=|SECONDS|date \+%s"


def read_waits(snippet: Snippet, code: ShellCode) -> Iterator[Waits]:
    if not any(cue in snippet.text for cue in ("sleep", "time", "wait", "watch")):
        return
    constants = {a.name: a.value for a in reversed(code.assignments)}
    counts = bool(re.search(_COUNTS, snippet.text))
    deadline = re.search(_DEADLINE, _resolved(snippet.text, constants))
    limits = _limits(code, constants)
    for call in code.calls:
        seconds = _seconds(_resolved(_duration(call), constants))
        if seconds is None and not _BLOCKS.isdisjoint(call.arguments):
            seconds = _stated_length(snippet)
        if seconds is None or call.place.background:
            continue
        loop = call.place.loop if call.program == "sleep" else None
        total: float | None = seconds
        if loop:
            head = _resolved(loop.head, constants)
            if limit := re.search(_ELAPSED, head):
                total = float(limit[1])
            elif rounds := _rounds(head) or limits.get(loop):
                total = seconds * rounds
            elif deadline:
                total = float(deadline[1]) * int(deadline[2] or 1)
            elif _is_open_ended(loop) and not counts:
                total = None
        at = snippet.at.part(loop.start if loop else call.start, call.end)
        yield Waits(at=at, snippet=snippet, seconds=total)


def _stated_length(snippet: Snippet) -> float | None:
    """How long the prose beside a blocking command says that it takes."""
    prose = f"{snippet.lead_in[-200:]} {snippet.sequel[:200]}"
    stated = re.search(_TAKES, prose)
    if not stated or "background" in prose:
        return None
    return float({"an": 60, "half an": 30}.get(stated[2]) or stated[1]) * 60


def _duration(call: Call) -> str:
    """How long a command sleeps or may run, as written. `--timeout 5000` may be milliseconds."""
    if call.wrappers[:1] == ("timeout",):
        return next(word for word in call.written[1:] if not word.startswith("-"))
    if call.program == "sleep":
        return "".join(call.operands[:1])
    option = re.search(_TIME_OPTION, " ".join(call.arguments))
    return option[1] or option[2] if option else ""


def _resolved(text: str, constants: Mapping[str, str]) -> str:
    """The text with its numbers filled in. A variable that starts at 0 is a counter, and stays."""

    def value(use: re.Match[str]) -> str:
        known = re.fullmatch(r"(?:\$\{\w+:-)?([1-9]\d*)\}?", constants.get(use[1], ""))
        return known[1] if known else use[0]

    return re.sub(r"\$\{?(\w+)\}?", value, text)


def _seconds(duration: str) -> float | None:
    if product := re.fullmatch(rf"\$\(\( ?{_NUMBER} ?\* ?{_NUMBER} ?\)\)", duration):
        return float(product[1]) * int(product[2])
    if not re.fullmatch(r"(?:\d{1,9}[smhd])*\d{1,9}(?:\.\d+)?[smhd]?", duration):
        return None
    return sum(float(n) * _UNITS[unit] for n, unit in re.findall(r"([\d.]+)([smhd]?)", duration))


def _rounds(head: str) -> int | None:
    """How many times a loop's head or test lets it run, if it says."""
    if span := re.search(
        rf"seq (?:{_NUMBER} )?{_NUMBER}\s*[)`]|\{{{_NUMBER}\.\.{_NUMBER}\}}", head
    ):
        return int(span[2] or span[4]) - int(span[1] or span[3] or 1) + 1
    if bound := re.search(rf"""(?:<=?|(?<![\d&])>=?|-[lg][te]) ?["']?{_NUMBER}""", head):
        return int(bound[1])
    listed = re.fullmatch(r"for \w+ in ([\d ]+)", head)
    return len(listed[1].split()) if listed else None


def _limits(code: ShellCode, constants: Mapping[str, str]) -> dict[Loop, int]:
    """The count at which a test in each loop's body leaves it."""
    found = {}
    for call in code.calls:
        loop, guards = call.place.loop, call.place.guards
        if loop and guards and call.program in ("break", "exit"):
            test = _resolved(guards[0].text, constants)
            if not re.search(_BY_TIME, test) and (rounds := _rounds(test)):
                found[loop] = rounds
    return found


def _is_open_ended(loop: Loop) -> bool:
    return loop.head.startswith(("while", "until")) and "read" not in loop.head
