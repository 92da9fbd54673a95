"""Judges whether a block is a step of the skill's procedure, or a listing to pick from."""

import re
from itertools import islice

from .document import Block, Document
from .markdown.roles import NUMBERING

_LISTING_TITLE = (
    r"(?i)\b(?:concepts?|patterns?|practices|reference|cheat ?sheet|tips|pitfalls|techniques"
    r"|recipes|features|commands|templates?|philosophy|principles|mindset)\W*$"
)


def is_step(block: Block, document: Document) -> bool:
    """Whether a block is in a numbered step, under a procedure's heading, or in a simple skill."""
    title = block.section.title[-60:]
    if block.quoted or _is_menu(block):
        return False
    if document.is_simple and not re.search(_LISTING_TITLE, title):
        return True
    if is_numbered(block):
        return True
    numbered = False
    for section in filter(lambda section: section.parent, block.section.outwards()):
        number = NUMBERING.match(section.title)
        if number and number[1]:
            return True
        if section.level > 1 and not number and re.search(_LISTING_TITLE, section.title[-60:]):
            return False
        numbered |= bool(number)
    return numbered or "procedure" in block.topics


def is_numbered(block: Block) -> bool:
    """Whether a block is, or belongs to, an item of a numbered list."""
    return any(item.marker[:1].isdigit() for item in islice(block.outwards(), 4))


def _is_menu(block: Block) -> bool:
    """Whether a fence is several one-line commands, each under an unnumbered comment."""
    if block.kind != "code" or block.text.count("#") < 4:
        return False
    choices = re.findall(
        r"(?m)^[ \t]*# (?!\d|Step).*\n[ \t]*([a-z][\w-]* [\w-]+).*(?:\n\s*\n|$)", block.text
    )
    return len(choices) >= 4 and len(set(choices)) <= len(choices) / 2
