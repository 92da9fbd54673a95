from collections.abc import Iterator

from ..facts import Fact
from .facts import Asks
from .passage import Passage


def read_asks(passage: Passage) -> Iterator[Fact]:
    for statement in passage.having("ask"):
        if (clause := statement.orders("ask")) and clause.has("the-user"):
            yield Asks(
                at=clause.at,
                block=clause.sentence.block,
                condition=clause.condition,
                kind="ask",
                subject=clause.text,
            )
