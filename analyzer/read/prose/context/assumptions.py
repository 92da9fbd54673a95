"""Reads what a skill takes for granted about its sitting: history, an editor, logins, services."""

from collections.abc import Iterator

from ...facts import Fact
from ..clauses import Statement
from ..facts import Assumes
from ..passage import Passage
from ..phrases import MOST_CLAUSES
from . import connectors, desktop, history, logins, needs, servers
from .preconditions import read_preconditions, tested
from .things import is_optional

_READERS = (
    (history.CUES, history.history),
    (desktop.CUES, desktop.desktop),
    (("own-folder",), desktop.personal_folder),
)
_USES = (
    connectors.mcp_server,
    connectors.connected_account,
    connectors.linked_account,
    connectors.hosted_source,
    logins.named_key,
    logins.ready_login,
    servers.server_left_running,
    servers.local_server,
)


def read_assumptions(passage: Passage) -> list[Fact]:
    found = list(_assumptions(passage))
    # A skill that builds MCP servers speaks of them throughout, and is connected to none.
    services = [fact for fact in found if fact.kind == "service"]
    if services and any(map(_builds_service, passage.having("service !build"))):
        for fact in services:
            fact.doubtful = True
    return [*found, *read_preconditions(passage, thorough=bool(found))]


def _assumptions(passage: Passage) -> Iterator[Assumes]:
    for cues, read in _READERS:
        for statement in passage.having(*cues):
            if statement.sentence.block.kind != "heading" and (found := read(statement)):
                yield from () if tested(statement) else [found]
    for statement in _about_access(passage):
        if (found := _access(statement)) and not tested(statement):
            yield found


def _about_access(passage: Passage) -> list[Statement]:
    text = passage.document.source.plain
    found = needs.entries(passage)
    found += passage.having(*needs.CUES, *connectors.CUES, *logins.CUES, *servers.CUES)
    if "~~" in text:
        found += passage.having("fetching|!check", pattern=connectors.CONNECTOR)
    if "localhost" in text or "127.0.0.1" in text:
        found += passage.having("local|code|colon", pattern=servers.ADDRESS)
    return list({statement.sentence: statement for statement in found}.values())


def _access(statement: Statement) -> Assumes | None:
    """A login, key, service or server that is said to be needed, or else is used."""
    if statement.sentence.block.kind == "heading":
        return connectors.listed_tools(statement)
    if is_optional(statement):
        return None
    return needs.need(statement) or next(filter(None, _uses(statement)), None)


def _uses(statement: Statement) -> Iterator[Assumes | None]:
    for clause in statement.clauses[:MOST_CLAUSES]:
        if clause.negated or clause.marker or clause.says("no") or clause.when("lack", "failure"):
            continue
        yield from (read(clause, statement) for read in _USES)


def assumption(statement: Statement) -> Assumes | None:
    return desktop.desktop(statement) or _access(statement)


def _builds_service(statement: Statement) -> bool:
    order = statement.orders("build")
    if not (order and order.has("service") and order.says("a", "an")):
        return False
    return not order.says("via", "through", "using", "with") or order.find("service") < 5
