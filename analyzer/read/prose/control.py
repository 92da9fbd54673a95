"""Reads jumps, loops and exits."""

import re
from collections.abc import Iterator

from ..document import Role, Sentence
from ..facts import Fact
from .clauses import Clause
from .facts import Bounds, Exits, Jumps, Repeats
from .lexicon import says
from .passage import Passage, introduced_by, neighbours, shorten

_NAMES_A_STEP = re.compile(r"(?:tep|hase|tage)s? +\d")
_LABEL = re.compile(r"^\W*\w+ +\d+\s*[:.—–]")
_NAMES_DATA = re.compile(r"JSON|json|[{\[]")
_COUNTS_FAILURES = re.compile(r"\b(?:\d+|two|three|four|five|second|third) (?:\w+ )?failures?\b")
_BARE_STOP = re.compile(
    r"\W*(?:then |now )?(?:stop|end|finish|exit|halt)(?: the (?:run|job|skill))?(?: here| now)?\W*",
    re.I,
)


def read_control(passage: Passage) -> Iterator[Fact]:
    sentences = [s for b in passage.document.blocks if b.kind != "heading" for s in b.sentences]
    naming = [s for s in sentences if _NAMES_A_STEP.search(s.plain)]
    jumps = [
        jump
        for sentence in naming
        if sentence.block.role is Role.INSTRUCTION
        for jump in filter(None, map(_jump, passage.statement(sentence).clauses))
    ]
    # A step that is named in other words may be entered by them.
    named = sum(len(_NAMES_A_STEP.findall(_LABEL.sub("", s.plain))) for s in naming)
    for jump in jumps:
        jump.certain &= len(jumps) >= named
    yield from jumps
    if jumps or passage.that_do("retry"):
        yield from (Bounds(at=s.at, block=s.block) for s in sentences if _is_bound(s))
    ending = passage.that_do("fail", "finish", "quiet-exit")
    bare = (s for s in sentences if _is_bare_stop(s))
    for sentence in dict.fromkeys([*ending, *bare]):
        if not (sentence.does("waits", "halt") or sentence.unattended):
            yield _exit(passage, sentence)
    for sentence in passage.that_do("retry"):
        yield Repeats(
            at=sentence.at,
            block=sentence.block,
            condition=passage.statement(sentence).condition,
            subject=shorten(sentence.plain),
            unbounded=not _is_bounded_nearby(sentence),
        )


def _exit(passage: Passage, sentence: Sentence) -> Exits:
    block = sentence.block
    shown = " ".join(part.text for part in (block, *block.children))
    in_words = says(block.plain, "reply") and not _NAMES_DATA.search(shown)
    is_normal = (sentence.does("finish") or in_words) and not says(sentence.plain, "failure")
    return Exits(
        at=sentence.at,
        block=block,
        condition=passage.condition(sentence),
        failure=sentence.does("fail") and not is_normal,
        certain=_is_bare_stop(sentence),
        reply=shorten(sentence.plain) if in_words else "",
    )


def _is_bare_stop(sentence: Sentence) -> bool:
    """ "Stop here", but not "stop the server", or "stop until it is green"."""
    if len(sentence.block.sentences) > 1 or not _BARE_STOP.fullmatch(sentence.plain):
        return False
    return sentence.block.role is Role.INSTRUCTION and sentence.block.kind == "paragraph"


def _is_whole_step(clause: Clause) -> bool:
    block = clause.sentence.block
    before = clause.sentence.plain[: clause.action.start if clause.action else None]
    after = clause.sentence.plain[clause.tokens[-1].end :]
    is_alone = len(block.sentences) == 1 and block.kind == "paragraph" and not block.children
    return is_alone and (before + after).strip(" .!").lower() in ("", "then", "now", "always")


def _is_bound(sentence: Sentence) -> bool:
    text = sentence.plain.replace("times out", "")
    return says(text, "bound") or bool(_COUNTS_FAILURES.search(text))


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
                subject=shorten(clause.sentence.plain),
                target=words[index + 1].partition("-")[0],
                word="step" if word.startswith("step") else "phase",
                certain=len(clause.object) == index + 2 and _is_whole_step(clause),
                after_failure=clause.when("failure") or clause.sentence.does("retry"),
            )
    return None


def _is_bounded_nearby(sentence: Sentence) -> bool:
    nearby = [*neighbours(sentence, 2, 2), *introduced_by(sentence)]
    return any(other.does("fail") or says(other.plain, "bound") for other in nearby)
