"""Tells which kind of thing a sentence names: a credential, a service, a server, an application."""

from ..clauses import Statement, tags_of
from ..facts import AssumptionKind
from ..tokens import Token
from .things import VARIABLE, is_brand, secret_in

THINGS = (
    "service",
    "secret",
    "signed-in",
    "login",
    "variable-word",
    "hook-up",
    "running",
    "is-open",
)
"""The word lists, one of which a clause must draw on to name any of them."""


def kind_of(statement: Statement, is_entry: bool) -> AssumptionKind | None:
    """In a list of prerequisites, "a Slack workspace" or "Redis on port 6379" says enough."""
    text = statement.sentence.text
    if secret_in(text):
        return "credential"
    if statement.has("service") or branded(statement, "hook-up") is not None:
        return "service"
    if statement.has("signed-in") or branded(statement, "login") is not None:
        return "credential"
    if statement.has("variable-word") and VARIABLE.search(text):
        return "credential"
    if statement.has("is-open") and statement.has("desktop-app") and not statement.has("widget"):
        return "editor"
    if _is_up(statement):
        return "server"
    return _kind_of_entry(statement) if is_entry else None


def branded(statement: Statement, tag: str) -> int | None:
    """The index of a word with a product's name before it: "a Harbour token"."""
    tokens = statement.tokens
    for index, token in enumerate(tokens if statement.has(tag) else ()):
        if tag in token.tags and _follows_name(statement, tokens[max(index - 2, 0) : index]):
            return index
    return None


def _follows_name(statement: Statement, before: list[Token]) -> bool:
    if before and "of-access" in before[-1].tags:  # "a Harbour admin token"
        before = before[:-1]
    return bool(before) and "code" not in before[-1].tags and is_brand(statement, before[-1])


def _is_up(statement: Statement) -> bool:
    """ "The server is running", but not "for running the server"."""
    for index, token in enumerate(statement.tokens if statement.has("running") else ()):
        if "running" not in token.tags:
            continue
        before, after = statement.tokens[max(index - 8, 0) : index], statement.tokens[index + 1 :]
        if before and before[-1].text in ("a", "an"):
            return not tags_of(after[:4]).isdisjoint(("server", "server-product"))
        if before and (before[-1].kind == "TIME" or before[-1].text in ("for", "by", "get")):
            continue
        if not tags_of(before).isdisjoint(("server", "server-product", "desktop-app")):
            return True
        if "local" in tags_of(after[:4]) or (index == 0 and "server" in tags_of(after[:3])):
            return True
    return False


def _kind_of_entry(statement: Statement) -> AssumptionKind | None:
    block, opening = statement.sentence.block, tags_of(statement.tokens[:8])
    if "prerequisites" not in block.topics:
        return None
    is_local = statement.has("local") or "localhost" in block.text
    if is_local and "server-product" in tags_of(statement.tokens[:4]):
        return "server"
    if branded(statement, "granted"):
        return "credential"
    if not (block.marker or block.kind == "row"):
        return None
    if _has_set_key(statement) or ("granted" in opening and not statement.has("in-reach")):
        return "credential"
    is_bare = len(statement.tokens) > 1 and statement.tokens[1].text not in ("cli", "sdk")
    is_hosted = "hosted" in tags_of(statement.tokens[:2]) and not statement.has("code")
    return "service" if is_hosted and is_bare and is_brand(statement, statement.tokens[0]) else None


def _has_set_key(statement: Statement) -> bool:
    """ "The CLI, configured with a signing key"."""
    return any(clause.has("login") and clause.says("configured") for clause in statement.clauses)
