"""Loads the word lists in `grammars/`, and finds their phrases in a run of words."""

import re
import tomllib
from collections.abc import Iterable, Sequence
from functools import cache
from importlib.resources import files
from typing import Any

NO_TAGS: frozenset[str] = frozenset()
WORD = re.compile(r"[a-z0-9]+(?:['-][a-z0-9]+)*")


def grammar_file(name: str) -> str:
    return files("asymmetry.grammars").joinpath(name).read_text(encoding="utf-8")


@cache
def word_lists(name: str) -> dict[str, Any]:
    return tomllib.loads(grammar_file(name))


def entries(listing: str) -> list[str]:
    """The entries of a word list, which is one string with commas or line breaks between them."""
    return [entry for part in listing.replace("\n", ",").split(",") if (entry := part.strip())]


@cache
def word_sets(name: str, table: str) -> dict[str, frozenset[str]]:
    """The lists of one table of a file, by their names."""
    return {key: frozenset(entries(listing)) for key, listing in word_lists(name)[table].items()}


class Phrases:
    """Phrases by their first word, each with a tag."""

    def __init__(self, tagged: Iterable[tuple[str, str]] = ()) -> None:
        self.single: dict[str, frozenset[str]] = {}
        self.longer: dict[str, dict[str, list[tuple[list[str], str]]]] = {}
        for phrase, tag in tagged:
            self.add(phrase.split(), tag)

    def add(self, words: list[str], tag: str) -> None:
        first = words[0]
        if len(words) == 1:
            self.single[first] = self.single.get(first, NO_TAGS) | {tag}
        else:
            self.longer.setdefault(first, {}).setdefault(words[1], []).append((words, tag))

    def starting_at(self, words: Sequence[str], index: int) -> list[tuple[list[str], str]]:
        """The phrases of several words that start at `index`."""
        seconds = self.longer.get(words[index])
        if not seconds or index + 1 == len(words):
            return []
        found = seconds.get(words[index + 1], ())
        return [pair for pair in found if words[index : index + len(pair[0])] == pair[0]]

    def tags(self, words: Sequence[str]) -> frozenset[str]:
        found: set[str] = set()
        for index, word in enumerate(words):
            if word in self.single:
                found |= self.single[word]
            if word in self.longer:
                found.update(tag for _, tag in self.starting_at(words, index))
        return frozenset(found) or NO_TAGS


@cache
def phrases(table: str) -> Phrases:
    """The lists of one table, such as `[verbs]`."""
    lists = word_lists("titles.toml" if table == "topics" else "words.toml")[table]
    return Phrases((phrase, tag) for tag, listing in lists.items() for phrase in entries(listing))
