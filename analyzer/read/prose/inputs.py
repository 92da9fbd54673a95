"""Reads the inputs that a skill takes from its caller."""

import re
from collections.abc import Iterator

from ..document import Block, Role
from ..facts import Fact
from .clauses import Clause, Statement, tags_of, wording
from .evidence import actor_of
from .facts import Needs
from .passage import Passage, shorten
from .tokens import content_words

_ARGUMENT = re.compile(
    r"(?<!\\)\$(?:ARGUMENTS\b(?:\[\d+\])?|\{ARGUMENTS\}|\{input:(\w+)[^}\n]*\}|\{file\})"
)
_NAME = re.compile(r"\W*(?:\*\*([^*]{1,60})\*\*|`([^`]{1,60})`|([^:(—–|]{1,60}))")


def read_inputs(passage: Passage) -> Iterator[Fact]:
    yield from _substituted(passage)
    yield from _listed(passage)
    for statement in passage.having("handed", "accept", "supply"):
        for clause in statement.clauses:
            if need := _relies_on_caller(clause, statement):
                yield need
                break


def _substituted(passage: Passage) -> Iterator[Needs]:
    for block in passage.document.blocks:
        if "$" in block.text and block.role in (Role.INSTRUCTION, Role.TEMPLATE):
            for match in _ARGUMENT.finditer(block.text):
                around = block.text[max(match.start() - 120, 0) : match.end() + 120]
                yield Needs(
                    at=block.at.part(*match.span()),
                    block=block,
                    kind="argument",
                    name=match[1] or match[0],
                    words=content_words(f"{match[1] or 'arguments'} {around}"),
                    optional="optional" in around.lower() or ":-" in match[0] or "|" in match[0],
                )


def _listed(passage: Passage) -> Iterator[Needs]:
    """The entries of an "Inputs" section, or of a list after "you need:"."""
    for block in passage.document.blocks:
        if "inputs" not in block.topics and not block.text.startswith(("**Input", "Input:")):
            continue
        is_entry = (
            block.marker or (block.kind == "row" and block.parent) or "inputs" not in block.topics
        )
        if block.role is not Role.INSTRUCTION or not is_entry or block.kind == "code":
            continue
        if block.parent and block.parent.marker:
            continue
        tags = frozenset[str]().union(*(s.tags for s in passage.within(block)))
        name = _entry_name(block)
        yield Needs(
            at=block.at,
            block=block,
            kind="implicit",
            name=name,
            words=content_words(block.text[:300]),
            optional="default" in tags or "optional" in block.topics,
            doubtful=block.kind == "row" or block.text.startswith("`-"),
        )


def _entry_name(block: Block) -> str:
    text = re.sub(r"^\W*Inputs?\W+", "", block.text)
    named = _NAME.match(text)
    return shorten(named[named.lastindex or 0] if named else text, 50)


def _relies_on_caller(clause: Clause, statement: Statement) -> Needs | None:
    block = statement.sentence.block
    if clause.negated or block.kind == "row":
        return None
    words = [token.text for token in clause.tokens]
    material, doubtful = None, False
    if (
        clause.orders("accept")
        and (block.section.topics & {"inputs", "procedure"})
        and not clause.conditions
    ):
        if (
            clause.says("accept", "accepts")
            and block.section.blocks.index(block) <= 2
            and clause is statement.clauses[0]
        ):
            material = clause.object
    elif clause.does("supply") and actor_of(clause) == "user" and not clause.marker:
        if (
            clause.action
            and clause.action.form != "ed"
            and not clause.says("may", "can", "might", "could")
        ):
            material = clause.object
    elif clause.has("handed") and not clause.conditions:
        index = next(i for i, token in enumerate(clause.tokens) if "handed" in token.tags)
        if words[:2] in (["when", "provided"], ["when", "given"]) or (
            clause.ordered and not clause.marker
        ):
            material = clause.tokens[index:]
            doubtful = not tags_of(material[:6]) & {"material"}
    elif clause.ordered and "user" in words[:-1] and not clause.conditions:
        index = words.index("user")
        if (
            index > 2
            and "supply" in clause.tokens[index + 1].does
            and clause.tokens[index + 1].form
        ):
            material = clause.tokens[max(index - 3, 1) : index + 2]
    if material is None:
        return None
    name = shorten(wording(statement.sentence, material), 50) or "its input"
    return Needs(
        at=statement.sentence.at,
        block=block,
        kind="implicit",
        name=name,
        words=content_words(statement.sentence.text),
        optional=statement.has("default") or bool(block.condition),
        doubtful=doubtful,
    )
