"""Judges whether a block is a step of the skill's procedure, or a listing to pick from."""

import re

from .document import Block, Document, Section
from .markdown.roles import NUMBERING

_LISTING_TITLE = (
    r"(?i)\b(?:concepts?|patterns?|practices|reference|cheat ?sheet|tips|pitfalls|techniques"
    r"|recipes|features|commands|templates?)\W*$"
)
SHORT_SKILL = 2500


def is_step(block: Block, document: Document) -> bool:
    """In a numbered step, under a heading that announces a procedure, or in a short skill."""
    title = block.section.title[-60:]
    if block.quoted or _is_menu(block):
        return False
    if len(document.source.text) < SHORT_SKILL and not re.search(_LISTING_TITLE, title):
        return True
    item: Block | None = block
    for _ in range(4):
        if item and item.marker[:1].isdigit():
            return True
        item = item.parent if item else None
    section: Section | None = block.section
    numbered = False
    while section and section.parent:
        number = NUMBERING.match(section.title)
        if number and number[1]:
            return True
        if section.level > 1 and not number and re.search(_LISTING_TITLE, section.title[-60:]):
            return False
        numbered |= bool(number)
        section = section.parent
    return numbered or "procedure" in block.topics


def _is_menu(block: Block) -> bool:
    """Several one-line commands, each under its own comment, and none of them numbered."""
    if block.kind != "code" or block.text.count("#") < 4:
        return False
    choices = re.findall(
        r"(?m)^[ \t]*# (?!\d|Step).*\n[ \t]*([a-z][\w-]* [\w-]+).*(?:\n\s*\n|$)", block.text
    )
    return len(choices) >= 4 and len(set(choices)) <= len(choices) / 2
