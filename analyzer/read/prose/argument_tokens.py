"""Reads the arguments that a host substitutes, such as `$ARGUMENTS` and `$1`."""

import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import islice

from ..document import Block, Document, Role
from .clauses import Statement, parse
from .facts import Needs
from .lexicon import content_words, says
from .listed_inputs import has_default_cell

_SUBSTITUTED = re.compile(
    r"(?<!\\)\$(?:ARGUMENTS\b(?:\[\d+\])?|\{ARGUMENTS\}|\{input:(\w+)([^}\n]{0,200})\}|\{file\})"
    r"|\{\{\s*(?:args|arguments)\s*\}\}"
)
_LONE_SLOT = r"(?:[\w *]{1,30}:\**\s)?\{\{\s*(\w+)\s*\}\}$"
_POSITION = r"(?<![\w\\$~<>=/(+'-])\$[0-3](?![\w/+%'–-]|[.,]\d)"
# Where `$1` is a price, or belongs to a program.
_PRICE = r"\$(?:[4-9]|\d[\d.,]*\d|\d[kKMB])"
_OTHER_OWNER = r"(?i)\b(?:awk|sed|perl|regex\w*|replace\w*|sql|select|where|per|costs?|script)\b"
# A few lines with no function, assignment or quoted program, in which `$1` could be the shell's.
_PLAIN_COMMANDS = r"(?:(?:gh|git|npm|npx|glab|python3?|node|cat) [^\n{}='()]{1,160}\n?){1,4}"
_OPENING = 28
_MOST_USES = 60


def read_argument_tokens(document: Document) -> Iterator[Needs]:
    text = document.source.plain
    if "$" not in text and "{{" not in text:
        return
    counts_positions = ("$1" in text or "$0" in text) and not re.search(_PRICE, text)
    uses = (
        use
        for block in document.blocks
        if block.role in (Role.INSTRUCTION, Role.TEMPLATE)
        and ("$" in block.text or "{{" in block.text)
        for use in (*_substituted(block), *(_positions(block) if counts_positions else ()))
    )
    for use in islice(uses, _MOST_USES):
        yield _in_its_sentence(use, document)


def _in_its_sentence(use: Needs, document: Document) -> Needs:
    """The use, made optional or doubtful if its sentence lets it be empty or only tests it."""
    block = use.block
    own = (s for s in block.sentences if s.at.start <= use.at.start < s.at.end)
    statement = next(map(parse, own), None)
    are_flags = bool(block.children) and all(c.text.startswith("`--") for c in block.children[:12])
    optional = use.optional or are_flags or _is_supplementary(use, document)
    if statement is None or block.kind == "code":
        # A sample of a command file holds the token for that command's own caller.
        is_sample = block.language in ("markdown", "md", "yaml") and "{input" not in use.at.text
        return replace(use, optional=optional, doubtful=is_sample)
    sentence = statement.sentence
    lets_off = sentence.does("absence")
    # "When there is a question, it is: $ARGUMENTS" says nothing of a call without one.
    is_one_sided = statement.clauses[0].marker == "IF" and not statement.has("lack")
    is_one_sided &= sentence.text.rstrip(".`").endswith(use.at.text)
    return replace(
        use,
        optional=optional or sentence.may("conversation") or (lets_off and not is_one_sided),
        doubtful=not (sentence.may("input") or lets_off or is_one_sided)
        or _is_tested(use, statement),
    )


def _is_supplementary(use: Needs, document: Document) -> bool:
    """Whether it stands under a label or heading such as "Extra guidance"."""
    block = use.block
    label = block.text[: use.at.start - block.at.start].strip("*`\"' \n")
    if not label and block.index and not block.marker:
        label = document.blocks[block.index - 1].text
    return len(label) < 60 and says(label, "supplementary")


def _is_tested(use: Needs, statement: Statement) -> bool:
    """Whether it stands in a condition, as in "If $ARGUMENTS has `--all`"."""
    return any(
        (clause.marker in ("IF", "UNLESS") or clause.says("whether"))
        and clause.at.start <= use.at.start < clause.at.end
        for clause in statement.clauses
    )


def _substituted(block: Block) -> Iterator[Needs]:
    matches = list(_SUBSTITUTED.finditer(block.text))
    if not matches and block.kind == "paragraph" and block.role is Role.INSTRUCTION:
        matches += filter(None, [re.match(_LONE_SLOT, block.text)])
    for match in matches:
        yield token_use(block, match, match[1] or match[0], match.lastindex == 2 and bool(match[2]))


def _positions(block: Block) -> Iterator[Needs]:
    is_plain = block.kind != "code" or re.fullmatch(_PLAIN_COMMANDS, block.text)
    if block.index < _OPENING and is_plain and not re.search(_OTHER_OWNER, block.text):
        for match in re.finditer(_POSITION, block.text):
            if match[0] != "$0" or "`$0`" in block.text:
                yield token_use(block, match, match[0])


def token_use(block: Block, match: re.Match[str], name: str, has_default: bool = False) -> Needs:
    """The need that a token stands for, as far as the text around it says."""
    around = block.text[max(match.start() - 120, 0) : match.end() + 120]
    return Needs(
        at=block.at.part(*match.span()),
        block=block,
        kind="argument",
        name=name,
        words=content_words(f"{name if name[0].isalpha() else 'arguments'} {around}"),
        optional=has_default or has_default_cell(block) or "optional" in around.lower(),
    )
