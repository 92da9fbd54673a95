"""The trained reader: it says what each sentence does. docs/tagger.md describes it."""

import math
from functools import cache

import numpy as np

from ..document import Document, Sentence
from ..wordlists import word_lists
from .acts import ACTS, DETAILS, KINDS, QUESTIONS
from .features import SentenceArrays, arrays_of, sentences_of
from .network import Floats, Scores, network

_MARGIN = 1.0
"""The log-odds that a guard may owe to its question."""


def tag(document: Document, *others: Document) -> None:
    """Gives each sentence its acts, and `document` its odds. `others` share the same pass."""
    sentences = sentences_of(document, *others)
    if not sentences:
        return
    page = arrays_of([document, *others], network().ids)
    scores, names = network().score(page), network().acts
    if own := len(sentences_of(document)):
        whole = network().score_whole(scores.setting[:own])
        document.odds = dict(zip(QUESTIONS, whole, strict=True))
    low, high = thresholds()
    _check_guards(page, scores)
    possible, sure = scores.acts > low, scores.acts > high
    for row in np.flatnonzero(possible[:, : len(ACTS)].any(axis=1)):
        odds = scores.acts[row].tolist()
        found = {names[column]: column for column in np.flatnonzero(possible[row]).tolist()}
        for act in found.keys() & KINDS:  # However unsure, it is of some kind.
            column = max(map(names.index, KINDS[act]), key=odds.__getitem__)
            found[names[column]] = column
        sentence = sentences[scores.read[row]]
        sentence.acts = {
            name: 1 / (1 + math.exp(-odds[column]))
            for name, column in found.items()
            if name not in DETAILS or not found.keys().isdisjoint(DETAILS[name])
        }
        sentence.sure = frozenset(name for name in sentence.acts if sure[row, found[name]])


def _check_guards(page: SentenceArrays, scores: Scores) -> None:
    """Lowers the score of a guard that reads as one only because it stands next to a question."""
    waits, goes_on = map(network().acts.index, ("waits", "go-on"))
    asking = set(scores.read[scores.acts[:, waits] > 0].tolist())
    for row in np.flatnonzero(scores.acts[:, goes_on] > thresholds()[0, goes_on]):
        own, *others = page.neighbours[scores.read[row]].tolist()
        if asking.isdisjoint(others):
            continue
        kept = [own, *(index for index in others if index >= 0 and index not in asking)]
        again = network().score(page.only(kept))
        score = again.acts[0, goes_on] if 0 in again.read else -np.inf
        scores.acts[row, goes_on] = min(scores.acts[row, goes_on], score + _MARGIN)


def review_candidates(document: Document) -> set[Sentence]:
    """The sentences that might be a fault or a guard, however slightly."""
    sentences = sentences_of(document)
    if not sentences:
        return set()
    scores = network().score(arrays_of([document], network().ids))
    floors = word_lists("thresholds.toml")["review"]
    columns = [network().acts.index(act) for act in floors]
    chances = np.array(list(floors.values()))
    above = scores.acts[:, columns] > np.log(chances / (1 - chances)).round(3)
    return {sentences[row] for row in scores.read[above.any(axis=1)]}


@cache
def thresholds() -> Floats:
    """The low and high thresholds, as log-odds, for each of the network's outputs."""
    table = word_lists("thresholds.toml")
    chances = np.array([table.get(name, table["others"]) for name in network().acts]).T
    return np.array(np.log(chances / (1 - chances)).round(3), np.float32)
