"""What the readers of questions, approvals and hand-offs share."""

import re
from enum import IntEnum
from typing import NamedTuple

from ...wordlists import WORD
from ..clauses import Clause, Statement
from ..lexicon import lexicon
from ..tokens import Token

_YES_OR_NO = re.compile(
    r"(?i:\?\W{0,4}[(\[]y(?:es)? ?/ ?no?\b)"
    r"|(?:^|[\"`.] ?)(?:Continue|Proceed|Go ahead|Approve|Correct|Which (?:one|option))\?"
)
_PREPOSITIONS = ("for", "to", "of", "with", "from", "in", "on", "by")
_DETERMINERS = ("the", "your", "a", "an", "our", "this", "that")


class Evidence(IntEnum):
    NONE = 0
    FAINT = 1
    """Enough only in a skill that plainly talks to a person in several other places."""
    WEAK = 2
    """Enough, except in a skill that gives advice on dealing with other people."""
    SURE = 3


NONE, FAINT, WEAK, SURE = Evidence


class Addressee(NamedTuple):
    who: str
    """`user`, `person`, `them`, `oneself`, `others`, or "" if nobody is named."""
    rest: list[Token]


def addressee(tokens: list[Token]) -> Addressee:
    """Who a run of tokens starts by naming, as in "the user for a path"."""
    start = int(bool(tokens) and tokens[0].text in _DETERMINERS)
    for index in range(start, min(start + 1 + start, len(tokens))):
        token = tokens[index]
        rest = tokens[index + 1 :]
        if (
            "persons" in token.tags
            or token.kind not in ("WORD", "VERB")
            or token.text in _PREPOSITIONS
        ):
            break
        if "user_name" in token.text:
            return Addressee("user", rest)
        if "oneself" in token.tags:
            return Addressee("oneself", rest)
        if "them" in token.tags:
            return Addressee("them", rest)
        if "person" in token.tags:
            while rest and "person" in rest[0].tags:
                rest = rest[1:]
            if rest and "about-users" in rest[0].tags and not start:  # "user input", "user stories"
                break
            return Addressee("user" if "the-user" in token.tags else "person", rest)
        if "others" in token.tags and not (start and rest and "person" in rest[0].tags):
            return Addressee("others", rest)
    return Addressee("", tokens)


def after(clause: Clause, *prepositions: str) -> Addressee:
    """Who is named after one of the prepositions in a clause's object."""
    tokens = (clause.object + clause.tail)[:24]
    for index, token in enumerate(tokens):
        if token.text in prepositions and (found := addressee(tokens[index + 1 :])).who:
            return found
    return Addressee("", [])


def strength(who: str) -> Evidence:
    return {"user": SURE, "person": WEAK, "them": WEAK}.get(who, NONE)


def doer(clause: Clause) -> Addressee:
    """Who a clause is about, and what they do, which may be a verb that no list holds."""
    start = bool(clause.marker) + (
        len(clause.actor) - 2 if clause.actor[2:] and clause.actor[0].text in _PREPOSITIONS else 0
    )
    named = addressee(clause.tokens[start:]) if clause.actor else Addressee("", [])
    return named if named.rest else Addressee("", [])


def speaks_to_person(text: str) -> Evidence:
    """How surely a question is put to somebody else: "May I…?" is; "Is it tested?" is not."""
    if "?" not in text:
        return NONE
    if _YES_OR_NO.search(text):
        return SURE
    tags = lexicon().words.tags(WORD.findall(text[:600].lower()))
    return SURE if "addressing" in tags else WEAK if "second-person" in tags else NONE


def spoken(clause: Clause, statement: Statement) -> Evidence:
    """How surely the words that a clause quotes or introduces are put to a person."""
    sentence = statement.sentence
    said = [sentence.text[clause.tokens[0].start :]]
    if sentence.block.sentences[-1] is sentence:
        said += [child.text for child in sentence.block.children[:6]]
    return max(map(speaks_to_person, said))


def gates_an_action(statement: Statement) -> bool:
    return any(
        c.says("before") and c.does("proceed", "change", "derive") for c in statement.clauses
    )


def by_whom(clause: Clause, statement: Statement) -> Evidence:
    """An approval is the user's if it says so, and probably is if it names nobody else."""
    if clause.has("the-user") or (clause.has("persons", "explicit") and not clause.has("others")):
        return SURE
    if clause.has("others", "third-party"):
        return NONE
    if statement.has("the-user"):
        return SURE
    return WEAK if clause.ordered or clause.has("person") else FAINT


def is_go_word(token: Token) -> bool:
    """A quoted "yes" or "go"."""
    said = WORD.findall(token.text) if "quote" in token.tags else []
    return len(said) == 1 and "go-word" in lexicon().words.tags(said)
