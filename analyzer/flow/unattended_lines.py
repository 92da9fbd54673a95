"""Decides which question an `Unattended:` line stands under, by its place alone."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from ..read.document import Block, Role, Section
from ..read.facts import Fact
from ..read.prose.facts import Asks, Guard


class _Wait(NamedTuple):
    ask: Asks
    point: Asks
    """The first sentence of its point, which stands for all of it."""


class WaitIndex:
    """The waits of each section, in order."""

    def __init__(self, points: Sequence[Sequence[Asks]]) -> None:
        self._in: dict[Section, list[_Wait]] = defaultdict(list)
        waits = (_Wait(ask, point[0]) for point in points for ask in point)
        for wait in sorted(waits, key=lambda wait: wait.ask.at.start):
            self._in[wait.ask.block.section].append(wait)

    def above(self, line: Fact) -> dict[Asks, Block]:
        """The nearest point above a line, with what only echoes it on the way there.

        Each comes with its block that is nearest to the line. One line serves a whole fence.
        """
        found: dict[Asks, Block] = {}
        last: Block | None = None
        for ask, point in self._upwards(line):
            if last and not (ask.block is last and last.kind == "code"):
                break
            if found and not _may_share_a_line(ask.block, line.block):
                break
            found.setdefault(point, ask.block)
            if not (point.doubtful or point.only_waits):
                last = ask.block
        return found

    def _upwards(self, line: Fact) -> Iterator[_Wait]:
        section = line.block.section
        # Options may have a heading of their own, under that of their question.
        if section not in self._in and section.parent and section.parent.level > 1:
            section = section.parent
        waits = self._in.get(section, [])
        index = bisect_left(waits, line.at.start, key=lambda wait: wait.ask.at.start)
        own = [w for w in waits[index : index + 1] if w.ask.block is line.block]
        is_first = not index or waits[index - 1].ask.block is not line.block
        if own and is_first and line.block.kind == "row":
            return iter(own)
        return (waits[place] for place in range(index - 1, -1, -1))


def why_not_applicable(guard: Guard, ask: Asks, nearest: Block) -> str | None:
    """Why a line below a question does not apply to that question, or None."""
    block = guard.block
    if block is not ask.block and is_shown_only(block, ask.block):
        return "this is an example or a quotation, and not an instruction"
    if not (_may_share_a_line(ask.block, block) or _may_share_a_line(nearest, block)):
        return "this stands under another step or row"
    if guard.flag and guard.then == "halt":
        return "this does not say what happens without the flag"
    if guard.then == "defaults" and ask.kind == "approval" and not guard.flag:
        return "no default can approve something that is hard to undo" if ask.destructive else None
    return None


def is_shown_only(block: Block, question: Block | None = None) -> bool:
    """Whether a line is in a fence, an example, or a quotation that other text introduces."""
    own = (Role.INSTRUCTION, question.role if question else None)
    lead = block.parent
    is_cited = block.quoted and lead and lead is not question and not (lead.quoted or lead.marker)
    return block.kind == "code" or block.role not in own or bool(is_cited)


def _may_share_a_line(question: Block, line: Block) -> bool:
    """Whether a line may be for a question: it is not in a later step or row of the same list."""
    items = [block for block in line.outwards() if block.marker or block.kind == "row"]
    items = [item for item in items if not (item.sentences and item.sentences[0].unattended)]
    around = set(question.outwards())
    return not any(
        item not in around and item.parent is other.parent and _style(item) == _style(other)
        for item in items
        for other in around
        if _style(other) in ("number", "row")
    )


def _style(block: Block) -> str:
    return "number" if block.number else block.marker or block.kind
