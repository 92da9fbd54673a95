"""Reads the hosted services that a step draws on without naming an MCP server."""

import re

from ..clauses import Clause, Statement, tags_of
from ..facts import Assumes
from ..phrases import phrase_from
from .things import assumed, proper_names, quoted

# Plugins write `~~chat` for whichever service of that kind is connected.
CONNECTOR = re.compile(r"(?<!\S)~~([A-Za-z]+)\b(?![^~]{0,200}\S~~)")
_OPENING = 6


def connected_account(clause: Clause, statement: Statement) -> Assumes | None:
    """ "Through the connected Salesforce account", "search the user's Gmail"."""
    for index, token in enumerate(clause.tokens if clause.has("connected") else ()):
        phrase = phrase_from(clause.tokens, index)
        is_used = clause.ordered or opens_skill(statement)
        if is_used and "connected" in token.tags and "hosted" in tags_of(phrase[1:]):
            owners = proper_names(statement, phrase)
            return assumed(statement, "service", quoted(statement, phrase), owners=owners)
    return None


def hosted_source(clause: Clause, statement: Statement) -> Assumes | None:
    """ "Pull the tickets from Zendesk", "search Slack"."""
    tokens = clause.tokens
    if not clause.ordered or clause.conditions or statement.sentence.block.condition:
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


def opens_skill(statement: Statement) -> bool:
    return statement.sentence.block.index < _OPENING
