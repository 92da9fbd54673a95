"""Reads the arguments that the frontmatter names, or that a usage line shows."""

import re
from collections.abc import Iterator
from dataclasses import replace

from ...load.source import Span
from ..document import Block, Document, Role
from .argument_tokens import token_use
from .facts import Needs
from .lexicon import content_words

_MAY = r"(?i)\b(?:may|can|optional)"
_BARE_USAGE = r"(?m)^[ \t]*/{name}(?: *$|  | +#)"
_USAGE = r"(?m)(?:^|`)/{name} ((?:<[^<>\n]{{1,60}}> ?)+)"
_NOT_NEEDED = r"(?i)optional|default|blank|^\W*(?:--|\w+:)"
_TAKES_UP = (
    r"(?i)\W*(?:read|parse|extract|take|determine|fetch|load|open|use)\b(?!.*\b(?:if|references)\b)"
)
_OPENING = 14


def read_named_arguments(names: list[str], document: Document) -> Iterator[Needs]:
    """The first `$name` for each name in the `arguments` field."""
    for name in names[:20]:
        token = f"${name}"
        for block in (block for block in document.blocks if token in block.text):
            if match := re.search(rf"{re.escape(token)}\b", block.text):
                yield token_use(block, match, token)
                break


def read_usage(skill_name: str, document: Document) -> Iterator[Needs]:
    """The input in `/name <path>`, where angle brackets mark what cannot be left out."""
    for block in document.blocks[:_OPENING]:
        if f"/{skill_name} <" not in block.text or block.role is Role.TRIGGER:
            continue
        usage = re.search(_USAGE.format(name=re.escape(skill_name)), block.text)
        works_without = re.search(_BARE_USAGE.format(name=re.escape(skill_name)), block.text)
        if usage and not (works_without or re.search(_MAY, block.text[: usage.start()])):
            yield _declared(usage[1].strip(), block.at.part(*usage.span(1)), block)
        return


def read_hint(hint: str, at: Span, document: Document) -> Iterator[Needs]:
    """What `argument-hint` names first, at the sentence that first takes it up.

    Square brackets may or may not mean that it can be left out, so they need such a sentence.
    """
    first = re.match(r"<[^<>]+>|\[[^\[\]]+\]|[^<\[]+", hint[:200])
    if not first or not document.blocks or re.search(_NOT_NEEDED, hint[: first.end() + 12]):
        return
    name = first[0].strip()
    words = content_words(f"{name} argument")
    for block in document.blocks[: _OPENING // 2]:
        for sentence in block.sentences[:1] if block.role is Role.INSTRUCTION else ():
            if re.match(_TAKES_UP, sentence.text) and words & content_words(sentence.text[:100]):
                yield _declared(name, sentence.at, block)
                return
    yield replace(_declared(name, at, document.blocks[0]), doubtful=name[0] != "<")


def _declared(name: str, at: Span, block: Block) -> Needs:
    words = content_words(f"{name} arguments")
    return Needs(at=at, block=block, kind="declared", name=name, words=words)
