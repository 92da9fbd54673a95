"""The skills that one run takes in: the one that is delegated, and those that it calls."""

from typing import NamedTuple, TypedDict

from ...flow.analysis import Analysis
from ...flow.calls import find_calls
from ...load.source import Span


class Part(NamedTuple):
    analysis: Analysis
    via: tuple[str, ...]
    condition: str | None
    """What the call of it depends on."""


class Place(TypedDict):
    path: str
    line: int


def parts_of(analysis: Analysis) -> list[Part]:
    """Each skill once, by its surest call."""
    parts = {analysis: Part(analysis, (), None)}
    for call in analysis.result_of(find_calls):
        condition = call.caller.reach(call.last).condition or parts[call.caller].condition
        if call.callee not in parts or (parts[call.callee].condition and not condition):
            parts[call.callee] = Part(call.callee, call.chain, condition)
    return list(parts.values())


def place(at: Span) -> Place:
    return Place(path=at.source.path, line=at.line)
