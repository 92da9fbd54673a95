"""The skills that one run takes in: the one that is delegated, and those that it calls."""

from typing import NamedTuple, TypedDict

from ..flow.analysis import Analysis
from ..flow.calls import Calls
from ..load.source import Span


class Part(NamedTuple):
    analysis: Analysis
    via: tuple[str, ...]
    condition: str | None
    """What the call of it depends on."""


class PathAndLine(TypedDict):
    path: str
    line: int


def parts_of(analysis: Analysis) -> list[Part]:
    """The skill and those that it calls, each once, by its most certain call."""
    parts = {analysis: Part(analysis, (), None)}
    calls = analysis.result_of(Calls)
    for first in calls.direct:
        for call, _ in calls.onward(first, sure=False):
            caller = parts[call.caller]
            condition = call.caller.reach(call.step).condition or caller.condition
            if call.callee not in parts or (parts[call.callee].condition and not condition):
                via = (*caller.via, call.callee.skill.name)
                parts[call.callee] = Part(call.callee, via, condition)
    return list(parts.values())


def place(at: Span) -> PathAndLine:
    return PathAndLine(path=at.source.path, line=at.line)
