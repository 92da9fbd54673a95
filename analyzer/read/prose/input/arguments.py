"""Reads the arguments that a host substitutes, that a usage line shows, or that a header names."""

import re
from collections.abc import Iterator
from dataclasses import replace

from ....load.source import Span
from ...document import Block, Document, Role
from ..facts import Needs
from ..lexicon import content_words

_SUBSTITUTED = re.compile(
    r"(?<!\\)\$(?:ARGUMENTS\b(?:\[\d+\])?|\{ARGUMENTS\}|\{input:(\w+)([^}\n]{0,200})\}|\{file\})"
    r"|\{\{\s*(?:args|arguments)\s*\}\}"
)
_LONE_SLOT = r"(?:[\w *]{1,30}:\**\s)?\{\{\s*(\w+)\s*\}\}$"
_POSITION = r"(?<![\w\\$~<>=/(+'-])\$[0-3](?![\w/+%'–-]|[.,]\d)"
# Where `$1` is a price, or belongs to a program.
_PRICE = r"\$(?:[4-9]|\d[\d.,]*\d|\d[kKMB])"
_OTHER_OWNER = r"(?i)\b(?:awk|sed|perl|regex\w*|replace\w*|sql|select|where|per|costs?|script)\b"
_USAGE = r"(?m)(?:^|`)/{name} ((?:<[^<>\n]{{1,60}}> ?)+)"
_DEFAULT_COLUMN = r"default|missing|absent|omitted|empty|fallback|not given|unset|^ ?source ?$"
_NO_DEFAULT = r"\W*(?:$|none\b|n/a|required)"
_IF_GIVEN = r"(?i)\bif \S{2,40} is (?:provided|given|passed|set|present)\b"
_NOT_NEEDED = r"(?i)optional|default|blank|^\W*(?:--|\w+:)"
_TAKES_UP = (
    r"(?i)\W*(?:read|parse|extract|take|determine|fetch|load|open|use)\b(?!.*\b(?:if|references)\b)"
)
_OPENING = 14


def read_arguments(document: Document) -> Iterator[Needs]:
    text = document.source.plain
    if "$" not in text and "{{" not in text:
        return
    counts_positions = ("$1" in text or "$0" in text) and not re.search(_PRICE, text)
    for block in document.blocks:
        if block.role not in (Role.INSTRUCTION, Role.TEMPLATE):
            continue
        if "$" in block.text or "{{" in block.text:
            yield from _substituted(block)
            yield from _positions(block) if counts_positions else ()


def _substituted(block: Block) -> Iterator[Needs]:
    matches = list(_SUBSTITUTED.finditer(block.text))
    if not matches and block.kind == "paragraph" and block.role is Role.INSTRUCTION:
        matches += filter(None, [re.match(_LONE_SLOT, block.text)])
    for match in matches:
        yield _need(block, match, match[1] or match[0], match.lastindex == 2 and bool(match[2]))


def _positions(block: Block) -> Iterator[Needs]:
    is_early = block.index < 2 * _OPENING
    if is_early and block.kind != "code" and not re.search(_OTHER_OWNER, block.text):
        for match in re.finditer(_POSITION, block.text):
            if match[0] != "$0" or "`$0`" in block.text:
                yield _need(block, match, match[0])


def _need(block: Block, match: re.Match[str], name: str, has_default: bool = False) -> Needs:
    around = block.text[max(match.start() - 120, 0) : match.end() + 120]
    return Needs(
        at=block.at.part(*match.span()),
        block=block,
        kind="argument",
        name=name,
        words=content_words(f"{name if name[0].isalpha() else 'arguments'} {around}"),
        optional=has_default
        or bool(re.search(_IF_GIVEN, around))
        or has_default_cell(block)
        or "optional" in around.lower(),
    )


def read_named_arguments(names: list[str], document: Document) -> Iterator[Needs]:
    """The first `$name` for each name in the `arguments` field."""
    for name in names[:20]:
        token = f"${name}"
        for block in (block for block in document.blocks if token in block.text):
            if match := re.search(rf"{re.escape(token)}\b", block.text):
                yield _need(block, match, token)
                break


def read_usage(skill_name: str, document: Document) -> Iterator[Needs]:
    """`/name <path>`, where angle brackets mark what cannot be left out."""
    for block in document.blocks[:_OPENING]:
        if f"/{skill_name} <" not in block.text or block.role is Role.TRIGGER:
            continue
        usage = re.search(_USAGE.format(name=re.escape(skill_name)), block.text)
        if usage and not re.search(r"(?i)\b(?:may|can|optional)", block.text[: usage.start()]):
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


def has_default_cell(row: Block) -> bool:
    """Whether a table of inputs marks a row as not required, or gives its default or source."""
    if row.kind != "row" or row.parent is None:
        return False
    heads, cells = (block.text.lower().strip("| ").split("|") for block in (row.parent, row))
    return any(
        ("required" in head and cell.strip(" *") in ("no", "false"))
        or (re.search(_DEFAULT_COLUMN, head) and not re.match(_NO_DEFAULT, cell))
        for head, cell in zip(heads, cells, strict=False)
    )
