"""Decides, question by question, which guards cover it."""

from collections import defaultdict
from dataclasses import dataclass, field

from ..read.document import Block, Section
from ..read.prose.facts import Asks, DeclaresMode, Guard
from .analysis import Analysis

_NEAR_BLOCKS = 3
_MOST_GUARDS = 50  # skill-wide guards repeat one another; the first ones decide


@dataclass
class Cover:
    """What becomes of a question when nobody is there."""

    safe: bool = False
    flags: list[str] = field(default_factory=list)
    """It is safe when the caller passes one of these."""
    callers: list[str] = field(default_factory=list)
    stop: Guard | None = None
    """The guard that turns it into a loud stop."""
    missed_by: Guard | DeclaresMode | None = None


class Guards:
    def __init__(self, analysis: Analysis) -> None:
        self._analysis = analysis
        guards = analysis.facts(Guard)
        self._wide = [g for g in guards if g.general or g.steps or g.words][:_MOST_GUARDS]
        self._by_block: dict[tuple[Section, int], list[Guard]] = defaultdict(list)
        for guard in guards:
            self._by_block[guard.block.section, guard.block.index].append(guard)
        self._mode = next(iter(analysis.facts(DeclaresMode)), None)

    def cover(self, ask: Asks) -> Cover:
        if ask.attended_only:
            return Cover(flags=[self._mode.flag]) if self._mode else Cover(safe=True)
        near = [guard for link in self._analysis.trail(ask) for guard in self._near(link.block)]
        wide = [guard for guard in self._wide if self._reaches(guard, ask)]
        cover = Cover()
        for guard in [] if ask.insists else near + wide:
            if guard.approvals_only and ask.kind != "approval" and guard not in near:
                continue
            if guard.callers:
                cover.callers += guard.callers
            elif guard.stops or ask.kind in guard.stops_at:
                cover.stop = cover.stop or guard
            elif guard.flag:
                cover.flags.append(guard.flag)
            else:
                cover.safe = True
        # What is said beside a question overrides what is said of questions at large.
        if cover.stop in near and not any(not g.stops and not g.callers for g in near):
            cover.safe, cover.flags = False, []
        cover.missed_by = next((g for g in self._wide if g.general), None) or self._mode
        return cover

    def _near(self, block: Block) -> list[Guard]:
        """The guards in a block, in those around it, or under the same lead-in."""
        indexes = {*range(block.index - 1, block.index + _NEAR_BLOCKS + len(block.children[:12]))}
        parent = block.parent
        while parent:
            indexes.add(parent.index)
            parent = parent.parent
        found = [g for i in sorted(indexes) for g in self._by_block.get((block.section, i), ())[:5]]
        return [
            guard
            for guard in found
            if (guard.block is block if guard.own_block else _same_step(guard.block, block))
        ]

    def _reaches(self, guard: Guard, ask: Asks) -> bool:
        if guard.steps:
            anchor = self._analysis.anchor(ask)
            return not set(guard.steps).isdisjoint(self._analysis.flow.numbers(anchor))
        return guard.general or (bool(guard.words) and guard.words <= ask.words)


def _same_step(guard: Block, question: Block) -> bool:
    """A guard in another numbered item is about that item."""
    return _item(guard) is _item(question) or _item(guard) is None or _item(question) is None


def _item(block: Block | None) -> Block | None:
    while block and not block.marker[:1].isdigit():
        block = block.parent
    return block
