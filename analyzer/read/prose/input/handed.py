"""Reads the sentences that count on the caller to hand something over."""

import re
from collections.abc import Iterator
from functools import lru_cache

from ...document import Block
from ..clauses import Clause, Statement, tags_of, wording
from ..facts import Needs
from ..lexicon import content_words
from ..passage import Passage, shorten
from ..phrases import MOST_CLAUSES, is_command, phrase_before, phrase_from, texts
from ..tokens import Token

_INTAKE_CUES = ("!accept accepting", "!supply to-caller", "!supply second-person detail colon")
_CUES = (
    "handed|handed-to-you|in-request|the-argument|skill-takes|hands-over",
    "supply the-user|giver",
    "handed-after material",
)
_OPENING = 8
_VAGUE = frozenset(
    {"input", "following", "information", "detail", "context", "value", "accept", "provide"}
)


def read_handed(passage: Passage) -> Iterator[Needs]:
    early = set(filter(_is_early, passage.document.blocks))
    statements = (*passage.having(*_INTAKE_CUES), *passage.having(*_CUES, among=early))
    for statement in {statement.sentence: statement for statement in statements}.values():
        if statement.sentence.block.kind in ("heading", "row") or statement.has("distrust"):
            continue
        for clause in statement.clauses[:MOST_CLAUSES]:
            if not clause.negated and (material := _material(clause, statement)):
                if "lack" not in material[0].tags:  # "takes no input"
                    yield _need(statement, clause, material)
                break


def _material(clause: Clause, statement: Statement) -> list[Token]:
    if found := _accepted(clause, statement) or _opens_with_given(clause):
        return found
    if found := _starts_procedure(clause, statement):
        return found
    if clause.marker or clause.conditions or clause.says("may", "can", "might", "could", "any"):
        return []
    if clause.link == "OR":  # one source among others
        return []
    if found := _caller_gives(clause) or _comes_to_agent(clause):
        return statement.tokens if found is clause.tokens else found
    is_order = clause.ordered or any(map(is_command, statement.clauses[:2]))
    is_step = (
        is_order or statement.sentence.block.marker[:1].isdigit() or clause.has("the-argument")
    )
    found = _described_as_given(clause.tokens) if is_step else []
    return [] if found and _may_be_own(found) else found


def _starts_procedure(clause: Clause, statement: Statement) -> list[Token]:
    """ "When the user provides a scan, do the following:", ahead of the skill's first step."""
    block = statement.sentence.block
    is_lead_in = block.index < _OPENING and any(child.marker == "1." for child in block.children)
    if not (is_lead_in and block.text.startswith("When the user ")):
        return []
    words = texts(clause.tokens, 0, 4)
    return phrase_from(clause.tokens, words.index("provides") + 1) if "provides" in words else []


def _may_be_own(phrase: list[Token]) -> bool:
    """ "The provided scripts" come with the skill, and "the given purpose" from a step."""
    if phrase[1:] and phrase[1].text in ("given", "specified"):
        return "material" not in tags_of(phrase)
    return (
        phrase[1:2] != []
        and phrase[1].text in ("provided", "supplied")
        and "bundled" in phrase[-1].tags
    )


def _need(statement: Statement, clause: Clause, material: list[Token]) -> Needs:
    sentence, block = statement.sentence, statement.sentence.block
    name = shorten(wording(sentence, material), 50)
    is_listed = bool(block.children) and block.sentences[-1] is sentence
    if not content_words(name) - _VAGUE:
        name = shorten(block.children[0].text if is_listed else sentence.text, 60)
    is_material = "material" in tags_of(material[:12]) or "the-argument" in clause.tags
    is_intake = (
        is_listed or (clause.does("accept") and clause.says("accept")) or clause.says("provide")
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
        optional=statement.has("default") or bool(block.condition),
        doubtful=is_one_mode or not (is_intake or block.index < _OPENING or is_material),
    )


def _is_early(block: Block) -> bool:
    """Near the top, or where a procedure begins. Later, it is mostly what a step has produced."""
    return block.index < 3 * _OPENING or block.marker == "1." or _is_first_step(block.section.title)


@lru_cache(maxsize=8)
def _is_first_step(title: str) -> bool:
    return bool(re.match(r"(?i)\W*(?:step|phase)? ?[01]\b", title))


def _accepted(clause: Clause, statement: Statement) -> list[Token]:
    """A step that opens with "Accept…", or words to the caller: "Provide your symptoms"."""
    block = statement.sentence.block
    if not clause.ordered or clause.conditions:
        return []
    if clause.says("accept", "accepts") and clause is statement.clauses[0]:
        opens_step = block in block.section.blocks[:3] and block.sentences[0] is statement.sentence
        is_intake = opens_step and not block.topics.isdisjoint(("inputs", "procedure"))
        return phrase_from(clause.object, 0) if is_intake else []
    is_to_caller = statement.has("to-caller") or (
        clause.says("your") and clause.says("details", "about")
    )
    return (clause.object or clause.tokens) if clause.says("provide") and is_to_caller else []


def _opens_with_given(clause: Clause) -> list[Token]:
    """ "Given a path, …", "When provided with a formula, …"."""
    words = texts(clause.tokens, 0, 3)
    if clause.link:
        return []
    if words[:2] in (["when", "provided"], ["when", "given"]):
        return phrase_from(clause.tokens, 3 if words[2:] == ["with"] else 2)
    return phrase_from(clause.tokens, 1) if words[:2] in (["given", "a"], ["given", "an"]) else []


def _caller_gives(clause: Clause) -> list[Token]:
    """ "The user provides a link", "the caller will pass a key"."""
    tokens = clause.tokens
    for index, token in enumerate(tokens[1:4], 1):
        giver = index - 1 - (tokens[index - 1].text in ("will", "must"))
        opens = giver == 0 or (giver == 1 and tokens[0].text == "the")
        if opens and clause.link in ("", "COLON") and _gives(tokens, giver, index):
            if token.form == "ed":
                return []
            particle = texts(tokens, index + 1, index + 2) in (["in"], ["over"], ["you"])
            return phrase_from(tokens, index + 1 + particle) or tokens
    return []


def _gives(tokens: list[Token], giver: int, verb: int) -> bool:
    """Anyone may paste or upload. Only a person who provides or sends is the caller."""
    who, does = tokens[giver], tokens[verb]
    if not who.tags.isdisjoint(("the-user", "giver")) and "persons" not in who.tags:
        is_finite = does.form in ("s", "ed") or verb > giver + 1
        return "hands-over" in does.tags or ("supply" in does.does and is_finite)
    if who.text == "they":
        return "supply" in does.does and giver > 1
    return (
        "hands-over" in does.tags
        and texts(tokens, giver - 1, giver) == ["the"]
        and "others" not in who.tags
    )


def _comes_to_agent(clause: Clause) -> list[Token]:
    """ "You will be given a log", "this skill expects a path"."""
    tokens = clause.tokens
    if tokens[0].tags.isdisjoint(("handed-to-you", "skill-takes")):
        return []
    verbs = (i for i, token in enumerate(tokens[:6]) if "receiving" in token.tags)
    start = next(verbs, len(tokens)) + 1
    return phrase_from(tokens, start + (texts(tokens, start, start + 1) == ["with"]))


def _described_as_given(tokens: list[Token]) -> list[Token]:
    """ "The attached log", "the log provided", "the log in the request", "the log they paste"."""
    for index, token in enumerate(tokens[:40]):
        if (
            "handed" in token.tags
            and token.text != "given"
            and len(phrase := phrase_from(tokens, index)) > 1
        ):
            return phrase
        if "the-argument" in token.tags:
            return phrase_before(tokens, index - 1) or phrase_from(tokens, index)
        is_trailing = "handed-after" in token.tags and _ends_phrase(tokens, index)
        if is_trailing or "in-request" in token.tags or _starts_giving(tokens, index):
            end = index - (texts(tokens, index - 1, index) in (["that"], ["which"]))
            if phrase := phrase_before(tokens, end):
                return phrase
    return []


def _ends_phrase(tokens: list[Token], index: int) -> bool:
    """ "Provided" by a person or by nobody, and not "by the framework" or "in the appendix"."""
    rest = tokens[index + 1 : index + 4]
    by_person = texts(rest, 0, 1) == ["by"] and tags_of(rest) & {"person", "giver"}
    return (
        not rest
        or bool(by_person)
        or (tokens[index].text in ("pasted", "uploaded") and "joining" in rest[0].tags)
    )


def _starts_giving(tokens: list[Token], index: int) -> bool:
    """A relative clause such as "the user has shared" or "they send"."""
    if tokens[index].text not in ("the", "they", "user"):
        return False
    giver = index + (tokens[index].text == "the")
    verb = giver + 1 + (texts(tokens, giver + 1, giver + 2) in (["has"], ["will"], ["have"]))
    return verb < len(tokens) and _gives(tokens, giver, verb)
