"""Joins innocent words to written sentences, which are short and would otherwise be known by that.

Without this, "and save it as `list.txt`" hides a fault, since only harmless steps name files.
"""

from collections.abc import Iterable, Mapping

import numpy as np

from asymmetry.read.tagger.features import TRAITS

from .table import Array, Table

_SHARE, _LONGEST = 0.4, 20
_NOT_INNOCENT = (
    *("if", "when", "unless", "not", "never", "no", "don't", "without", "only", "ask", "wait"),
    *("user", "they", "them", "their", "answer", "skip", "?"),
)


class Splicer:
    def __init__(self, table: Table, actless: Iterable[int], ids: Mapping[str, int]) -> None:
        """`actless` are the rows of written sentences that have no act."""
        self.table, self._links = table, [[ids["and"]], [ids["then"]]]
        self._first = int(table.written.argmax())
        self._real = table.ids[: table.starts[self._first]]
        self._written = [self._words(row) for row in range(self._first, len(table.sizes))]
        telling = [ids[word] for word in _NOT_INNOCENT]
        steps = (self._words(row)[1:-1] for row in actless if table.traits[row, TRAITS["number"]])
        self._steps = [s for s in steps if 3 < len(s) < _LONGEST and not np.isin(s, telling).any()]

    def splice_anew(self) -> None:
        table = self.table
        is_prose = table.traits[self._first :, TRAITS["paragraph"]]
        chosen = is_prose & (np.random.random(len(is_prose)) < _SHARE)
        pairs = zip(self._written, chosen, strict=True)
        sentences = [self._spliced(words) if is_chosen else words for words, is_chosen in pairs]
        table.ids = np.concatenate([self._real, *sentences], dtype=table.ids.dtype)
        table.sizes[self._first :] = [len(words) for words in sentences]
        table.starts = table.sizes.cumsum() - table.sizes

    def _spliced(self, words: Array) -> Array:
        """With a step before it, a step after it, or only the end of one."""
        step = self._steps[np.random.randint(len(self._steps))]
        link, way = self._links[np.random.randint(2)], np.random.randint(3)
        if way == 0:
            return np.concatenate([words[:1], step, link, words[1:]])
        added = [link, step] if way == 1 else [step[len(step) // 2 :]]
        return np.concatenate([words[:-1], *added, words[-1:]])

    def _words(self, row: int) -> Array:
        start = self.table.starts[row]
        return self.table.ids[start : start + self.table.sizes[row]]
