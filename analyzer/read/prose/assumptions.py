"""Describes what a skill takes for granted, such as a login or an editor, and what it tests for."""

import re
from collections.abc import Iterator
from typing import cast

from ..document import Document, Sentence
from ..facts import Checks, Fact
from ..shorten import shorten
from ..tagger.acts import KINDS
from .clauses import Statement, parse
from .facts import Assumes, AssumptionKind
from .lexicon import content_words, says
from .nearby import neighbours
from .products import MCP_TOOL, VARIABLE, owners_in, secret_in

_KINDS = frozenset(KINDS["assumes"])
_BRIEF = 250
_CERTAIN = 0.9
_OUTCOMES = ("fail", "finish", "fallback", "disclose", "waits")
_NAMED_SERVER = re.compile(r"(?:`[\w-]+`|(?<!^)\b[A-Z][\w.-]*) +MCP\b")


def read_assumptions(document: Document) -> Iterator[Fact]:
    for sentence in document.that_may("assumes"):
        if not sentence.does("check"):
            yield _assumption(parse(sentence))
    for sentence in document.that_do("check"):
        # Under "Troubleshooting", a check helps after the failure, unless it decides the run.
        is_in_time = "failure" not in sentence.block.topics or sentence.may(*_OUTCOMES)
        if is_in_time and not _only_uses_a_variable(sentence):
            yield _check(sentence, document)


def _only_uses_a_variable(sentence: Sentence) -> bool:
    """Whether it passes a key to a command without testing for it."""
    words = "".join(sentence.plain.split("`")[::2])
    is_used = sentence.does("run") and "$" in sentence.plain and secret_in(sentence.plain)
    return bool(is_used) and not says(words, "present", "lack", "failure", "test")


def _assumption(statement: Statement) -> Assumes:
    sentence = statement.sentence
    kind = cast(AssumptionKind, sentence.likeliest(KINDS["assumes"]))
    variable = secret_in(sentence.plain) if kind == "credential" else None
    own_name = (
        f"`{variable}`" if variable else _server(sentence.plain) if kind == "service" else None
    )
    name = own_name or f'"{shorten(sentence.plain, 80)}"'
    return Assumes(
        at=sentence.at,
        block=sentence.block,
        kind=kind,
        name=name,
        words=content_words(name) | set(VARIABLE.findall(sentence.plain)),
        owners=owners_in(statement) if kind not in ("conversation", "editor") else frozenset(),
        listed=not sentence.block.topics.isdisjoint(("prerequisites", "set-up")),
        doubtful=not sentence.does("assumes") or _is_an_aside(sentence),
        variable=variable,
        is_named=own_name is not None,
    )


def _is_an_aside(sentence: Sentence) -> bool:
    """Whether it is less than certain, and stands in a fence, in a heading or under a condition."""
    block = sentence.block
    is_aside = block.kind in ("code", "heading") or block.conditional
    return is_aside and sentence.acts["assumes"] < _CERTAIN


def is_without_alternative(fact: Assumes) -> bool:
    """Whether it is stated briefly, with no "if" or "or" that may be a way round it."""
    block = fact.block
    has_way_round = any(
        other.opening_case or any(s.may("check") for s in other.sentences)
        for other in block.section.blocks
    )
    if block.conditional or has_way_round or len(block.text) > _BRIEF:
        return False
    own = (parse(s) for s in block.sentences if s.at.contains(fact.at))
    return not any(clause.marker or clause.link == "OR" for s in own for clause in s.clauses)


def speaks_of(fact: Assumes, pattern: str) -> bool:
    return bool(re.search(pattern, fact.at.text[:500]))


def is_in_a_file(fact: Assumes) -> bool:
    """Whether a variable may be kept in a file, and not in the environment."""
    return speaks_of(fact, r"\.env\b|\bfile\b")


def _server(text: str) -> str | None:
    if tool := MCP_TOOL.search(text):
        return f"the `{tool[1]}` MCP server"
    server = _NAMED_SERVER.search(text)
    return f"the {shorten(server[0])} server" if server else None


def _check(sentence: Sentence, document: Document) -> Checks:
    statement = parse(sentence)
    subjects = [statement]
    # "If that is unset" and "if available" are about what was just named.
    cases = (clause for clause in statement.clauses if clause.marker == "IF")
    is_named = owners_in(statement) or VARIABLE.search(sentence.plain)
    if not is_named or any(case.actor_is("anaphor") for case in cases):
        subjects += map(parse, _just_before(sentence, document))
    text = " ".join(subject.sentence.plain for subject in subjects)
    kinds = _KINDS & {kind for s in subjects for kind in (*s.tags, *s.sentence.acts)}
    if secret_in(text):
        kinds |= {"credential"}
    if MCP_TOOL.search(text):
        kinds |= {"service"}
    return Checks(
        at=sentence.at,
        block=sentence.block,
        condition=statement.condition,
        names=frozenset({*VARIABLE.findall(text), *(content_words(text) - _KINDS), *kinds}),
        owners=frozenset[str]().union(*map(owners_in, subjects)),
    )


def _just_before(sentence: Sentence, document: Document) -> list[Sentence]:
    block = sentence.block
    before = document.blocks[max(block.index - 2, 0) : block.index]
    prose = [other for other in before if other.sentences and other.section is block.section]
    return neighbours(sentence, 1, 0) or (prose[-1].sentences[-2:] if prose else [])
