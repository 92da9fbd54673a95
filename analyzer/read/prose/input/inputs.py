"""Reads the inputs that a skill takes from its caller."""

import re

from ....load.source import Span
from ...document import Block, Role
from ...facts import Fact
from ..facts import Needs
from ..lexicon import content_words
from ..passage import Passage, shorten
from ..phrases import is_command
from .absences import read_absences
from .arguments import has_default_cell, read_arguments
from .handed import read_handed

_NAME = re.compile(r"\W*?(?:\*\*([^*]{1,60})\*\*|`([^`]{1,60})`|(\w[^:(—–|]{0,80}))")
_LABEL = re.compile(r"\W*(?:Accepted |Required )?inputs?\b\W+|Either\W+", re.I)
_ANY_OF = r"(?i)\b(?:(?:any|one)(?: or more)? of|either|any (?:form|format)|(?:can|may) be)\b"
_HANDED_OVER = r"`<|(?:Paste|Upload|Attach) "
_REQUIRED = r"(?i)(?:[—–(:-] ?\**|` )required\b(?! (?:if|when|for|only|unless))"
_REQUIRED_TAG = r"""<input\b[^<>]*\brequired(?!=["']?(?:false|no))[^<>]*>\s*$"""
_FINDS_ITSELF = r"(?i)\bor (?:infer|derive|detect|find)\b|^read\b"


def read_inputs(passage: Passage) -> list[Fact]:
    listed = (b for b in passage.document.blocks if "inputs" in b.topics and _is_entry(b))
    needs = [
        *read_arguments(passage.document),
        *filter(None, (_entry(block, passage) for block in listed)),
        *read_handed(passage),
    ]
    return [*needs, *read_absences(passage, needs)]


def _is_entry(block: Block) -> bool:
    """An item under "Inputs" or "you need:", or a paragraph that starts "Input:"."""
    if block.role is not Role.INSTRUCTION or block.kind in ("code", "heading") or block.quoted:
        return False
    is_asked = "questions" in block.topics and "intake" not in block.section.title.lower()
    if is_asked or "?" in block.text or (block.parent and block.parent.marker):
        return False
    is_row = block.kind == "row" and block.parent is not None and block.parent.kind == "row"
    is_named = _LABEL.match(block.text) or re.match(_HANDED_OVER, block.text) or _is_tagged(block)
    is_lead_in = any(child.marker for child in block.children)
    return bool(
        block.marker or is_row or (block.kind == "paragraph" and is_named and not is_lead_in)
    )


def _is_tagged(block: Block) -> bool:
    """The text inside `<input required>`."""
    before = block.at.source.plain[max(block.at.start - 120, 0) : block.at.start]
    return block.section.level == 0 and bool(re.search(_REQUIRED_TAG, before))


def _entry(block: Block, passage: Passage) -> Needs | None:
    label = _LABEL.match(block.text)
    named = _NAME.match(block.text, label.end() if label else 0)
    statements = passage.within(block)
    required = bool(re.search(_REQUIRED, block.text[:100]))
    if not required and any(
        s.orders("load", "derive", "run") or (s.tokens[:1] and s.tokens[0].text == "for")
        for s in statements[:1]
    ):
        return None  # a step that fetches its own input
    # Flags and parameters in code are mostly those of a tool that the skill describes.
    of_a_tool = (
        block.text.lstrip("| ").startswith("`")
        and block.section.level > 2
        and "`<" not in block.text[:3]
    )
    opening = statements[0].clauses[:1] if statements else []
    is_step = any(is_command(clause) and clause.tokens[3:] for clause in opening)
    lead = block.parent.text[-200:] if block.parent else ""
    lead_in = block.parent if block.parent and block.parent.index == block.index - 1 else block
    return Needs(
        at=Span(block.at.source, lead_in.at.start, block.at.end),
        block=block,
        kind="implicit",
        name=shorten(named[named.lastindex or 0] if named else block.text, 50),
        words=content_words(block.text[:300]),
        required=required,
        optional=any(s.has("default") for s in statements[: 1 if required else None])
        or "optional" in block.topics
        or has_default_cell(block)
        or bool(re.search(_FINDS_ITSELF, lead)),
        choice=block.parent if block.marker and re.search(_ANY_OF, lead) else None,
        doubtful=of_a_tool
        or (is_step and not required and not re.match(_HANDED_OVER, block.text))
        or block.text.lstrip("| ").startswith(("`-", "["))
        or block.section.level > 3,
    )
