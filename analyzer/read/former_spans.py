"""The text by which an earlier version may have known a finding on prose.

A fingerprint is a hash of a rule and a span, so it cannot be compared with another loosely. The
spans that were in use can be listed, though, and hashed again: a sentence, a run of sentences, a
lead-in with the start of its list, and for some rules one token.
"""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator

from ..model import Finding
from .document import Document, Sentence
from .excerpts import fingerprint_key, fingerprint_of, span_words

# A token identifies a finding only for these. Elsewhere, a longer sentence is a new finding.
_TOKEN_RULES = (
    "context/delegated",
    "context/detached-head",
    "context/machine-path",
    "context/missing-file",
    "context/relative-script",
    "input/argument",
    "input/unsubstituted",
    "interactive/delegated",
    "interactive/protected-path",
)
_MOST_SENTENCES_AROUND = 3
_MOST_PIECES = 200
_MOST_PIECES_IN_TOKEN = 24
_LONGEST_MARKUP = 12

_BAN = r"(?i)\b(?:never|not|don't)\b.*\b(?:until|without|unless|before)\b|\bonly after\b"
_PIECE = re.compile(r"\w+|\S")
_LETTERS = re.compile(r"[^\W_](?:.*[^\W_])?", re.S)
_WAITS = re.compile(
    r"\b(?:wait|stop|pause|until|proceed|continu|approv|confirm|answer|repl[yi]|respon)", re.I
)
_TOPIC_WORD = re.compile(
    r"\b(?!user|ask|the[imny]|th(?:at|is)|wh(?:at|ich|e[nrt])|with|from|should|would|want|before)"
    r"[a-z]{4,}"
)


class FormerSpans:
    """Lists the texts that a finding may have had. None for code, or less than a sentence."""

    def __init__(self, document: Document) -> None:
        self._source = document.source
        self._sentences: list[Sentence] = []
        self._starts: list[int] = []
        self._ends: list[int] = []
        for sentence in document.sentences:
            # From the first letter to the last: readers differ on the markup at either end.
            if letters := _LETTERS.search(self._source.plain, sentence.at.start, sentence.at.end):
                self._sentences.append(sentence)
                self._starts.append(letters.start())
                self._ends.append(letters.end())

    def same_sentence(self, finding: Finding) -> Iterator[str]:
        for index in self._covered(finding):
            for first in range(index, max(index - _MOST_SENTENCES_AROUND, 0) - 1, -1):
                for last in range(index, len(self._sentences))[: _MOST_SENTENCES_AROUND + 1]:
                    yield from self._texts(first, last)

    def tokens(self, finding: Finding) -> Iterator[str]:
        text = self._source.plain
        for index in self._covered(finding) if finding.rule in _TOKEN_RULES else ():
            at = self._sentences[index].at
            pieces = list(_PIECE.finditer(text, at.start, at.end))[:_MOST_PIECES]
            for number, first in enumerate(pieces):
                for last in pieces[number : number + _MOST_PIECES_IN_TOKEN]:
                    yield text[first.start() : last.end()]

    def same_gate(self, finding: Finding) -> Iterator[str]:
        """The sentences beside a question, in its block, that state the same gate."""
        for index in self._covered(finding) if finding.category == "interactive" else ():
            for other in (index - 1, index + 1):
                if 0 <= other < len(self._sentences) and self._is_one_gate(min(index, other)):
                    yield from self._texts(other, other)

    def _is_one_gate(self, index: int) -> bool:
        """Whether the next sentence waits for the answer to this one, or has the same topic."""
        first, second = self._sentences[index : index + 2]
        if first.block is not second.block:
            return False
        return bool(_WAITS.search(second.text) or _topic(first.text) & _topic(second.text))

    def _covered(self, finding: Finding) -> range:
        """The indexes of the sentences that lie within the finding's span."""
        lines, text = self._source.line_starts, self._source.plain
        if finding.end_line > len(lines):  # The file has changed since it was analysed.
            return range(0)
        start = lines[finding.line - 1] + finding.column - 1
        end = lines[finding.end_line - 1] + finding.end_column - 1
        if text[start - 1 : start] == "`":
            return range(0)
        covered = range(bisect_left(self._starts, start), bisect_right(self._ends, end))
        return covered[: _MOST_SENTENCES_AROUND + 1]

    def _texts(self, first: int, last: int) -> Iterator[str]:
        """These sentences, as they are split now and with all of the markup beside them."""
        text, start, end = self._source.plain, self._starts[first], self._ends[last]
        before = text[max(start - _LONGEST_MARKUP, 0) : start]
        after = text[end : end + _LONGEST_MARKUP]
        starts = {self._sentences[first].at.start}
        starts.update(start - len(m[1]) for m in re.finditer(r"(?<!\S)(?=([^a-z\n]*)\Z)", before))
        ends = {self._sentences[last].at.end}
        ends.update(end + m.start() for m in re.finditer(r"\s|\Z", re.split(r"[^\W_]", after)[0]))
        return (text[start:end] for start in sorted(starts) for end in sorted(ends))


def recorded_as(
    rules: list[str], path: str, texts: Iterable[str], twins: int
) -> Iterator[tuple[str, str]]:
    """The rule and fingerprint that each text would have been recorded with."""
    for words in map(span_words, texts):
        for rule in rules:
            key = fingerprint_key(rule, path, words)
            yield from ((rule, fingerprint_of(key, twin)) for twin in range(1, twins + 1))


def is_a_ban(finding: Finding) -> bool:
    """Whether a finding is an approval worded as a ban: "never push without approval"."""
    return finding.rule == "interactive/approval" and bool(re.search(_BAN, finding.subject))


def _topic(sentence: str) -> set[str]:
    return set(_TOPIC_WORD.findall(sentence.lower()))
