"""Describes the inputs that a skill takes from its caller, and what it does without them."""

from collections.abc import Iterator
from itertools import islice

from ..document import Document, Sentence
from ..facts import Fact
from ..shorten import shorten
from .argument_tokens import read_argument_tokens
from .clauses import Clause, Statement, parse, tags_of, wording
from .facts import Absence, Needs
from .lexicon import content_words, lexicon, says
from .listed_inputs import read_listed_inputs
from .nearby import introduced_by, neighbours
from .tokens import Token

_DETERMINERS = ("the", "a", "an", "each", "every", "their", "your", "whatever", "one")
_LONGEST_NAME = 6


def read_inputs(document: Document) -> Iterator[Fact]:
    needs = [*read_argument_tokens(document), *read_listed_inputs(document)]
    taken = {need.block for need in needs}
    for sentence in document.that_may("input"):
        block = sentence.block
        if block not in taken and taken.isdisjoint(block.children):
            needs.append(_need(parse(sentence)))
    yield from needs
    sequels = {s for need in needs for s in _sequel(need, document)}
    for sentence in sorted({*document.that_do("absence"), *sequels}, key=lambda s: s.at.start):
        statement = parse(sentence)
        if _states_an_absence(statement):
            yield _absence(statement)


def _sequel(need: Needs, document: Document) -> list[Sentence]:
    """The sentence after an input, which may handle its absence without naming it again."""
    index = need.block.index
    blocks = (b for b in document.blocks[index : index + 2] if b.section is need.block.section)
    later = (s for block in blocks for s in block.sentences if s.at.start >= need.at.end)
    return list(islice(later, 1))


def _states_an_absence(statement: Statement) -> bool:
    cases = _cases(statement)
    if not statement.sentence.does("absence"):
        return any(_is_bare(case) and _is_lacking(case) for case in cases[:1])
    # "If the user provides charts, read them" makes those optional, and handles nothing else.
    return not cases or any(map(_is_lacking, cases))


def _is_lacking(case: Clause) -> bool:
    return case.has("lack") or case.tokens[0].text not in ("if", "when")


def _is_bare(case: Clause) -> bool:
    return all(map(_names_nothing, case.tokens))


def _need(statement: Statement) -> Needs:
    sentence = statement.sentence
    return Needs(
        at=sentence.at,
        block=sentence.block,
        kind="implicit",
        name=shorten(wording(sentence, _noun_phrase(statement.tokens)) or sentence.plain, 50),
        words=content_words(sentence.plain[:300]),
        optional=sentence.does("absence"),
        doubtful=not sentence.does("input"),
    )


def _noun_phrase(tokens: list[Token]) -> list[Token]:
    """The first noun phrase that is not the giver: "a link" in "The user provides a link to it"."""
    for start, opener in enumerate(tokens):
        if opener.text not in _DETERMINERS:
            continue
        phrase = [opener]
        for token in tokens[start + 1 : start + _LONGEST_NAME]:
            is_over = "joining" in token.tags or token.text in _DETERMINERS
            if is_over or token.kind not in ("WORD", "VERB") or token.form == "s":
                break
            phrase.append(token)
        if phrase[1:] and phrase[-1].tags.isdisjoint(("person", "agent", "argument")):
            return phrase
    return []


def _absence(statement: Statement) -> Absence:
    sentence, cases = statement.sentence, _cases(statement)
    tokens = [token for case in cases for token in case.tokens]
    answers = [sentence, *neighbours(sentence, 0, 1), *introduced_by(sentence)[:2]]
    stops = any(answer.does("fail", "waits", "halt") for answer in answers)
    words = content_words(" ".join(case.text for case in cases[:4]) or sentence.plain[:300])
    of_request = bool(cases) and (statement.has("argument") or "$ARG" in sentence.plain)
    return Absence(
        at=sentence.at,
        block=sentence.block,
        condition=cases[0].text if cases else None,
        words=words,
        is_general=of_request or "supplied" in tags_of(tokens) or "inputs" in sentence.block.topics,
        is_bare=stops or any(map(_is_bare, cases)) or sentence.plain.lstrip().startswith("Default"),
        of_an_option="`--" in sentence.at.text,
        of_a_setting=not stops and says(" ".join(words), "side-setting"),
        stops=stops,
    )


def _cases(statement: Statement) -> list[Clause]:
    """The clauses that suppose something to be left out. A plain default has none."""
    return [
        clause
        for clause in statement.clauses
        if clause.marker in ("IF", "UNLESS", "WITHOUT") or clause.has("lack")
    ]


def _names_nothing(token: Token) -> bool:
    is_filler = token.kind != "WORD" or token.text in lexicon().filler
    return is_filler or not token.tags.isdisjoint(("lack", "anaphor", "argument", "supplied"))
