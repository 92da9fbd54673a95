"""Reads the sentences that count on the caller to hand something over."""

import re
from collections.abc import Iterator
from functools import lru_cache

from ...document import Block
from ..clauses import Clause, Statement, tags_of, wording
from ..facts import Needs
from ..lexicon import content_words
from ..passage import Passage, shorten
from ..phrases import MOST_CLAUSES, is_command, phrase_from, texts
from ..tokens import Token
from .described import described_as_given
from .givers import invited_material, stated_material
from .leeway import can_do_without

_INTAKE_CUES = ("!accept accepting", "!supply to-caller", "!supply second-person detail colon")
_CUES = (
    "handed|handed-to-you|in-request|the-argument|hands-over|as-input|input-is",
    "the-skill receiving|demanding",
    "supply|accept the-user|giver",
    "supply habitually|agent material",
    "handed-after|receiving material",
    "works-on aimed-at own-work",
    "the-user|giver makes-known|handed-after|receiving",
    "demanding material",
    "comes-from the-user|giver",
)
_OPENING = 8
_VAGUE = frozenset(
    {"input", "following", "information", "detail", "context", "value", "accept", "provide"}
)


def read_handed(passage: Passage) -> Iterator[Needs]:
    early = set(filter(_is_early, passage.document.blocks))
    statements = (*passage.having(*_INTAKE_CUES), *passage.having(*_CUES, among=early))
    for statement in {statement.sentence: statement for statement in statements}.values():
        if statement.sentence.block.kind in ("heading", "row") or _is_of_product(statement):
            continue
        for clause in statement.clauses[:MOST_CLAUSES]:
            if not clause.negated and (material := _material(clause, statement)):
                if "lack" not in material[0].tags:  # "takes no input"
                    yield _need(statement, clause, material)
                break


def _is_of_product(statement: Statement) -> bool:
    """ "The user uploads a photo and the app crops it", but not "audit the provided config"."""
    return statement.has("of-the-product") and "works-on" not in statement.tokens[0].tags


def _material(clause: Clause, statement: Statement) -> list[Token]:
    found = (
        _accepted(clause, statement)
        or invited_material(clause, statement)
        or _opens_with_given(clause, statement)
        or _starts_procedure(clause, statement)
    )
    if found:
        return found
    if clause.marker == "TIME" and "the-argument" in clause.tokens[0].tags:
        return [] if any(c.conditions for c in statement.clauses) else clause.tokens[:4]
    if clause.marker or clause.conditions or clause.says("may", "can", "might", "could", "any"):
        return []
    if clause.link == "OR":  # one source among others
        return []
    if found := stated_material(clause):
        return statement.tokens if found == clause.tokens else found
    return described_as_given(clause) if _is_step(clause, statement) else []


def _is_step(clause: Clause, statement: Statement) -> bool:
    first = statement.tokens[0]
    return (
        clause.ordered
        or any(map(is_command, statement.clauses[:2]))
        or statement.sentence.block.marker[:1].isdigit()
        or not first.tags.isdisjoint(("works-on", "makes-new", "finding", "the-argument"))
    )


def _starts_procedure(clause: Clause, statement: Statement) -> list[Token]:
    """ "When the user provides a scan, do the following:", ahead of the skill's first step."""
    block = statement.sentence.block
    is_lead_in = block.index < _OPENING and any(child.marker == "1." for child in block.children)
    if not (is_lead_in and block.text.startswith("When the user ")):
        return []
    words = texts(clause.tokens, 0, 4)
    return phrase_from(clause.tokens, words.index("provides") + 1) if "provides" in words else []


def _need(statement: Statement, clause: Clause, material: list[Token]) -> Needs:
    sentence, block = statement.sentence, statement.sentence.block
    name = shorten(wording(sentence, material), 50)
    is_listed = bool(block.children) and block.sentences[-1] is sentence
    if not content_words(name) - _VAGUE:
        name = shorten(block.children[0].text if is_listed else sentence.text, 60)
    is_material = not tags_of(material[:12]).isdisjoint(("material", "own-work"))
    is_intake = is_listed or clause.says("accept", "provide") or clause.has("the-argument")
    # A caller or an author may also be a part of the code, or of the subject.
    is_plain = clause.has(
        "the-user", "handed-to-you", "hands-over", "the-skill", "in-request", "input-is"
    )
    is_plain |= clause.says(
        "attached", "pasted", "uploaded", "provided", "supplied", "they", "i", "must"
    )
    # "**Quick mode.** The user pastes a draft" describes one way of several.
    is_one_mode = (
        block.text.startswith("**")
        and block.sentences[0] is not sentence
        and not block.marker[:1].isdigit()
    )
    return Needs(
        at=sentence.at,
        block=block,
        kind="implicit",
        name=name,
        words=content_words(f"{sentence.text} {name}"),
        optional=can_do_without(statement) or bool(block.condition),
        doubtful=is_one_mode
        or not (is_intake or is_material or (block.index < _OPENING and is_plain)),
    )


def _is_early(block: Block) -> bool:
    """Near the top, or where a procedure begins. Later, it is mostly what a step has produced."""
    return block.index < 3 * _OPENING or block.marker == "1." or is_first_step(block.section.title)


@lru_cache(maxsize=8)
def is_first_step(title: str) -> bool:
    return bool(re.match(r"(?i)\W*(?:step|phase)? ?[01]\b", title))


def _accepted(clause: Clause, statement: Statement) -> list[Token]:
    """A step that opens with "Accept…"."""
    block = statement.sentence.block
    if not clause.ordered or clause.conditions or not clause.says("accept", "accepts"):
        return []
    opens_step = block in block.section.blocks[:3] and block.sentences[0] is statement.sentence
    is_intake = opens_step and not block.topics.isdisjoint(("inputs", "procedure"))
    return phrase_from(clause.object, 0) if is_intake and clause is statement.clauses[0] else []


def _opens_with_given(clause: Clause, statement: Statement) -> list[Token]:
    """ "Given a path, …", "When provided with a formula, …"."""
    words = texts(clause.tokens, 0, 3)
    if clause.link:
        return []
    # "Given a choice, prefer…" and "Given a sorted array, …" speak of no material.
    if not (clause.has("material", "own-work") or statement.has("the-skill")):
        return []
    if words[:2] in (["when", "provided"], ["when", "given"]):
        return phrase_from(clause.tokens, 3 if words[2:] == ["with"] else 2)
    return phrase_from(clause.tokens, 1) if words[:2] in (["given", "a"], ["given", "an"]) else []
