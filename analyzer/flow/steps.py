"""Groups a document's instructions into phases and steps."""

from collections.abc import Set
from dataclasses import dataclass, field

from ..read.document import Block, Document, Role, Section
from ..read.markdown.roles import NUMBERING


@dataclass(eq=False, slots=True)
class Step:
    id: str
    phase: "Phase"
    blocks: list[Block]
    condition: str | None
    """Beyond its phase's."""

    @property
    def number(self) -> str | None:
        return self.blocks[0].marker.rstrip(".)") if self.blocks[0].marker[:1].isdigit() else None


@dataclass(eq=False, slots=True)
class Phase:
    id: str
    section: Section
    steps: list[Step] = field(default_factory=list)

    @property
    def condition(self) -> str | None:
        return self.section.condition

    @property
    def number(self) -> str | None:
        numbered = NUMBERING.match(self.section.title[:40])
        return (numbered[1] or numbered[2]).lower() if numbered else None


def find_phases(document: Document, turning: Set[Block], opens: dict[Block, str]) -> list[Phase]:
    """`turning` holds the blocks that jump or exit, and `opens` each block's opening condition."""
    phases: list[Phase] = []
    for section in document.sections:
        if section.role is not Role.INSTRUCTION:
            continue
        phase = Phase(f"p{len(phases) + 1}", section)
        owners: dict[Block, Step] = {}
        for block in section.blocks:
            if block.kind in ("heading", "comment"):
                continue
            step = _joined_step(block, phase, owners, block in turning or block in opens)
            if step is None:
                inherited = block.condition if block.condition != section.condition else None
                step = Step(f"{phase.id}s{len(phase.steps) + 1}", phase, [], inherited)
                if len(block.sentences) == 1 and block in opens:
                    step.condition = opens[block]
                phase.steps.append(step)
            step.blocks.append(block)
            owners[block] = step
        if phase.steps or section.title:
            phases.append(phase)
    return phases


def _joined_step(block: Block, phase: Phase, owners: dict[Block, Step], turns: bool) -> Step | None:
    """The step that a block belongs to, or None if it starts one."""
    parent = block.parent
    if parent in owners and parent is not None:
        numbered = block.marker[:1].isdigit() and not parent.marker
        return None if numbered or (turns and block.marker) else owners[parent]
    if not phase.steps or turns or block.marker[:1].isdigit():
        return None
    last = phase.steps[-1]
    follows_bullet = block.marker and last.blocks[0].marker == block.marker and not last.condition
    return last if follows_bullet or block.kind != "paragraph" or block.quoted else None
