"""Reads what a skill takes for granted about its sitting: history, an editor, logins, services."""

from collections.abc import Iterator

from ...facts import Fact
from ..clauses import Statement
from ..facts import Assumes
from ..passage import Passage
from . import access, desktop, history
from .preconditions import read_preconditions, tested

_READERS = (
    (history.CUES, history.history),
    (desktop.CUES, desktop.desktop),
    (("own-folder",), desktop.personal_folder),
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
    for statement in access.candidates(passage):
        if (found := access.access(statement)) and not tested(statement):
            yield found


def assumption(statement: Statement) -> Assumes | None:
    return desktop.desktop(statement) or access.access(statement)


def _builds_service(statement: Statement) -> bool:
    order = statement.orders("build")
    if not (order and order.has("service") and order.says("a", "an")):
        return False
    return not order.says("via", "through", "using", "with") or order.find("service") < 5
