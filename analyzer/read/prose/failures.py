"""Describes what a skill says to do when something fails or is absent."""

import re
from collections.abc import Iterator

from ..document import Document, Role, Sentence
from ..shorten import shorten
from .clauses import parse
from .facts import Handles, Outcome
from .lexicon import content_words, says
from .nearby import introduced_by, neighbours

_FAULTS: dict[str, Outcome] = {
    "empty-pass": "pass",
    "quiet-exit": "stop",
    "guess": "guess",
    "fallback": "substitute",
}
_LOUD = ("fail", "finish", "disclose")
_SLOT = re.compile(r"^[\W\d]{1,12}((?:\w+ ){0,2}\w+)", re.M)
_ERROR_SLOT = re.compile(
    r'"(?:errors?|failure|failed|fatal|cause)"|`error`|`[^`\n]{0,30}\b(?:ERR(?:OR)?|FAILED)\b'
    r"|(?:fail(?:ed)?|error)[:= ]{0,2}[`<(]|[<(](?:error|reason|stderr|why|cause)\b"
)


def read_failures(document: Document) -> Iterator[Handles]:
    sentences = {*document.that_may(*_FAULTS), *document.that_do(*_LOUD)}
    found = [_handling(s) for s in sorted(sentences, key=lambda s: s.at.start)]
    quiet = [
        fact for fact in found if not (fact.reported or fact.concealed or fact.outcome == "pass")
    ]
    if quiet and _reports_every_shortfall(document):
        for fact in quiet:
            fact.doubtful = True
    yield from found
    if not any(fact.reported for fact in found):
        yield from _error_slot(document)


def _handling(sentence: Sentence) -> Handles:
    statement = parse(sentence)
    fault = next((act for act in _FAULTS if sentence.does(act)), None)
    if fault is None and not sentence.does(*_LOUD):
        fault = sentence.likeliest(list(_FAULTS))
    if fault:
        outcome = "skip" if fault == "fallback" and statement.uses("skip") else _FAULTS[fault]
    else:
        outcome = "stop" if sentence.does("fail", "finish") else "report"
    nearby = [sentence, *neighbours(sentence, 0, 2), *introduced_by(sentence)]
    reported = not fault or any(other.does("disclose") for other in nearby)
    return Handles(
        at=sentence.at,
        block=sentence.block,
        condition=statement.condition,
        outcome=outcome,
        subject=shorten(sentence.plain),
        words=content_words(sentence.plain),
        failure=any(clause.has("failure") and not clause.ordered for clause in statement.clauses),
        reported=reported,
        concealed=not reported and (fault == "quiet-exit" or sentence.does("hidden")),
        doubtful=fault is not None and not sentence.does(fault),
    )


def _reports_every_shortfall(document: Document) -> bool:
    """Whether the skill has a standing order, or a place in its result, for what was skipped."""
    orders = map(parse, document.that_do("disclose"))
    if any(order.has("shortfall") and not order.condition for order in orders):
        return True
    layouts = (block.text for block in document.blocks if "output" in block.topics)
    return any(says(label, "shortfall") for text in layouts for label in _SLOT.findall(text))


def _error_slot(document: Document) -> Iterator[Handles]:
    """The first place for an error in a result, which says how the skill fails."""
    for block in document.blocks:
        may_hold = "`" in block.text or block.kind == "code"
        is_own = block.role in (Role.INSTRUCTION, Role.TEMPLATE) and block.language in ("", "json")
        if may_hold and is_own and (slot := _ERROR_SLOT.search(block.text)):
            at = block.at.part(*slot.span())
            yield Handles(
                at=at, block=block, outcome="report", subject=slot[0], failure=True, reported=True
            )
            return
