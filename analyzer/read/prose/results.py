"""Describes a skill's result: what fixes its shape, what lets that drift, and who reads it."""

import re
from collections.abc import Iterator

from ..document import Document, Sentence
from ..facts import Fact
from ..shorten import shorten
from ..tagger.acts import KINDS
from .clauses import Statement, parse
from .facts import Consumer, DriftKind, Drifts, ShapeForm, Shapes
from .lexicon import says
from .nearby import condition_of
from .templates import read_templates

_RUNNER = r"\bCI\b|(?i:schedul|\bcron|nightly|github action|every (?:day|night|week|hour))"
_STARTS = r"(?i)\b(?:runs?|running|job|invoke[sd]|start(?:s|ed)|trigger(?:s|ed)|call(?:s|ed))\b"
_DRIFTS: dict[str, DriftKind] = {
    "varies": "taste",
    "omits": "omits",
    "wording": "wording",
    "place": "place",
    "branches": "branches",
}


def read_results(document: Document) -> Iterator[Fact]:
    yield from _shapes(document)
    # "If it fits, print it. Otherwise save it." is one choice.
    drifting = sorted(document.that_may("drifts"), key=lambda s: not s.does("drifts"))
    for sentence in {s.block: s for s in reversed(drifting)}.values():
        yield _drift(sentence, _DRIFTS[sentence.likeliest(KINDS["drifts"])], "drifts")
    for sentence in document.that_may("scattered"):
        yield _drift(sentence, "scattered", "scattered")
    for sentence in document.that_do("narrative"):
        yield _drift(sentence, "prose", "narrative", condition_of(sentence))
    yield from read_consumers(document)


def read_consumers(document: Document) -> Iterator[Consumer]:
    for sentence in document.that_do("consumed", "scheduled"):
        yield Consumer(
            at=sentence.at,
            block=sentence.block,
            subject=shorten(sentence.plain),
            reads=sentence.does("consumed"),
            names_a_runner=all(re.search(cue, sentence.at.text) for cue in (_RUNNER, _STARTS)),
        )


def _drift(sentence: Sentence, kind: DriftKind, act: str, condition: str | None = None) -> Drifts:
    return Drifts(
        at=sentence.at,
        block=sentence.block,
        condition=condition,
        kind=kind,
        subject=shorten(sentence.plain),
        doubtful=not sentence.does(act),
    )


def _shapes(document: Document) -> list[Shapes]:
    stated = (s for s in document.that_do("format") if s.block.kind != "code")
    shapes = list(read_templates(document))
    shown = {shape.block.section for shape in shapes}
    shapes += (
        _shape(parse(sentence))
        for sentence in stated
        if sentence.block.kind != "heading" or sentence.block.section not in shown
    )
    # Where the skill as a whole reads as if it had a format, a doubtful sentence states it.
    if not shapes and document.odds.get("has_output_contract", 0) > 0:
        return [_shape(parse(sentence)) for sentence in document.that_may("format")[:1]]
    return shapes


def _shape(statement: Statement) -> Shapes:
    sentence = statement.sentence
    strict = sentence.does("json-only")
    form: ShapeForm = "sections"
    if strict or '{"' in sentence.plain or "JSON" in sentence.plain:
        form = "json"
    elif any("code" in t.tags and " " in t.text for t in statement.tokens):
        form = "line"
    return Shapes(
        at=sentence.at,
        block=sentence.block,
        condition=statement.condition if form == "json" else None,
        form=form,
        subject=shorten(sentence.plain),
        strict=strict,
        of_reply=says(" ".join(sentence.plain.split()[:3]), "reply"),
    )
