"""Reads jumps, loops and exits."""

import re
from collections.abc import Iterator

from ..document import Sentence
from ..facts import Fact
from .clauses import Clause
from .facts import Exits, Jumps, Repeats
from .lexicon import says
from .passage import Passage, introduced_by, neighbours, shorten

_NAMES_A_STEP = re.compile(r"(?:tep|hase|tage)s? +\d")


def read_control(passage: Passage) -> Iterator[Fact]:
    for block in passage.instructions():
        for sentence in block.sentences if block.kind != "heading" else ():
            if _NAMES_A_STEP.search(sentence.plain):
                yield from filter(None, map(_jump, passage.statement(sentence).clauses))
    for sentence in passage.that_do("fail", "finish", "quiet-exit"):
        if not sentence.does("waits", "halt"):
            condition, failure = passage.condition(sentence), sentence.does("fail")
            yield Exits(at=sentence.at, block=sentence.block, condition=condition, failure=failure)
    for sentence in passage.that_do("retry"):
        yield Repeats(
            at=sentence.at,
            block=sentence.block,
            condition=passage.statement(sentence).condition,
            subject=shorten(sentence.plain),
            unbounded=not _is_bounded_nearby(sentence),
        )


def _jump(clause: Clause) -> Jumps | None:
    if not clause.orders("jump"):
        return None
    words = [token.text for token in clause.object[:6]]
    for index, word in enumerate(words[:-1]):
        if word in ("step", "steps", "phase", "stage") and words[index + 1][:1].isdigit():
            if {"to", "from", "at"}.isdisjoint(words[:index]) and not clause.does("retry"):
                return None
            return Jumps(
                at=clause.at,
                block=clause.sentence.block,
                condition=clause.condition,
                target=words[index + 1].partition("-")[0],
                word="step" if word.startswith("step") else "phase",
            )
    return None


def _is_bounded_nearby(sentence: Sentence) -> bool:
    nearby = [*neighbours(sentence, 2, 2), *introduced_by(sentence)]
    return any(other.does("fail") or says(other.plain, "bound") for other in nearby)
