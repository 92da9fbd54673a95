"""Looks forward and back from a step without scanning the run again."""

from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Sequence
from itertools import pairwise
from typing import TypeVar

from .. import commands, same_work
from ..causes import Cause, diagnose
from ..events import Message, Run, RunStep, ToolCall
from ..tables import table

_StepT = TypeVar("_StepT", bound=RunStep)


def after(steps: Sequence[_StepT], step: RunStep, count: int = 1) -> Sequence[_StepT]:
    start = bisect_right(steps, step.order, key=lambda other: other.order)
    return steps[start : start + count]


def following(steps: Sequence[_StepT], step: RunStep) -> _StepT | None:
    return next(iter(after(steps, step)), None)


def preceding(steps: Sequence[_StepT], step: RunStep) -> _StepT | None:
    index = bisect_left(steps, step.order, key=lambda other: other.order)
    return steps[index - 1] if index else None


def any_between(steps: Sequence[RunStep], start: RunStep, end: RunStep) -> bool:
    found = following(steps, start)
    return found is not None and found.order < end.order


def _masked_failure(call: ToolCall) -> Cause | None:
    """The cause, if tests failed behind `| tail` or `|| true`, which hide the exit status."""
    if "|" not in call.subject or "test" not in commands.activities(call):
        return None
    cause = diagnose(call.output)
    return cause if cause.id == "test-failed" else None


class Timeline:
    """A run's steps, sorted into lists by kind. Each list is in the order of the run."""

    def __init__(self, run: Run) -> None:
        self.run = run
        self.conversation = run.conversation
        self.last = self.conversation[-1] if self.conversation else None
        messages = [step for step in self.conversation if isinstance(step, Message)]
        self.requests = [message for message in messages if message.role != "agent"]
        self.replies = [message for message in messages if message.role == "agent"]
        self.calls = run.calls
        finished = [call for call in self.calls if call.outcome == "ok" and not call.running]
        self.masked = {call: found for call in finished if (found := _masked_failure(call))}
        self.succeeded = [call for call in finished if call not in self.masked]
        self.edits = [call for call in self.succeeded if call.kind == "edit"]
        inline = any(call.thread for call in self.calls)
        self.delegations = [c for c in self.succeeded if c.kind == "subagent" and not inline]
        """Work by subagents whose calls are not in this record."""
        self.effects: list[ToolCall] = []
        self.successes: dict[str, list[ToolCall]] = defaultdict(list)
        """By purpose, and by activity."""
        for call in self.succeeded:
            done = commands.activities(call)
            if commands.has_effect(call):
                self.effects.append(call)
                done |= commands.shown_by_output(call)
            for name in (*commands.purposes(call), *(f"+{activity}" for activity in done)):
                self.successes[name].append(call)

    def next_success(self, name: str, failed: ToolCall) -> ToolCall | None:
        """The first later call that does this part of the failed call's work."""
        for later in after(self.successes[name], failed, 50):
            if same_work.differs(later, failed, name):
                continue
            # Running only some of the tests, with nothing changed, shows nothing of the rest.
            changed = any_between(self.effects, failed, later)
            if changed or not commands.runs_fewer_tests(later, failed):
                return later
        return None

    def got_past(self, activity: str, failed: ToolCall) -> bool:
        """Whether this kind of work was done after all, or the work that it leads to."""
        leads_to = table()["activities"][activity].get("leads_to", ())
        went_on = (self.effects if n == "any" else self.successes[f"+{n}"] for n in leads_to)
        done = self.next_success(f"+{activity}", failed)
        return bool(done) or any(following(calls, failed) for calls in went_on)

    def recovery(self, call: ToolCall) -> ToolCall | None:
        """The call by which all that this one set out to do had succeeded."""
        later = [self.next_success(name, call) for name in commands.purposes(call)]
        found = [step for step in later if step]
        return max(found, key=lambda step: step.order) if len(found) == len(later) else None

    def answers(self, step: RunStep, count: int) -> list[Message]:
        """The agent's next messages, up to the user's next turn."""
        replies = after(self.replies, step, count)
        return [reply for reply in replies if not any_between(self.requests, step, reply)]

    def closing_messages(self) -> list[Message]:
        """The agent's last message in each turn."""
        closing = [a for a, b in pairwise(self.replies) if any_between(self.requests, a, b)]
        return closing + self.replies[-1:]
