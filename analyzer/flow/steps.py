"""Groups a document's instructions into phases and steps, each with the cases that lead to it."""

from collections.abc import Mapping, Set
from dataclasses import dataclass, field
from typing import NamedTuple

from ..read.document import Block, Document, Role, Section
from ..read.markdown.roles import NUMBERING, opening_condition


class Case(NamedTuple):
    """One arm of a branch."""

    condition: str
    implied: bool = False
    """No "if" states it: the caller selects a mode, or the run has been told to stop."""
    one_of: int = 0
    """Where every run takes one of several arms, how many there are."""


Cases = tuple[Case, ...]
"""The outermost first."""


@dataclass(eq=False, slots=True)
class Step:
    id: str
    phase: "Phase"
    blocks: list[Block]
    cases: Cases

    @property
    def number(self) -> str | None:
        return self.blocks[0].marker.rstrip(".)") if self.blocks[0].marker[:1].isdigit() else None


@dataclass(eq=False, slots=True)
class Phase:
    id: str
    section: Section
    cases: Cases = ()
    steps: list[Step] = field(default_factory=list)

    @property
    def number(self) -> str | None:
        numbered = NUMBERING.match(self.section.title[:40])
        return (numbered[1] or numbered[2]).lower() if numbered else None


def find_phases(
    document: Document, turning: Set[Block], selected: Mapping[Section, Case]
) -> list[Phase]:
    """`turning` holds the blocks that jump or exit, and `selected` the sections of a mode."""
    phases: list[Phase] = []
    cases: dict[Section | None, Cases] = {None: ()}
    for section in document.sections:
        above = cases[section.parent]
        is_own = not section.parent or section.condition != section.parent.condition
        cases[section] = (
            (*above, selected[section])
            if section in selected
            else _within(above, section.condition if is_own else None)
        )
        if section.role is Role.INSTRUCTION:
            phase = Phase(f"p{len(phases) + 1}", section, cases[section])
            _add_steps(phase, turning)
            if phase.steps or section.title:
                phases.append(phase)
    return phases


def _within(cases: Cases, condition: str | None) -> Cases:
    is_new = condition and not (cases and cases[-1].condition == condition)
    return (*cases, Case(condition)) if condition and is_new else cases


def _add_steps(phase: Phase, turning: Set[Block]) -> None:
    owners: dict[Block | None, Step] = {}
    for block in phase.section.blocks:
        if block.kind in ("heading", "comment"):
            continue
        parent = owners.get(block.parent)
        cases = parent.cases if parent else phase.cases
        if block.condition != (block.parent or phase.section).condition:
            cases = _within(cases, block.condition)
        opens = opening_condition(block)
        step = _joined_step(block, phase, parent, block in turning or bool(opens))
        if step is None or step.cases != cases:
            own = _within(cases, opens if len(block.sentences) == 1 else None)
            step = Step(f"{phase.id}s{len(phase.steps) + 1}", phase, [], own)
            phase.steps.append(step)
        step.blocks.append(block)
        owners[block] = step


def _joined_step(block: Block, phase: Phase, parent: Step | None, turns: bool) -> Step | None:
    """The step that a block belongs to, or None if it starts one."""
    if parent and block.parent:
        numbered = block.marker[:1].isdigit() and not block.parent.marker
        return None if numbered or (turns and block.marker) else parent
    if not phase.steps or turns or block.marker[:1].isdigit():
        return None
    last = phase.steps[-1]
    follows_bullet = block.marker and last.blocks[0].marker == block.marker
    return last if follows_bullet or block.kind != "paragraph" or block.quoted else None
