"""Reads the inputs that a skill takes from its caller."""

import re
from collections.abc import Iterator

from ...load.source import Span
from ..document import Block, Role
from ..facts import Fact
from .absences import read_absences
from .clauses import Clause, Statement, tags_of, wording
from .evidence import actor_of
from .facts import Needs
from .lexicon import content_words
from .passage import Passage, shorten
from .tokens import Token

_ARGUMENT = re.compile(
    r"(?<!\\)\$(?:ARGUMENTS\b(?:\[\d+\])?|\{ARGUMENTS\}|\{input:(\w+)([^}\n]{0,200})\}|\{file\})"
)
_LONE_SLOT = re.compile(r"\{\{\s*(\w+)\s*\}\}$")
_NAME = re.compile(r"\W*?(?:\*\*([^*]{1,60})\*\*|`([^`]{1,60})`|(\w[^:(—–|]{0,80}))")
_LABEL = re.compile(r"\W*(?:Accepted )?inputs?\b\W+", re.I)


def read_inputs(passage: Passage) -> list[Fact]:
    needs = list(_needs(passage))
    return [*needs, *read_absences(passage, needs)]


def _needs(passage: Passage) -> Iterator[Needs]:
    for block in passage.document.blocks:
        if ("$" in block.text or "{{" in block.text) and block.role in (
            Role.INSTRUCTION,
            Role.TEMPLATE,
        ):
            yield from _substituted(block)
        if "inputs" in block.topics and _is_entry(block) and (entry := _entry(block, passage)):
            yield entry
    for statement in passage.having("handed|!accept", "supply the-user|to-caller|second-person"):
        for clause in statement.clauses:
            if need := _relies_on_caller(clause, statement):
                yield need
                break


def _substituted(block: Block) -> Iterator[Needs]:
    matches = list(_ARGUMENT.finditer(block.text))
    if block.kind == "paragraph" and (slot := _LONE_SLOT.match(block.text)):
        matches.append(slot)
    for match in matches:
        around = block.text[max(match.start() - 120, 0) : match.end() + 120]
        yield Needs(
            at=block.at.part(*match.span()),
            block=block,
            kind="argument",
            name=match[1] or match[0],
            words=content_words(f"{match[1] or 'arguments'} {around}"),
            optional="optional" in around.lower() or bool(match.lastindex == 2 and match[2]),
        )


def _is_entry(block: Block) -> bool:
    """An item under "Inputs" or "you need:", or a paragraph that starts "Input:"."""
    if block.role is not Role.INSTRUCTION or block.kind in ("code", "heading") or block.quoted:
        return False
    if "questions" in block.topics or "?" in block.text or (block.parent and block.parent.marker):
        return False
    is_row = block.kind == "row" and block.parent is not None and block.parent.kind == "row"
    is_labelled = block.kind == "paragraph" and not block.children and _LABEL.match(block.text)
    return bool(block.marker or is_row or is_labelled)


def _entry(block: Block, passage: Passage) -> Needs | None:
    label = _LABEL.match(block.text)
    named = _NAME.match(block.text, label.end() if label else 0)
    if any(
        s.orders("load", "derive", "run") or (s.tokens[:1] and s.tokens[0].text == "for")
        for s in passage.within(block)[:1]
    ):
        return None  # a step that fetches its own input
    is_optional = any(statement.has("default") for statement in passage.within(block))
    # Flags and parameters in code are mostly those of a tool that the skill describes.
    of_a_tool = block.text.lstrip("| ").startswith("`") and block.section.level > 2
    lead_in = block.parent if block.parent and block.parent.index == block.index - 1 else block
    return Needs(
        at=Span(block.at.source, lead_in.at.start, block.at.end),
        block=block,
        kind="implicit",
        name=shorten(named[named.lastindex or 0] if named else block.text, 50),
        words=content_words(block.text[:300]),
        optional=is_optional or "optional" in block.topics,
        doubtful=of_a_tool or block.text.lstrip("| ").startswith("`-") or block.section.level > 3,
    )


def _relies_on_caller(clause: Clause, statement: Statement) -> Needs | None:
    block = statement.sentence.block
    if clause.negated or block.kind == "row" or statement.has("distrust"):
        return None
    material = _accepted(clause, statement) or _from_user(clause) or _handed(clause)
    if not material:
        return None
    name = shorten(wording(statement.sentence, material), 50)
    if block.children and not tags_of(material) & {"material"}:
        name = shorten(block.children[0].text, 50)
    return Needs(
        at=statement.sentence.at,
        block=block,
        kind="implicit",
        name=name,
        words=content_words(f"{statement.sentence.text} {name}"),
        optional=statement.has("default") or bool(block.condition),
        doubtful=not (
            tags_of(material[:8]) & {"material"} or clause.does("accept") or block.children
        ),
    )


def _accepted(clause: Clause, statement: Statement) -> list[Token]:
    """A step that opens with "Accept…", or words to the caller: "Provide your symptoms"."""
    block = statement.sentence.block
    if not clause.ordered or clause.conditions:
        return []
    if clause.says("accept", "accepts") and clause is statement.clauses[0]:
        opens_step = block in block.section.blocks[:3] and not block.topics.isdisjoint(
            ("inputs", "procedure")
        )
        return clause.object if opens_step else []
    is_to_caller = statement.has("to-caller") or (
        clause.says("your") and clause.says("details", "about")
    )
    return (clause.object or clause.tokens) if clause.says("provide") and is_to_caller else []


def _from_user(clause: Clause) -> list[Token]:
    """ "The user provides a link", or "the link that the user provides"."""
    if clause.marker or clause.conditions or clause.says("may", "can", "might", "could"):
        return []
    if clause.does("supply") and actor_of(clause) == "user" and clause.action:
        return [] if clause.action.form == "ed" else clause.object or clause.tokens
    for index, token in enumerate(clause.tokens[2:-1], 2):
        verb = clause.tokens[index + 1]
        if token.text == "user" and "supply" in verb.does and verb.form in ("s", "ed"):
            return clause.tokens[max(index - 3, 1) : index + 2]
    return []


def _handed(clause: Clause) -> list[Token]:
    """ "Analyze the provided log", "when given a formula", "given a path"."""
    words = [token.text for token in clause.tokens[:3]]
    if words[:2] in (["when", "provided"], ["when", "given"], ["given", "a"], ["given", "an"]):
        return clause.tokens[2:] if clause.link == "" else []
    if clause.has("handed") and clause.ordered and not clause.conditions and not clause.marker:
        return clause.tokens[clause.find("handed") :]
    return []
