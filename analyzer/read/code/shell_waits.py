"""Works out how long the sleeps in shell code can take."""

import re
from collections.abc import Iterator, Mapping

from ..document import Snippet
from .facts import Waits
from .syntax import Call, Loop, ShellCode

_UNITS = {"": 1, "s": 1, "m": 60, "h": 3600, "d": 86400}
_NUMBER = r"(\d{1,9})"
_COUNTS = r"\+\+|--\)|\+ ?1\b|\+=|SECONDS|date \+%s"


def read_waits(snippet: Snippet, code: ShellCode) -> Iterator[Waits]:
    waits = [call for call in code.calls if call.program == "sleep" or _is_timed(call)]
    if not waits:
        return
    constants = {a.name: a.value for a in reversed(code.assignments)}
    counts = bool(re.search(_COUNTS, snippet.text))
    for call in waits:
        if call.place.background:
            continue
        words = call.written[1:] if _is_timed(call) else call.arguments
        duration = next((word for word in words if not word.startswith("-")), "")
        each = _seconds(_resolved(duration, constants))
        if each is None:
            continue
        loop, seconds = call.place.loop, float(each)
        total: float | None = seconds
        if loop and not _is_timed(call):
            head = _resolved(loop.head, constants)
            if deadline := re.search(
                rf"(?i)(?:seconds|elapsed|waited)\W+(?:lt|le)? ?{_NUMBER}", head
            ):
                total = float(deadline[1])
            elif rounds := _rounds(head):
                total = seconds * rounds
            elif _is_open_ended(loop) and not counts:
                total = None
        at = snippet.at.part(loop.start if loop else call.start, call.end)
        yield Waits(at=at, block=snippet.block, snippet=snippet, seconds=total)


def _is_timed(call: Call) -> bool:
    return call.wrappers[:1] == ("timeout",)


def _resolved(text: str, constants: Mapping[str, str]) -> str:
    """Fills in the numbers. A variable that starts at 0 is a counter, and keeps its name."""

    def value(use: re.Match[str]) -> str:
        known = re.fullmatch(r"(?:\$\{\w+:-)?([1-9]\d*)\}?", constants.get(use[1], ""))
        return known[1] if known else use[0]

    return re.sub(r"\$\{?(\w+)\}?", value, text)


def _seconds(duration: str) -> float | None:
    match = re.fullmatch(r"(\d{1,9}(?:\.\d+)?)([smhd]?)", duration)
    return float(match[1]) * _UNITS[match[2]] if match else None


def _rounds(head: str) -> int | None:
    if span := re.search(
        rf"seq (?:{_NUMBER} )?{_NUMBER}\s*[)`]|\{{{_NUMBER}\.\.{_NUMBER}\}}", head
    ):
        return int(span[2] or span[4]) - int(span[1] or span[3] or 1) + 1
    if bound := re.search(rf"""(?:<=?|-l[te]) ?["']?{_NUMBER}""", head):
        return int(bound[1])
    listed = re.fullmatch(r"for \w+ in ([\d ]+)", head)
    return len(listed[1].split()) if listed else None


def _is_open_ended(loop: Loop) -> bool:
    return loop.head.startswith(("while", "until")) and "read" not in loop.head
