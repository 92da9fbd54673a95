"""Reads the inputs that a skill lists under a heading or after a label."""

import re
from collections.abc import Iterator
from dataclasses import replace

from ....load.source import Span
from ...document import Block, Role
from ..clauses import Statement, tags_of
from ..facts import Needs
from ..lexicon import content_words
from ..passage import Passage, shorten
from ..phrases import is_command
from .handed import is_first_step
from .leeway import can_do_without
from .tables import has_default_cell, has_required_cell

_NAME = re.compile(r"\W*?(?:\*\*([^*]{1,60})\*\*|`([^`]{1,60})`|(\w[^:(—–|]{0,80}))")
_LABEL = re.compile(
    r"\W*(?:(?:Accepted |Required |Expected )?inputs?\b\W+|Either\W+"
    r"|(?:Required|Mandatory|Necessary)(?: parameters?| arguments?)?\**:\W*?(?=[`\w]))",
    re.I,
)
_ANY_OF = r"(?i)\b(?:(?:any|one)(?: or more)? of|either|any (?:form|format)|(?:can|may) be)\b"
_HANDED_OVER = r"`<|(?:Paste|Upload|Attach) "
_REQUIRED = r"(?i)(?:[—–(:-] ?\**|` )required\b(?! (?:if|when|for|only|unless))"
_REQUIRED_TAG = r"""<input\b[^<>]*\brequired(?!=["']?(?:false|no))[^<>]*>\s*$"""
_FINDS_ITSELF = r"(?i)\bor (?:infer|derive|detect|find)\b|^read\b|\bwith the user\b"
_FIXED_PATH = r"`[\w./*-]*(?:\w\.[a-z]{2,5}|/)`"
_VERSION = r"[a-z] v?\d[\d.]*\+"
_DEMANDS = ("Required", "Mandatory", "Necessary")
_OPENING = 24


def read_entries(passage: Passage) -> Iterator[Needs]:
    blocks = (block for block in passage.document.blocks if _is_entry(block, passage))
    entries = list(filter(None, (_entry(block, passage) for block in blocks)))
    marking = {entry.block.section for entry in entries if entry.required}
    sections = {entry.block.section for entry in entries}
    for entry in entries:
        # Where some are marked as required, the others are not.
        is_spare = entry.block.section in marking and not entry.required
        is_of_a_part = len(sections) > 1 and _is_in_later_part(entry.block)
        yield replace(entry, doubtful=True) if is_spare or is_of_a_part else entry


def _is_in_later_part(block: Block) -> bool:
    """ "Input:" under each of several stages or scripts says what one hands to the next."""
    is_first = is_first_step(block.section.title)
    return block.section.level > 2 and "inputs" not in block.section.topics and not is_first


def _is_entry(block: Block, passage: Passage) -> bool:
    """An item under "Inputs" or "you need:", or a paragraph that starts "Input:"."""
    if block.role is not Role.INSTRUCTION or block.kind in ("code", "heading") or block.quoted:
        return False
    if "inputs" not in block.topics:
        is_marked = _is_in_table_of_inputs(block) or _is_required_in_syntax(block)
        return is_marked or _is_labelled_required(block, passage)
    is_asked = "questions" in block.topics and "intake" not in block.section.title.lower()
    if is_asked or "?" in block.text or (block.parent and block.parent.marker):
        return False
    if block.marker or block.kind == "row":
        return bool(block.marker) or (block.parent is not None and block.parent.kind == "row")
    if any(child.marker for child in block.children):
        return False
    is_named = _LABEL.match(block.text) or re.match(_HANDED_OVER, block.text) or _is_tagged(block)
    return bool(is_named) or _is_bare_phrase(block, passage)


def _is_labelled_required(block: Block, passage: Passage) -> bool:
    """ "Required: a ticker and a quarter", but not "Required: Python 3.11"."""
    if block.index >= _OPENING or not block.text.lstrip("*").startswith(_DEMANDS):
        return False
    if not _LABEL.match(block.text) or "prerequisites" in block.topics:
        return False
    statement = passage.within(block)[0]
    is_paired = "Optional" in block.text and "`" in block.text
    return (statement.has("material", "argument") or is_paired) and not statement.has(
        "credential", "service"
    )


def _is_in_table_of_inputs(block: Block) -> bool:
    """A row under the heads "Input" and "Required"."""
    if block.kind != "row" or block.parent is None or block.index >= _OPENING:
        return False
    heads = block.parent.text.lower().strip("| *")
    return heads.startswith("input") and "required" in heads


def _is_required_in_syntax(block: Block) -> bool:
    """ "`port` - Required.", where the skill explains how it is called."""
    is_own_call = block.section.level <= 2 and "calling" in block.section.topics
    return is_own_call and bool(block.marker) and bool(re.search(_REQUIRED, block.text[:60]))


def _is_bare_phrase(block: Block, passage: Passage) -> bool:
    """ "A tide table for the month.", standing first under its heading."""
    own = [other for other in block.section.blocks[:2] if other.kind != "heading"]
    if own[:1] != [block] or not re.match(r"(?:An?|One|Two|Your|The user's) ", block.text):
        return False
    verbs = (clause.action for clause in passage.within(block)[0].clauses[:1])
    return not any(verb and verb.form == "s" for verb in verbs)


def _is_tagged(block: Block) -> bool:
    """The text inside `<input required>`."""
    before = block.at.source.plain[max(block.at.start - 120, 0) : block.at.start]
    return block.section.level == 0 and bool(re.search(_REQUIRED_TAG, before))


def _entry(block: Block, passage: Passage) -> Needs | None:
    label = _LABEL.match(block.text)
    start = label.end() if label else 0
    named = _NAME.match(block.text, start)
    statements = passage.within(block)
    required = bool(re.search(_REQUIRED, block.text[:100])) or has_required_cell(block)
    is_sample = bool(label) and '"' in block.text[start - 1 : start + 1]
    if not statements or is_sample or (not required and _is_fetched(statements[0], start)):
        return None
    lead = block.parent.text[-200:] if block.parent else ""
    lead_in = block.parent if block.parent and block.parent.index == block.index - 1 else block
    # What follows "Optional:" is another input.
    own = statements[:1] if required or "Optional:" in block.text[1:] else statements
    return Needs(
        at=Span(block.at.source, lead_in.at.start, block.at.end),
        block=block,
        kind="implicit",
        name=shorten(named[named.lastindex or 0] if named else block.text, 50),
        words=content_words(block.text[:300]),
        required=required,
        optional=any(map(can_do_without, own))
        or block.text.startswith("Any ")
        or "optional" in block.topics
        or has_default_cell(block)
        or bool(re.search(_FINDS_ITSELF, lead)),
        choice=block.parent if block.marker and re.search(_ANY_OF, lead) else None,
        doubtful=_is_of_a_tool(block) or (not required and _is_no_subject(statements[0])),
    )


def _is_fetched(statement: Statement, start: int) -> bool:
    """A step that fetches its own input, or something that the checkout holds."""
    text = statement.sentence.block.text
    return (
        statement.orders("load", "derive", "run") is not None
        or statement.has("in-checkout", "earlier-step")
        or "tooling" in tags_of(statement.tokens[:4])
        or bool(re.search(_VERSION, text[:40]))
        or text.startswith("For ")
        or bool(re.match(rf"\W*?{_FIXED_PATH}", text[max(start - 1, 0) : start + 200]))
    )


def _is_of_a_tool(block: Block) -> bool:
    """Flags, and parameters deep in a page, are mostly those of a tool that the skill describes."""
    text = block.text.lstrip("| ")
    is_deep = block.section.level > 2 or (block.parent is not None and _is_signature(block.parent))
    return (
        (text.startswith("`") and is_deep and not text.startswith("`<"))
        or text.startswith(("`-", "["))
        or block.section.level > 3
    )


def _is_signature(lead_in: Block) -> bool:
    return lead_in.kind == "paragraph" and lead_in.text.strip("*: ").lower().endswith("parameters")


def _is_no_subject(statement: Statement) -> bool:
    """A step, a setting such as "Tone", or one of the outputs that share the heading."""
    block = statement.sentence.block
    is_step = any(is_command(clause) and clause.tokens[3:] for clause in statement.clauses[:1])
    is_output = block.parent is not None and block.parent.text.lstrip("*").startswith("Output")
    return (
        (is_step and not re.match(_HANDED_OVER, block.text))
        or "side-setting" in tags_of(statement.tokens[:1])
        or is_output
        or block.section.title.lower() == "parameters"
    )
