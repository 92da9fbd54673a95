"""Reads the files that a step loads, and the skills that it hands work to."""

import re
from collections.abc import Iterator

from ..document import Block, Role
from ..facts import Fact, UsesFile
from .clauses import Clause, Statement
from .facts import Invokes
from .passage import Passage
from .tokens import Token

_FOLDER_VARIABLE = re.compile(
    r"(?:\$\{?\w*(?:SKILL|PLUGIN)\w*\}?|\{base_?dir\}|<[^>]*skill[^>]*>)/", re.I
)
_DOCUMENT = re.compile(r"(?:\.\.?/)*(?:[\w.-]+/)*[\w.-]+\.(?:md|markdown)$", re.I)
_SKILL_NAME = re.compile(r"[/$]?(?:[a-z][\w-]*:)?([a-z][a-z0-9]*(?:-[a-z0-9]+)*)(?:\s.*)?$")
_SKILL_TOOL = re.compile(
    r"""\bSkill\(\s*(?:(?:skill|name)\s*[:=]\s*)?["']?(?:[\w-]+:)?([\w-]+)([^)]*)"""
)
_MAY_NAME_DOCUMENT = re.compile(r"\.md|\.markdown")
_MAY_NAME_SKILL = re.compile(
    r"[sS]kill\b|\s[/$][a-z]|[`\s](?:[/$]|[a-z-]+:)[a-z]|`[a-z]\w*-[\w-]+`"
)
_LINKED_STEP = re.compile(r"\[[^\]]{1,120}\]\((?:\./)?([\w./-]{1,200}\.md)\)\.?$")
_LOOK_UP = {"see", "refer", "details", "reference", "background", "more", "examples", "optional"}


def read_references(passage: Passage) -> Iterator[Fact]:
    for statement in passage.having("!load|as-directed", pattern=_MAY_NAME_DOCUMENT):
        yield from _loads(passage, statement)
    for statement in passage.having("!delegate", pattern=_MAY_NAME_SKILL):
        yield from _invocations(passage, statement)
    for block in passage.document.blocks:
        if (
            block.marker[:1].isdigit()
            and (step := _LINKED_STEP.match(block.text))
            and _is_step_list(block)
        ):
            yield UsesFile(at=block.at.part(*step.span(1)), block=block, path=step[1], runs=False)
        if "Skill(" in block.text and block.role is Role.INSTRUCTION:
            for call in _SKILL_TOOL.finditer(block.text):
                at = block.at.part(*call.span())
                yield Invokes(at=at, block=block, name=call[1], arguments=call[2])


def _is_step_list(block: Block) -> bool:
    """Numbered links under "Steps" are the steps. Elsewhere they are a table of contents."""
    return block.role is Role.INSTRUCTION and (
        "procedure" in block.topics or block.section.level <= 1
    )


def _loads(passage: Passage, statement: Statement) -> Iterator[UsesFile]:
    loading: Clause | None = None
    for clause in statement.clauses:
        if clause.orders("load") or (clause.has("as-directed") and not clause.negated):
            loading = clause
        elif clause.action or clause.marker or clause.link == "STOP":
            loading = None
        if loading is None or clause.says(*_LOOK_UP):
            continue
        for token in clause.tokens:
            if "code" in token.tags and (used := _document(passage, statement, loading, token)):
                yield used


def _document(
    passage: Passage, statement: Statement, clause: Clause, token: Token
) -> UsesFile | None:
    sentence = statement.sentence
    if sentence.text[token.end : token.end + 2] == "](":  # the link's target follows
        return None
    written = sentence.text[token.start : token.end].strip("`").removeprefix("](").rstrip(")")
    written = written.partition("#")[0].removeprefix("@")
    variable = _FOLDER_VARIABLE.match(written)
    path = written[variable.end() :] if variable else written
    if len(path) > 300 or not _DOCUMENT.match(path):
        return None
    return UsesFile(
        at=sentence.at.part(
            start := sentence.text.find(written, token.start), start + len(written)
        ),
        block=sentence.block,
        condition=clause.condition or passage.inherited_condition(statement),
        path=path.removeprefix("./"),
        runs=False,
        anchored=bool(variable),
    )


def _invocations(passage: Passage, statement: Statement) -> Iterator[Invokes]:
    sentence = statement.sentence
    if "closing" in sentence.block.topics:  # suggestions for the reader, not steps of this run
        return
    for clause in statement.clauses:
        if not clause.orders("delegate") or clause.says("instead"):
            continue
        for index, token in enumerate(clause.object[:6]):
            named = _SKILL_NAME.match(token.text)
            if named and _is_skill_name(token, clause.object[max(index - 1, 0) : index + 2]):
                yield Invokes(
                    at=sentence.at.part(token.start, token.end),
                    block=sentence.block,
                    condition=clause.condition or passage.inherited_condition(statement),
                    name=named[1],
                    arguments=sentence.text[token.start : token.start + 400],
                    passes_input=" " in token.text or clause.says("with", "on", "passing"),
                    attended_only=clause.when("attended"),
                )
                break


def _is_skill_name(token: Token, around: list[Token]) -> bool:
    if "code" in token.tags and (token.text[0] in "/$" or ":" in token.text.split()[0]):
        return True
    beside_skill = any(
        other.text in ("skill", "sub-skill") for other in around if other is not token
    )
    if "code" in token.tags:
        return beside_skill or ("-" in token.text and " " not in token.text)
    return (
        token is not around[-1]
        and around[-1].text == "skill"
        and token.text not in ("this", "the", "that", "a")
    )
