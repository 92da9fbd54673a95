"""Reads loops and exits."""

import re
from collections.abc import Iterator
from dataclasses import replace

from ..document import Document, Role, Sentence
from ..facts import Fact
from ..shorten import shorten
from .clauses import parse
from .facts import Bounds, Exits, Jumps, Repeats
from .jumps import closes_its_step, has_other_ways_in, read_jumps
from .lexicon import says
from .nearby import condition_of, introduced_by, neighbours

_NAMES_DATA = re.compile(r"JSON|json|[{\[]")
_COUNTS_FAILURES = re.compile(r"\b(?:\d+|two|three|four|five|second|third) (?:\w+ )?failures?\b")
_STOP = re.compile(
    r"\W*(?:then |now )?(?:(?:stop|halt)|(?:stop|halt|end|finish|exit) (here))\W*", re.I
)
_ENDS_THE_RUN = re.compile(
    r"\b(?:stop|halt|end|finish|exit) the (?:run|skill)(?: here| now)?\W*$", re.I
)


def read_loops_and_exits(document: Document) -> Iterator[Fact]:
    jumps = read_jumps(document)
    stops = document.that_mention("stop", "halt", " here", "the run", "the skill")
    final = dict.fromkeys(s for s in stops if _is_final(s, document) and not s.unattended)
    if (final or jumps) and has_other_ways_in(document, jumps):
        final = {}
        jumps = [replace(j, certain=False) if isinstance(j, Jumps) else j for j in jumps]
    yield from jumps
    if jumps or document.that_do("retry"):
        sentences = (s for b in document.blocks if b.kind != "heading" for s in b.sentences)
        yield from (Bounds(at=s.at, block=s.block) for s in sentences if _is_bound(s))
    ending = document.that_do("fail", "finish", "quiet-exit")
    ending += (s for s in document.that_may("finish") if parse(s).orders("stop"))
    for sentence in dict.fromkeys([*ending, *final]):
        if sentence in final or not (sentence.does("waits", "halt") or sentence.unattended):
            yield _exit(sentence, certain=sentence in final)
    for sentence in document.that_do("retry"):
        yield Repeats(
            at=sentence.at,
            block=sentence.block,
            condition=parse(sentence).condition,
            subject=shorten(sentence.plain),
            unbounded=not _is_bounded_nearby(sentence),
        )


def _exit(sentence: Sentence, certain: bool) -> Exits:
    block = sentence.block
    shown = " ".join(part.text for part in (block, *block.children))
    in_words = says(block.plain, "reply") and not _NAMES_DATA.search(shown)
    is_normal = (sentence.does("finish") or in_words) and not says(sentence.plain, "failure")
    return Exits(
        at=sentence.at,
        block=block,
        condition=condition_of(sentence),
        failure=sentence.does("fail") and not is_normal,
        certain=certain,
        reply=shorten(sentence.plain) if in_words else "",
    )


def _is_final(sentence: Sentence, document: Document) -> bool:
    """Whether it ends every run: "Stop here", but not "stop the server" or "stop, and wait"."""
    block = sentence.block
    stop = _STOP.fullmatch(sentence.plain) if len(block.sentences) == 1 else None
    ending = _ENDS_THE_RUN.search(sentence.plain)
    if not (stop or ending) or block.conditional or block.role is not Role.INSTRUCTION:
        return False
    if not closes_its_step(sentence, ending.start() if ending else 0):
        return False
    later = document.blocks[block.index + 1 : block.index + 3]
    waits = [s for other in later for s in other.sentences if s.may("waits")]
    if stop and waits:
        asks_only = (s.does("ask") and not parse(s).uses("wait") for s in waits)
        return bool(stop[1]) and all(asks_only) and block.number != "1"
    return True


def _is_bound(sentence: Sentence) -> bool:
    text = sentence.plain.replace("times out", "")
    return says(text, "bound") or bool(_COUNTS_FAILURES.search(text))


def _is_bounded_nearby(sentence: Sentence) -> bool:
    nearby = [*neighbours(sentence, 2, 2), *introduced_by(sentence)]
    return any(other.does("fail") or says(other.plain, "bound") for other in nearby)
