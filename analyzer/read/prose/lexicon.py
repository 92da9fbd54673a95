"""The word lists of `grammars/words.toml`, arranged for look-up."""

import re
from functools import cache, lru_cache

from ..wordlists import NO_TAGS, WORD, entries, phrases, word_lists

_IRREGULAR = {
    "get": "got", "give": "gave given", "tell": "told", "show": "shown", "say": "said",
    "write": "wrote written", "choose": "chose chosen", "take": "took taken", "send": "sent",
    "run": "ran", "find": "found", "make": "made", "leave": "left",
}  # fmt: skip
_DOUBLES = {"get", "run", "stop", "skip", "omit", "put", "set", "drop", "let", "commit", "infer"}
_WORD_BOUNDARY = re.compile(r"[-_]|(?<=[a-z])(?=[A-Z])")


class Lexicon:
    def __init__(self) -> None:
        self.classes = phrases("classes")
        self.words = phrases("words")
        self.verbs = phrases("verbs")
        self.forms: dict[str, tuple[str, str]] = {}
        """For each form of a verb, its base and which form it is."""
        for verb in (*self.verbs.single, *self.verbs.longer):
            self.forms.update(_inflections(verb))
        reading = word_lists("words.toml")["reading"]
        self.filler = frozenset(entries(reading["filler"]))
        self.before_nouns = frozenset(entries(reading["before-nouns"]))


@cache
def lexicon() -> Lexicon:
    return Lexicon()


def _inflections(verb: str) -> dict[str, tuple[str, str]]:
    stem = verb + verb[-1] if verb in _DOUBLES else verb.removesuffix("e")
    if verb.endswith("y") and verb[-2] not in "aeiou":
        third, past = verb[:-1] + "ies", verb[:-1] + "ied"
    else:
        third = verb + ("es" if verb.endswith(("s", "sh", "ch", "x", "o")) else "s")
        past = stem + "ed"
    forms = {third: "s", past: "ed", stem + "ing": "ing", verb: ""}
    forms.update(dict.fromkeys(_IRREGULAR.get(verb, "").split(), "ed"))
    return {word: (verb, form) for word, form in forms.items()}


def says(text: str, *lists: str) -> bool:
    """Whether a text, or a name such as `video_url`, has an entry of one of the word lists."""
    words = WORD.findall(_WORD_BOUNDARY.sub(" ", text).lower())
    return not lexicon().words.tags(words).isdisjoint(lists)


def is_ask_tool(name: str) -> bool:
    return "ask-tool" in lexicon().words.single.get(name, NO_TAGS)


@lru_cache(maxsize=64)
def content_words(text: str) -> frozenset[str]:
    """The words that say what a text is about, in the singular, with names taken apart."""
    words = set(WORD.findall(text.lower().replace("-", " ").replace("'s", ""))) - lexicon().filler
    return frozenset([word.removesuffix("s") if len(word) > 3 else word for word in words])
