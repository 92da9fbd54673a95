"""Finds the sentences and lines that stored answers are about, and gives sentences their acts."""

import hashlib
import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from ..load.answers import Stored, choices
from ..load.source import Span
from .document import Document, Sentence
from .markdown.inline import without_markup
from .tagger.acts import DETAILS, KINDS

# What an answer denies by not naming it. The tagger keeps the rest, such as `run` and `call`.
_DECIDED = {
    *(act for choice in choices().values() for act in choice.get("acts", ())),
    *KINDS["drifts"],
    *("mere-guard", "scattered", "empty-pass", "quiet-exit"),
} - {"format", "disclose"}
# An answer keeps the finer act that the tagger saw.
_FINER = {"varies": ("omits", "wording", "place"), "fallback": ("empty-pass", "quiet-exit")}
_LINES_AROUND = 3
_ITEM_MARKER = r"^[\s>*+-]*(?:\d+[.)] +)?(?:\[[ xX]\] )?"


class Quoted(NamedTuple):
    """A sentence or a line, with the context that an answer about it rests on."""

    text: str
    heading: str = ""
    lead_in: str = ""
    before: str = ""
    after: str = ""
    rule: str = ""

    @property
    def id(self) -> str:
        return hashlib.sha256("\n".join(self).encode(errors="replace")).hexdigest()[:10]


def quoted_sentences(document: Document) -> Iterator[tuple[Sentence, Quoted]]:
    for section in document.sections:
        titles = (each.title for each in (section.parent, section) if each and each.title)
        heading = _words(" > ".join(titles))
        sentences = [sentence for block in section.blocks for sentence in block.sentences]
        texts = ["", *(_words(sentence.text) for sentence in sentences), ""]
        for index, sentence in enumerate(sentences):
            before, text, after = texts[index : index + 3]
            parent = sentence.block.parent
            lead_in = _words(parent.sentences[-1].text) if parent and parent.sentences else ""
            if text:
                yield sentence, Quoted(text, heading, lead_in, before, after)


def quoted_line(at: Span, rule: str) -> Quoted:
    def lines(first: int, last: int) -> str:
        found = at.source.lines[max(first, 1) - 1 : last]
        return "\n".join(filter(None, map(_words, found)))

    before = lines(at.line - _LINES_AROUND, at.line - 1)
    after = lines(at.end_line + 1, at.end_line + _LINES_AROUND)
    return Quoted(lines(at.line, at.end_line), before=before, after=after, rule=rule)


def answered_sentences(
    document: Document, answers: Sequence[Stored]
) -> Iterator[tuple[Sentence, Stored]]:
    """The sentences with an answer. One that a person added has no id, and goes by its text."""
    answers = [answer for answer in answers if not answer.rule]
    by_id = {answer.id: answer for answer in answers}
    by_text = {_bare(answer.text): answer for answer in answers if not answer.id}
    for sentence, quoted in quoted_sentences(document) if answers else ():
        if answer := (by_text and by_text.get(_bare(quoted.text))) or by_id.get(quoted.id):
            yield sentence, answer


def apply_answer(sentence: Sentence, answer: str) -> None:
    chosen = [choices()[word] for word in answer.split()]
    given = {act for choice in chosen for act in choice.get("acts", ())}
    given -= {act for choice in chosen for act in choice.get("removes", ())}
    for act in given & _FINER.keys():
        if finer := sentence.sure.intersection(_FINER[act]):
            given = given - {act} | finer
    kept = {
        act: chance
        for act, chance in sentence.acts.items()
        if act not in _DECIDED and (act not in DETAILS or not given.isdisjoint(DETAILS[act]))
    }
    if "fallback" in given or "guess" in given:  # Both mean that it goes unreported.
        kept.pop("disclose", None)
    sentence.acts = kept | dict.fromkeys(sorted(given), 1.0)
    sentence.sure = sentence.sure.intersection(kept) | given
    sentence.answered = True


def _words(text: str) -> str:
    return " ".join(text.split())


def _bare(text: str) -> str:
    """A text's letters and digits, so that it matches with or without markup and step number."""
    plain = without_markup(re.sub(_ITEM_MARKER, "", text)).plain
    return "".join(filter(str.isalnum, plain.casefold()))
