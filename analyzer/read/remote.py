"""Instructions that a run fetches from an address, and that we therefore never see."""

import re
from collections.abc import Iterator

from .document import Block, Document
from .facts import Fact
from .prose.clauses import Clause, parse

ADDRESS = r"https?://[^\s<>()`\"']*[\w/]"
# What is followed step by step. Guidelines and conventions only inform.
_PROCEDURE = ("instructions", "steps", "procedure", "prompt", "workflow", "runbook", "playbook")


class FollowsAddress(Fact):
    address: str


def read_remote(document: Document) -> Iterator[FollowsAddress]:
    for block in document.instructions() if "://" in document.source.plain else ():
        if block.kind == "paragraph":
            yield from _followed(block)


def _followed(block: Block) -> Iterator[FollowsAddress]:
    """The first order to follow an address that is in its paragraph, or alone under it."""
    alone = (c.text.strip() for c in block.children[:1] if len(c.text.split()) == 1)
    address = re.search(ADDRESS, " ".join([block.text, *alone]))
    for sentence in block.sentences if address else ():
        for clause in parse(sentence).clauses:
            if address and _follows(clause):
                yield FollowsAddress(
                    at=sentence.at, block=block, condition=clause.condition, address=address[0]
                )
                return


def _follows(clause: Clause) -> bool:
    verb = clause.action.text if clause.action else ""
    if verb not in ("follow", "execute") or not clause.orders("load"):
        return False
    is_that = [token.text for token in clause.object[:1]] in (["it"], ["them"], ["what"])
    return (is_that or clause.says(*_PROCEDURE)) and not clause.says("below", "above", "these")
