"""Finds the step or phase that a jump names."""

from bisect import bisect_left
from collections import defaultdict

from ..document import Block, Document, Role, Section


class Targets:
    def __init__(self, document: Document) -> None:
        self._numbered: dict[tuple[Section | None, str | None], list[Section | Block]]
        self._numbered = defaultdict(list)
        self._titled: dict[str, Section] = {}
        for section in document.sections:
            if section.role is Role.INSTRUCTION:
                self._numbered[None, section.number].append(section)
                self._titled.setdefault(section.title.lower(), section)
                for block in section.blocks:
                    if not (block.parent and block.parent.marker):
                        self._numbered[section, block.number].append(block)

    def numbered(self, word: str, number: str, origin: Block) -> Section | Block | None:
        """Of several with one number, one in the same section is meant, and the next of those."""
        headed = self._numbered.get((None, number))
        listed = self._numbered.get((origin.section, number)) if word.startswith("step") else None
        found = (headed if origin.section.number else listed) or listed or headed
        if not found:
            return None
        following = bisect_left(found, origin.at.end, key=lambda place: place.at.start)
        return found[min(following, len(found) - 1)]

    def titled(self, title: str) -> Section | None:
        return self._titled.get(title.lower()) if title else None


def own_step(block: Block) -> Section | Block | None:
    """What "this step" means in a block."""
    item = next((outer for outer in block.outwards() if outer.number), None)
    return item or (block.section if block.section.level > 1 else None)
