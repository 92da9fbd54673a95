"""Reads the sentences that test for something before it is used, or say what to do without it."""

import re
from collections.abc import Iterator

from ..facts import Checks, Fact
from .clauses import Clause, Statement
from .lexicon import content_words
from .passage import Passage

VARIABLE = re.compile(r"\b[A-Z][A-Z0-9]*(?:_[A-Z0-9]+)+\b")
MCP_TOOL = re.compile(r"\bmcp__([\w-]+?)__\w+")
_KINDS = frozenset({"credential", "service", "server", "conversation", "editor"})
_CUES = (
    "!check credential|service|server|secret|signed-in",
    "!check code absence|available|running",
    "IF|UNLESS|WITHOUT credential|service|server|secret|conversation|editor|signed-in",
    "IF|UNLESS absence|available code|anaphor",
    "absence|failure credential|service|secret|signed-in",
)
_STATES = ("absence", "available", "failure", "signed-in", "running")


def read_preconditions(passage: Passage) -> Iterator[Fact]:
    for statement in passage.having(*_CUES):
        if statement.has("code", "anaphor", *_KINDS) and (clauses := tested(statement)):
            yield _check(statement, clauses, passage)


def tested(statement: Statement) -> list[Clause]:
    """The clauses that name what is tested for."""
    conditions = {case for clause in statement.clauses for case in clause.conditions}
    is_test = statement.orders("check") is not None and statement.has(*_STATES, "credential")
    return [
        clause
        for clause in statement.clauses
        if (is_test and not clause.marker)
        or ((clause in conditions or clause.marker in ("IF", "UNLESS")) and _is_state(clause))
    ]


def _is_state(clause: Clause) -> bool:
    return clause.has(*_STATES) or clause.says("set", "no", "neither", "without", "not")


def _check(statement: Statement, clauses: list[Clause], passage: Passage) -> Checks:
    sentence = statement.sentence
    subjects = [statement]
    kinds = _KINDS.intersection(tag for clause in clauses for tag in clause.tags)
    # "If that variable is unset" and "if available" are about what was just named.
    if any(
        clause.actor_is("anaphor") or not clause.actor or clause.says("that") for clause in clauses
    ):
        subjects += passage.neighbours(statement, 1, 0)
        kinds = _KINDS.intersection(tag for subject in subjects for tag in subject.tags)
    text = " ".join(subject.sentence.text for subject in subjects)
    # Words that name a kind count only in the tested clause, so they are added apart.
    names = {*VARIABLE.findall(text), *(content_words(text) - _KINDS), *kinds}
    return Checks(at=sentence.at, block=sentence.block, names=frozenset(names))
