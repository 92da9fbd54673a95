"""Reads the MCP servers, connectors and hosted services that a step draws on."""

import re
from dataclasses import replace

from ....load.source import Span
from ..clauses import Clause, Statement, tags_of, wording
from ..facts import Assumes
from ..passage import shorten
from ..phrases import DETERMINERS, is_command, phrase_from, texts
from ..tokens import Token
from .kinds import branded
from .things import (
    MCP_TOOL,
    around,
    assumed,
    is_brand,
    is_means,
    is_step,
    opens_skill,
    proper_names,
    quoted,
)

CUES = ("service by-means|needing|hosted", "connected|fetching|hook-up|is-linked hosted")
# Plugins write `~~chat` for whichever service of that kind is connected.
CONNECTOR = re.compile(r"(?<!\S)~~([A-Za-z]+)\b(?![^~]{0,200}\S~~)")


def mcp_server(clause: Clause, statement: Statement) -> Assumes | None:
    """An MCP server that a step uses, as opposed to one that the skill helps to build."""
    if not clause.has("service") or statement.sentence.block.kind == "row":
        return None
    if "e.g." in statement.sentence.text[: clause.tokens[0].start + len("e.g.")][-12:]:
        return None
    is_order = any(map(is_command, statement.clauses)) or opens_skill(statement)
    index = clause.find("service")
    if tool := MCP_TOOL.search(clause.text):
        owners = proper_names(statement, [clause.tokens[index]])
        name = f"the `{tool[1]}` MCP server"
        return assumed(statement, "service", name, owners=owners) if is_order else None
    if not (is_order or clause.actor_is("this-skill", "agent")) or not is_means(clause, index, 4):
        return None
    owners = service_owners(statement)
    name = _service_name(statement, _name_before(clause.tokens, index), clause.tokens[index])
    is_generic = not owners or (statement.uses("build") and not opens_skill(statement))
    if texts(clause.tokens, index + 1, index + 2) == ["tool"]:  # a tool's name is not its server's
        owners, name = frozenset(), name.replace("MCP server", "MCP tool")
    return assumed(statement, "service", name, owners=owners, doubtful=is_generic)


def service_owners(statement: Statement) -> frozenset[str]:
    """The name before "MCP" or "connector", in the tool's name, or after "connected via"."""
    tokens = statement.tokens
    index = next(i for i, token in enumerate(tokens) if "service" in token.tags)
    if texts(tokens, index - 1, index) == ["via"]:
        is_verb = index == 2 and not is_brand(statement, tokens[0])  # "Archive via MCP"
        return frozenset() if is_verb else proper_names(statement, tokens[:index])
    named = [*_name_before(tokens, index), tokens[index]]
    is_coined = len(named) > 1 and "-" in named[-2].text and "mcp" in tokens[index].text
    return proper_names(statement, named) | ({named[-2].text} if is_coined else set())


def _service_name(statement: Statement, named: list[Token], head: Token) -> str:
    words = wording(statement.sentence, [t for t in named if t.text not in DETERMINERS])
    if not words or "code" in head.tags:
        return quoted(statement, [*named, head])
    return f"the {shorten(words, 50)} {'connector' if head.text == 'connector' else 'MCP server'}"


def _name_before(tokens: list[Token], index: int) -> list[Token]:
    start = index
    while start > max(index - 3, 0):
        if "by-means" in tokens[start - 1].tags or tokens[start - 1].kind not in ("WORD", "VERB"):
            break
        start -= 1
    return tokens[start:index]


def listed_tools(statement: Statement) -> Assumes | None:
    """A heading such as "MCP tools used" or "Slack MCP", and the first entry under it."""
    block = statement.sentence.block
    if not (
        statement.has("service") and statement.has("in-use", "hosted") and block.section.blocks[1:]
    ):
        return None
    owners = proper_names(statement, statement.tokens)
    found = assumed(
        statement, "service", f'"{shorten(block.text, 60)}"', owners=owners, listed=True
    )
    return replace(found, at=Span(block.at.source, block.at.start, block.section.blocks[1].at.end))


def connected_account(clause: Clause, statement: Statement) -> Assumes | None:
    """ "Search the user's Gmail", "figures come from the Xero integration"."""
    if statement.sentence.block.kind == "row" or not (clause.ordered or is_step(statement)):
        return None
    for index, token in enumerate(clause.tokens if clause.has("hosted") else ()):
        phrase = phrase_from(clause.tokens, index)
        if "connected" in token.tags and "hosted" in tags_of(phrase[1:]):
            owners = proper_names(statement, phrase)
            return assumed(statement, "service", quoted(statement, phrase), owners=owners)
        if "hook-up" in token.tags and is_means(clause, index, 4) and branded(statement, "hook-up"):
            named = around(clause.tokens, index)
            owners = proper_names(statement, named)
            return assumed(statement, "service", quoted(statement, named), owners=owners)
    return None


def linked_account(clause: Clause, statement: Statement) -> Assumes | None:
    """ "Xero is connected, so pull the invoices", "you have access to the team's Jira"."""
    is_linked = clause.has("is-linked") and clause.has("hosted") and not clause.says("whether")
    if not (is_linked and is_step(statement)) or clause.conditions or statement.has("audience"):
        return None
    named = [clause.tokens[clause.find("hosted")]]
    owners = proper_names(statement, named)
    return (
        assumed(statement, "service", quoted(statement, named), owners=owners) if owners else None
    )


def hosted_source(clause: Clause, statement: Statement) -> Assumes | None:
    """ "Pull the tickets from Zendesk", "search Slack"."""
    tokens, block = clause.tokens, statement.sentence.block
    if not clause.ordered or clause.conditions or block.condition or block.kind == "row":
        return None
    if connector := CONNECTOR.search(statement.sentence.text):
        owners = frozenset({connector[1].lower()})
        return assumed(statement, "service", f"the `{connector[0]}` connector", owners=owners)
    if "fetching" not in tokens[0].tags:
        return None
    for index, token in enumerate(tokens[1:9], 1):
        is_source = index == 1 or tokens[index - 1].text in ("from", "in")
        if is_source and "hosted" in token.tags and statement.sentence.text[token.start].isupper():
            owners = proper_names(statement, [token])
            return assumed(statement, "service", quoted(statement, [token]), owners=owners)
    return None
