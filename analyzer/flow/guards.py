"""Decides, question by question, which guards cover it, and why the others do not."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from enum import IntEnum
from itertools import islice
from typing import NamedTuple

from ..load.source import Span
from ..read.document import Block
from ..read.facts import Fact
from ..read.prose.facts import Asks, DeclaresMode, FalseGuard, Guard
from .analysis import Analysis
from .unattended_lines import WaitIndex, is_shown_only, why_not_applicable

_NOT_A_LINE = "this is quoted, only planned, or does not say what to do in place of waiting"


class Aim(IntEnum):
    """How exactly a guard names a question. Of two guards, the more exact one decides."""

    ALL_WAITS = 0
    ALL_APPROVALS = 1
    THIS_ONE = 2


class Cover(NamedTuple):
    """What becomes of a question when nobody is there."""

    safe: bool
    flags: Sequence[str]
    """It is safe when the caller passes one of these."""
    callers: Sequence[str] = ()
    stop: Guard | None = None
    """The guard that turns it into a loud stop."""
    missed_by: tuple[Span, str] | None = None
    """Text that looks as if it covered the question, and why it does not."""


class Guards:
    """Matches guards to the skill's waits. Each of `points` is the sentences of one wait."""

    def __init__(self, analysis: Analysis, points: Sequence[Sequence[Asks]]) -> None:
        self._analysis = analysis
        self._in_step: dict[str, list[Asks]] = defaultdict(list)
        self._beside: dict[Block, list[Asks]] = defaultdict(list)
        self._at: dict[Block, list[Asks]] = defaultdict(list)
        self._about: dict[str, list[Asks]] = defaultdict(list)
        self._topical: dict[object, Guard] = {}
        self._repeats: set[Guard] = set()
        self._firm = [point[0] for point in points if not (point[0].doubtful or point[0].offer)]
        for point in points:
            self._index(point)
        self._aimed: dict[Asks, list[Guard]] = defaultdict(list)
        # Skill-wide guards that differ only in their words count once.
        self._general: dict[object, Guard] = {}
        self._lines_under: dict[Asks, list[Guard]] = defaultdict(list)
        self._missed: dict[Asks, tuple[Span, str]] = {}
        waits = WaitIndex(points)
        for false in (fact for fact in analysis.facts(FalseGuard) if fact.is_unattended_line):
            self._missed |= dict.fromkeys(waits.above(false), (false.at, _NOT_A_LINE))
        for guard in analysis.facts(Guard):
            if guard.is_unattended_line and self._place(guard, waits.above(guard)):
                continue
            for ask in self._targets(guard):
                self._aimed[ask].append(guard)
            if guard.general and guard.says_when and not (guard.steps or guard.doubtful):
                key = (guard.flag, guard.callers, guard.approvals_only, guard.then)
                self._general.setdefault(key, guard)

    def _place(self, line: Guard, above: dict[Asks, Block]) -> bool:
        """Gives an `Unattended:` line to the questions above it. False if it may be for others."""
        for ask, nearest in above.items():
            earlier = self._lines_under.get(ask)
            if reason := why_not_applicable(line, ask, nearest):
                self._missed[ask] = (line.at, reason)
            elif not earlier or line.flag or line.follows is earlier[0].follows:
                self._lines_under[ask].append(line)
        in_a_step = any(self._analysis.flow.numbers(self._analysis.anchor(line)))
        is_for_others = bool(line.steps or line.general or not in_a_step) and not above
        return not is_for_others or is_shown_only(line.block)

    def _index(self, point: Sequence[Asks]) -> None:
        first, analysis = point[0], self._analysis
        for number in analysis.flow.numbers(analysis.anchor(first)):
            self._in_step[number].append(first)
        for block in {link.block for ask in point for link in analysis.trail(ask)}:
            self._at[block].append(first)
            for above in block.outwards():
                self._beside[above].append(first)
        for word in first.topic:
            self._about[word].append(first)

    def _targets(self, guard: Guard) -> list[Asks]:
        """The questions that a guard singles out by number, place or topic, or the only one."""
        numbered = [ask for step in guard.steps for ask in self._in_step.get(step, ())]
        beside = self._beside.get(guard.block) or self._above(guard.block)
        if guard.block.kind == "row" and guard.block.parent and not guard.block.marker:
            beside = self._beside.get(guard.block.parent, [])  # a table of modes
        # Beside a guard, "sign-off is for live runs" only speaks of a wait that is elsewhere.
        if numbered or any(ask.ordered for ask in beside):
            return numbered + [ask for ask in beside if not (numbered and ask.ordered)]
        if guard.general or (guard.steps and guard.then != "decline"):
            return beside
        if guard.doubtful:
            on_topic = self._on_topic(guard, beside) if guard.flag else []
            return beside + [ask for ask in on_topic if _may_be_meant(guard, ask)]
        adjoining = self._adjoining(guard.block)
        adjoining = [ask for ask in adjoining if ask not in beside and not ask.attended_only]
        if not guard.says_when:
            return beside or adjoining
        others = list(islice((ask for ask in self._firm if ask not in beside), 2))
        if guard.block.marker[:1].isdigit() and not guard.speaks_of_asking:
            others = []  # A step that does other work has a way on of its own.
        is_closing = not guard.block.marker and len(guard.block.section.blocks) > 2
        if (is_closing or not adjoining) and self._repeats_a_topic(guard):
            self._repeats.add(guard)
            return beside
        found = (
            (adjoining if not is_closing else [])
            or self._on_topic(guard, beside)
            or adjoining
            or (others if len(others) == 1 else self._of_its_kind(guard))
        )
        if beside and guard.block.marker:
            return beside
        return beside + [ask for ask in found if _may_be_meant(guard, ask)]

    def _above(self, block: Block) -> list[Asks]:
        return next((self._at[above] for above in block.outwards() if above in self._at), [])

    def _adjoining(self, block: Block) -> list[Asks]:
        """The questions in the block before or after, unless that is another numbered step."""
        blocks = block.section.blocks
        place = block.index - blocks[0].index
        for other in (*blocks[max(place - 1, 0) : place], *blocks[place + 1 : place + 2]):
            are_two_steps = block.marker[:1].isdigit() and other.marker[:1].isdigit()
            if not are_two_steps and (found := self._above(other)):
                return found
        return []

    def _repeats_a_topic(self, guard: Guard) -> bool:
        """Whether an earlier guard says the same of the same questions, so that it adds nothing."""
        topic = frozenset(word for word in guard.topic if word in self._about)
        key = (topic, guard.flag, guard.callers, guard.approvals_only, guard.then)
        return bool(topic) and self._topical.setdefault(key, guard) is not guard

    def _on_topic(self, guard: Guard, others: list[Asks]) -> list[Asks]:
        shared: dict[Asks, int] = defaultdict(int)
        for word in guard.topic:
            for ask in self._about.get(word, ()):
                shared[ask] += ask not in others
        most = max(shared.values(), default=0)
        return [ask for ask, count in shared.items() if count == most > 0]

    def _of_its_kind(self, guard: Guard) -> list[Asks]:
        """The skill's only approval, for a guard such as "Skip the confirmation"."""
        approvals = [ask for ask in self._firm if ask.kind == "approval"]
        return approvals if guard.approvals_only and len(approvals) == 1 else []

    def cover(self, ask: Asks) -> Cover:
        lines = self._lines_under.get(ask, [])
        if ask.attended_only and not lines:
            flags = [guard.flag for guard in self._aimed.get(ask, ()) if guard.flag]
            flags += [mode.flag for mode in self._analysis.facts(DeclaresMode)]
            return Cover(flags=flags, safe=not flags)
        covering, missed_by = [], self._missed.get(ask)
        for guard, aim in self._reaching(ask):
            if reason := _shortfall(guard, ask, aim):
                missed_by = missed_by or (guard.at, reason)
            else:
                covering.append((guard, aim))
        guards = [*lines, *(guard for guard, _ in covering)]
        flags = [guard.flag for guard in guards if guard.flag and guard.then != "halt"]
        # The lines under a question decide alone. Other guards can only add a flag.
        closest = max((aim for guard, aim in covering if not guard.callers), default=None)
        deciding = lines or [g for g, aim in covering if aim == closest and not g.callers]
        stop = next((guard for guard in deciding if guard.then == "halt"), None)
        # A question may have a default and a stop for the rest. Silence approves nothing.
        goes_on = any(guard.then != "halt" and not guard.flag for guard in deciding)
        safe = goes_on and (ask.kind == "ask" or not stop)
        if lines:
            return Cover(safe, flags, stop=stop)
        callers = [caller for guard in guards for caller in guard.callers]
        return Cover(safe, flags, callers, stop, missed_by or self._nearest_miss(ask))

    def _reaching(self, ask: Asks) -> Iterator[tuple[Guard, Aim]]:
        yield from ((guard, Aim.THIS_ONE) for guard in self._aimed.get(ask, ()))
        for guard in self._general.values():
            yield guard, Aim.ALL_APPROVALS if guard.approvals_only else Aim.ALL_WAITS

    def _nearest_miss(self, ask: Asks) -> tuple[Span, str] | None:
        for false in self._analysis.facts(FalseGuard)[:1]:
            return false.at, "this does not say what an unattended run does at that point"
        aimed = self._aimed.get(ask, ())
        guards = (g for g in self._analysis.facts(Guard) if g not in self._repeats)
        # Under a question of its own, an `Unattended:` line is nobody's attempt at this one.
        guards = (
            g for g in guards if not g.is_unattended_line or g.block.section is ask.block.section
        )
        others = (g for g in guards if g.says_when and g not in aimed)
        return next(((guard.at, "this is about another step") for guard in others), None)


def skipping_guard(analysis: Analysis, fact: Fact) -> Guard | None:
    """The guard that keeps an unattended run out of the step in which a command stands."""
    block, flow = analysis.anchor(fact), analysis.flow
    for guard in analysis.facts(Guard):
        if not guard.says_when or guard.then == "halt" or guard.callers:
            continue
        # A guard that answers a question in the same step does not keep the run from its command.
        if not guard.skips or is_shown_only(guard.block):
            continue
        is_near = guard.block.section is block.section and not guard.steps
        is_under = guard.is_unattended_line and _is_next(guard.block, block)
        is_its_step = is_near and (
            guard.block in block.outwards()
            or is_under
            or ("step" in guard.words and not (guard.block.marker or guard.block.parent))
        )
        if is_its_step or not set(guard.steps).isdisjoint(flow.numbers(block)):
            return guard
    return None


def _is_next(line: Block, command: Block) -> bool:
    """Whether a line comes right after a command, or later in the same list item."""
    is_inside = line.parent is not None and line.parent in (command, command.parent)
    return is_inside or (line.index == command.index + 1 and not line.marker[:1].isdigit())


def _may_be_meant(guard: Guard, ask: Asks) -> bool:
    """Whether a distant guard may cover a wait. A destructive approval needs explicit words."""
    if ask.kind == "approval" and ask.destructive:
        return bool(guard.flag or guard.approvals_only) or guard.then in ("decline", "halt")
    return ask.may_approve or not (guard.approvals_only and guard.speaks_of_approval)


def _shortfall(guard: Guard, ask: Asks, aim: Aim) -> str | None:
    """Why a guard that reaches a question does not cover it."""
    if ask.insists and guard.then != "halt":
        return "this does not cover a question that is asked in every mode"
    if aim is Aim.ALL_APPROVALS and not _may_be_meant(guard, ask) and ask.kind != "approval":
        return "this covers approvals, and no other wait"
    if guard.then == "defaults" and ask.may_approve and ask.destructive:
        return "no default can approve something that is hard to undo"
    if guard.then == "defaults" and ask.kind == "handoff" and aim is Aim.ALL_WAITS:
        return "no default does what the person was to do"
    return None
