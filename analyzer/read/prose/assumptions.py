"""Reads what a skill takes for granted about its sitting, and what it checks first."""

import re
from collections.abc import Iterator
from typing import Literal

from ..facts import Checks, Fact
from .clauses import Clause, Statement, wording
from .facts import Assumes
from .passage import Passage, shorten
from .tokens import content_words

_VARIABLE = re.compile(r"\b[A-Z][A-Z0-9]*(?:_[A-Z0-9]+)+\b")
_SECRET = re.compile(r"\b[A-Z][A-Z0-9_]*_(?:TOKEN|KEY|SECRET|PASSWORD|PAT)\b")
_MCP_TOOL = re.compile(r"\bmcp__([\w-]+?)__\w+")
_EDITOR_VARIABLE = re.compile(r"\$\{(?:selection|selectedText)\}")
Kind = Literal["conversation", "editor", "credential", "service", "server"]


def read_assumptions(passage: Passage) -> Iterator[Fact]:
    checking: set[Statement] = set()
    for statement in passage.having(
        "check", "absence", "available", "failure", "signed-in", "lack"
    ):
        if statement.has(
            "code", "credential", "service", "server", "conversation", "editor"
        ) and _tests(statement):
            checking.add(statement)
            yield _check(statement)
    for statement in passage.having(
        "conversation", "editor", "credential", "service", "running", "code"
    ):
        if statement not in checking and (assumed := _assumed(statement)):
            yield assumed


def _tests(statement: Statement) -> bool:
    """Whether a sentence tests for something, or says what to do without it."""
    states = ("absence", "available", "failure", "signed-in", "running")
    return any(
        (clause.orders("check") and (clause.has(*states, "credential") or statement.has(*states)))
        or (clause.marker in ("IF", "UNLESS") and (clause.has(*states) or clause.says("set", "no")))
        or clause.when(*states)
        or (clause.marker == "WITHOUT" and clause.link == "")
        for clause in statement.clauses
    )


def _check(statement: Statement) -> Checks:
    sentence = statement.sentence
    text = sentence.text
    if statement.has("anaphor"):  # "if that variable is unset" is about the sentence before
        start = max(sentence.at.start - sentence.block.at.start - 200, 0)
        text = sentence.block.text[start : sentence.at.end - sentence.block.at.start]
    kinds = statement.tags & {"credential", "service", "server", "conversation", "editor"}
    servers = {name.lower() for name in _MCP_TOOL.findall(text)}
    names = {*_VARIABLE.findall(text), *content_words(text), *kinds, *servers}
    return Checks(
        at=sentence.at,
        block=sentence.block,
        names=frozenset(names | ({"service"} if servers else set())),
    )


def _assumed(statement: Statement) -> Assumes | None:
    text = statement.sentence.text
    if statement.has("conversation") and (clause := _draws_on_conversation(statement)):
        return _fact(
            statement,
            "conversation",
            _phrase(clause, "conversation"),
            doubtful=statement.has("supplied") or any(c.link == "OR" for c in statement.clauses),
        )
    if variable := _EDITOR_VARIABLE.search(text):
        return _fact(statement, "editor", f"`{variable[0]}`")
    if statement.has("editor"):
        clause = (
            next(c for c in statement.clauses if c.has("editor"))
            if any(c.has("editor") for c in statement.clauses)
            else None
        )
        if clause and clause.ordered and not clause.negated and not clause.conditions:
            return _fact(
                statement, "editor", _phrase(clause, "editor"), doubtful=statement.has("others")
            )
    if (
        "mcp__" in text
        and (tool := _MCP_TOOL.search(text))
        and statement.sentence.block.kind != "row"
    ) and any(clause.ordered and not clause.negated for clause in statement.clauses):
        return _fact(statement, "service", f"the `{tool[1]}` MCP server")
    return _prerequisite(statement)


def _draws_on_conversation(statement: Statement) -> Clause | None:
    for clause in statement.clauses:
        if (
            clause.has("conversation")
            and not clause.marker
            and not clause.negated
            and not clause.conditions
        ):
            index = next(i for i, token in enumerate(clause.tokens) if "conversation" in token.tags)
            before = [token.text for token in clause.tokens[max(index - 2, 0) : index]]
            shared = clause.tokens[index].text.startswith("we")
            delivers = clause.does("show", "deliver", "write") and not {
                "in",
                "to",
                "into",
            }.isdisjoint(before)
            if clause.ordered and not delivers and (shared or clause.has("recall")):
                return clause
    return None


def _prerequisite(statement: Statement) -> Assumes | None:
    """A login, key, connected service or running server that is listed as needed."""
    block, text = statement.sentence.block, statement.sentence.text
    listed = "prerequisites" in block.topics and block.kind != "heading"
    demanded = any(
        clause.says("requires", "require", "needs")
        and clause.has("credential", "service")
        and not clause.negated
        and not clause.marker
        and (
            not clause.actor or clause.actor_is("agent") or clause.actor[-1].text in ("it", "this")
        )
        for clause in statement.clauses
    )
    if statement.has("default") or (
        statement.tokens[:1] and statement.tokens[0].text in ("no", "never", "do not", "don't")
    ):
        return None
    if listed or demanded:
        if secret := _SECRET.search(text):
            return _fact(statement, "credential", f"`{secret[0]}`")
        if statement.has("service"):
            return _fact(statement, "service", f'"{shorten(text, 60)}"')
        if statement.has("signed-in"):
            return _fact(statement, "credential", f'"{shorten(text, 60)}"')
        if statement.has("running") and statement.has("server"):
            return _fact(statement, "server", f'"{shorten(text, 60)}"')
    elif (
        (
            statement.has("service")
            and (clause := statement.orders("substitute", "run", "derive"))
            and clause.has("service")
        )
        and not clause.conditions
        and not statement.has("available")
    ):
        return _fact(statement, "service", f'"{shorten(clause.text, 60)}"', doubtful=True)
    return None


def _phrase(clause: Clause, tag: str) -> str:
    index = next(i for i, token in enumerate(clause.tokens) if tag in token.tags)
    return (
        f'"{shorten(wording(clause.sentence, clause.tokens[max(index - 2, 0) : index + 6]), 60)}"'
    )


def _fact(statement: Statement, kind: Kind, name: str, doubtful: bool = False) -> Assumes:
    sentence = statement.sentence
    words = content_words(name) | set(_VARIABLE.findall(sentence.text))
    return Assumes(
        at=sentence.at, block=sentence.block, kind=kind, name=name, words=words, doubtful=doubtful
    )
