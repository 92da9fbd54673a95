"""Reads the sentences that count on a server of this machine being up."""

import re

from ..clauses import Clause, Statement
from ..facts import Assumes
from ..passage import shorten
from ..phrases import is_command
from .things import assumed, is_step, opens_skill

CUES = ("running server|server-product local|left-running", "local server-product")
ADDRESS = re.compile(r"\b(?:localhost|127\.0\.0\.1):\d{2,5}\b|-h (?:localhost|127\.0\.0\.1)\b")
_NOT_CALLED = ("as-sample", "the-product", "audience", "starting", "address-setting")


def server_left_running(clause: Clause, statement: Statement) -> Assumes | None:
    """ "The app is already up", "the server that is running on port 3000"."""
    if not (clause.has("running") and statement.has("server", "server-product")):
        return None
    if statement.clauses[0].says("start", "launch", "keep", "leave"):
        return None
    is_stated = clause.says("is", "are", "that's", "be") and not clause.says("will", "can", "now")
    is_here = statement.has("local") and is_stated and opens_skill(statement)
    if statement.sentence.block.kind == "row" or not (clause.has("left-running") or is_here):
        return None
    name = f'"{shorten(statement.sentence.text, 60)}"'
    return assumed(statement, "server", name, doubtful=not (is_stated or opens_skill(statement)))


def local_server(clause: Clause, statement: Statement) -> Assumes | None:
    """ "Send each card to localhost:8765", "vectors come from the local Ollama"."""
    address = ADDRESS.search(clause.text)
    if not (address or _names_local_product(clause)):
        return None
    block = statement.sentence.block
    if block.kind == "row" or block.condition or statement.has(*_NOT_CALLED):
        return None
    if "e.g." in statement.sentence.text or statement.orders("check"):
        return None
    is_used = bool(address) or is_command(clause) or clause.has("by-means")
    is_sure = is_step(statement) and is_used
    name = f"`{address[0]}`" if address else f'"{shorten(clause.text, 60)}"'
    return assumed(statement, "server", name, doubtful=not is_sure)


def _names_local_product(clause: Clause) -> bool:
    return any(
        first.text == "local" and "server-product" in second.tags
        for first, second in zip(clause.tokens, clause.tokens[1:], strict=False)
    )
