"""Finds the noun phrase that starts or ends at a token."""

from .clauses import Clause
from .tokens import Token

MOST_CLAUSES = 24
"""How far into a sentence a reader looks, so that an endless one costs no more."""
_LONGEST = 6
_PARTICLES = ("up", "out", "over", "through", "to", "on")
_NO_VERBS = ("person", "others", "agent", "them", "anaphor", "joining", "all", "lack", "failure")
DETERMINERS = frozenset({"the", "a", "an", "each", "every", "any", "all", "whatever", "their"})


def phrase_from(tokens: list[Token], start: int) -> list[Token]:
    """Up to the first preposition, pronoun or mark: "the lease" in "the lease for errors"."""
    phrase: list[Token] = []
    for token in tokens[start : start + _LONGEST]:
        if token.kind not in ("WORD", "VERB") or (phrase and _is_boundary(token)):
            break
        phrase.append(token)
    return phrase


def phrase_before(tokens: list[Token], end: int) -> list[Token]:
    """Back to its determiner. Empty if it has none."""
    for start in range(end - 1, max(end - _LONGEST, -1), -1):
        if tokens[start].text in DETERMINERS:
            return tokens[start:end] if start < end - 1 else []
        if tokens[start].kind not in ("WORD", "VERB") or _is_boundary(tokens[start]):
            break
    return []


def is_command(clause: Clause) -> bool:
    """An order, even with a verb that no list holds: "Crawl the site", "Sweep up the tabs"."""
    if clause.ordered or clause.link or clause.marker:
        return clause.ordered
    first, *rest = clause.tokens[:2]
    is_verb = first.kind == "WORD" and first.tags.isdisjoint(_NO_VERBS) and first.text.isalpha()
    is_verb &= first.text not in DETERMINERS and not first.text.endswith(("s", "ing", "ed"))
    return is_verb and bool(rest) and (rest[0].text in DETERMINERS or rest[0].text in _PARTICLES)


def texts(tokens: list[Token], start: int, end: int) -> list[str]:
    return [token.text for token in tokens[max(start, 0) : max(end, 0)]]


def _is_boundary(token: Token) -> bool:
    return "joining" in token.tags or token.text in DETERMINERS
