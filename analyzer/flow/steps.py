"""Groups a document's instructions into phases and steps, each with the cases that lead to it."""

from collections.abc import Mapping, Set
from dataclasses import dataclass, field

from ..read.cases import Case
from ..read.document import Block, Document, Role, Section

Cases = tuple[Case, ...]
"""The outermost first."""
Place = Section | Block


@dataclass(eq=False, slots=True)
class Step:
    id: str
    phase: "Phase"
    blocks: list[Block]
    cases: Cases


@dataclass(eq=False, slots=True)
class Phase:
    id: str
    section: Section
    cases: Cases
    steps: list[Step] = field(default_factory=list)


def find_cases(document: Document, optional: Mapping[Place, Case]) -> dict[Place, Cases]:
    """The arms that each section and block is on. `optional` holds those that no title states."""
    cases: dict[Place, Cases] = {}
    for section in document.sections:
        above = cases[section.parent] if section.parent else ()
        own = optional.get(section)
        above = (*above, own) if own else above
        cases[section] = above if own and own.selected else _within(above, section.case)
    for block in document.blocks:
        parent = block.parent
        above = _within(cases[parent], parent.case) if parent else cases[block.section]
        cases[block] = (*above, optional[block]) if block in optional else above
    return cases


def find_phases(
    document: Document, turning: Set[Block], cases: Mapping[Place, Cases]
) -> list[Phase]:
    """The document's phases with their steps. `turning` holds the blocks that jump or exit."""
    phases: list[Phase] = []
    for section in document.sections:
        if section.role is Role.INSTRUCTION:
            phase = Phase(f"p{len(phases) + 1}", section, cases[section])
            _add_steps(phase, turning, cases)
            if phase.steps or section.title:
                phases.append(phase)
    return phases


def _within(cases: Cases, condition: str | None) -> Cases:
    is_new = condition and not (cases and cases[-1].condition == condition)
    return (*cases, Case(condition)) if condition and is_new else cases


def _add_steps(phase: Phase, turning: Set[Block], cases: Mapping[Place, Cases]) -> None:
    owners: dict[Block | None, Step] = {}
    for block in phase.section.blocks:
        if block.kind in ("heading", "comment"):
            continue
        turns = block in turning or bool(block.opening_case)
        step = _joined_step(block, phase, owners.get(block.parent), turns)
        if step is None or step.cases != cases[block]:
            own = _within(cases[block], block.opening_case if len(block.sentences) == 1 else None)
            step = Step(f"{phase.id}s{len(phase.steps) + 1}", phase, [], own)
            phase.steps.append(step)
        step.blocks.append(block)
        owners[block] = step


def _joined_step(block: Block, phase: Phase, parent: Step | None, turns: bool) -> Step | None:
    """The step that a block belongs to, or None if it starts one."""
    if parent and block.parent:
        numbered = block.number and not block.parent.marker
        is_in_order = parent is phase.steps[-1]
        return parent if is_in_order and not (numbered or (turns and block.marker)) else None
    if not phase.steps or turns or block.number:
        return None
    last = phase.steps[-1]
    follows_bullet = block.marker and last.blocks[0].marker == block.marker
    return last if follows_bullet or block.kind != "paragraph" or block.quoted else None
