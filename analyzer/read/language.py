"""Measures how much of a document's prose is in a language that the word lists do not cover."""

import re

from .document import Document
from .wordlists import word_sets

_NOT_PROSE = re.compile(r"`[^`]*`|\]\([^)\s]{0,600}+\)|https?://\S+")
_LATIN_WORD = re.compile(r"[a-zà-ɏḀ-ỿ]+")
_OTHER_LETTER = re.compile(r"[^\W\d_a-zà-ɏḀ-ỿ]")
_WIDE_FROM = "\u2e80"
_SENTENCE_WORDS = 8


def is_readable(document: Document) -> bool:
    """Whether its prose is mostly English, or a reviewer has answered for every sentence."""
    answered = (sentence.answered for sentence in document.sentences if sentence.text.strip())
    return unreadable_share(document) <= 0.5 or all(answered)


def unreadable_share(document: Document) -> float:
    """The share of words that are not English, from 0 to 1, judged by script and small words."""
    function_words = word_sets("titles.toml", "language")
    english, foreign = function_words["english"], function_words["foreign"]
    prose = [b.text for b in document.blocks if b.kind in ("paragraph", "heading", "row")]
    sample = " ".join(prose[:: len(prose) // 40 + 1]).lower()
    words = sample.split()
    latin = not _OTHER_LETTER.search("".join([word for word in words if not word.isascii()]))
    if latin and sum(map(english.__contains__, words)) > max(
        len(words) / 16, 4 * sum(map(foreign.__contains__, words))
    ):
        return 0.0
    read = unread = bare = 0.0
    for text in prose:
        text = _NOT_PROSE.sub(" ", text).lower()
        words = _LATIN_WORD.findall(text)
        other = sum(0.6 if c >= _WIDE_FROM else 0.2 for c in _OTHER_LETTER.findall(text))
        known = sum(word in english for word in words)
        alien = sum(word in foreign or not word.isascii() for word in words)
        if other > known * 2 or alien > known:
            unread += other + len(words)
        elif known:
            read += len(words)
        elif len(words) >= _SENTENCE_WORDS:
            bare += len(words)
    # Long sentences with no English function word are foreign, unless English surrounds them.
    unread += bare if bare > read * 2 and bare + unread > 3 * _SENTENCE_WORDS else 0
    return unread / (read + unread) if unread else 0.0
