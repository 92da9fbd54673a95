"""Skims sentences for cue words, so that most are never tokenized or parsed.

A cue names lists of `grammars/words`. In `"!skip|!proceed failure"` the space means "and",
the bar means "or", and `!` wants a verb where an order could begin. Skimming may find a cue that
a full reading does not, but should miss none. Each list is one bit of an integer.
"""

import re
from collections import defaultdict
from functools import cache, reduce
from itertools import pairwise
from operator import or_

from .lexicon import lexicon
from .tokens import UNATTENDED_FLAGS

# Skimming works on ASCII bytes, which are translated far faster than text. A dash or an arrow is
# encoded as "?", and so becomes a comma like the other marks.
_PLAIN = bytes.maketrans(b';:()|?.+>*"`[]/!#<=${}', b",,,,,,,,,             ")
_NAMES = re.compile(
    rf"(?P<flag>--(?:{UNATTENDED_FLAGS})\b|`-y|mode[:=]|[:=] ?(?:true|false|1)\b|\$ci)"
    r"|(?P<any_flag>--[a-z])|(?P<service>mcp__)"
    r"|(?P<editor>\$\{sel)|(?P<secret>_(?:token|key|secret|pa[st]))"
)
_OPENERS = ("AND", "OR", "NOT", "MODAL", "ADVERB")
_CLAUSE_OPENERS = ("case-opener",)  # the word lists that, like verbs, may take a `!`
_Phrases = dict[bytes, dict[bytes, int]]
"""By the word that comes next: each phrase, with its bits. A phrase of two words is `b""`."""
_Entry = tuple[int, int, bool, _Phrases]
"""A word's bits; its bits where an order could begin; if one could follow it; its phrases."""


class _Table:
    def __init__(self) -> None:
        self.bits: dict[str, int] = defaultdict(lambda: 1 << len(self.bits))
        plain: dict[str, int] = defaultdict(int)
        ordering: dict[str, int] = defaultdict(int)
        pairs: dict[str, _Phrases] = defaultdict(lambda: defaultdict(lambda: defaultdict(int)))
        known = lexicon()
        for words, tag in (*known.words.items(), *known.classes.items()):
            if len(words) == 1:
                plain[words[0]] |= self.bits[tag]
                ordering[words[0]] |= self.bits[f"!{tag}"] if tag in _CLAUSE_OPENERS else 0
            else:  # a phrase is looked for by its most telling two words
                first, second = min(pairwise(words), key=lambda pair: len(known.filler & {*pair}))
                whole = " ".join(words).encode() if words[2:] else b""
                pairs[first][second.encode()][whole] |= self.bits[tag]
        for word, (base, form) in known.forms.items():
            for tag in known.verbs.single.get(base, ()):
                plain[word] |= self.bits[tag]
                ordering[word] |= self.bits[f"!{tag}"] if form in ("", "s") else 0
            for second, phrasal in known.verbs.longer.get(base, {}).items():
                for _, tag in phrasal:
                    pairs[word][second.encode()][b""] |= self.bits[tag] | self.bits[f"!{tag}"]
        openers = {words[-1] for words, tag in known.classes.items() if tag in _OPENERS}
        openers |= {",", "-", "--", "you", "otherwise", "else"}
        self.entries: dict[bytes, _Entry] = {
            word.encode(): (plain[word], plain[word] | ordering[word], word in openers, pairs[word])
            for word in {*plain, *pairs, *openers}
        }
        self.names = {name: self.bits[name] for name in _NAMES.groupindex}
        self.condition = self.bits["IF"]
        self.code, self.colon = self.bits["code"], self.bits["colon"]

    def mask(self, alternatives: str) -> int:
        names = set(alternatives.split("|"))
        if not names <= self.bits.keys():
            raise KeyError(f"no word list for the cue {alternatives}")
        return sum(self.bits[name] for name in names)


@cache
def _table() -> _Table:
    return _Table()


def skim(text: str) -> int:
    table = _table()
    entries, lowered = table.entries, text.lower()
    bits, opens, phrases, joined = 0, True, None, b""
    words = lowered.encode("ascii", "replace").translate(_PLAIN).replace(b",", b" , ").split()
    for word in words:
        if phrases and word in phrases:
            for whole, found in phrases[word].items():
                if not whole or whole in (joined := joined or b" ".join(words)):
                    bits |= found
        if entry := entries.get(word):
            plain, ordering, opens_next, phrases = entry
            bits |= ordering if opens else plain
            opens = opens_next
        else:
            opens, phrases = not word.isalpha(), None
    if "?" in text or lowered.startswith(("should ", "where ", "absent ")):
        bits |= table.condition
    if "`" in text or '"' in text:
        bits |= table.code
    if ":" in text or "→" in text or "|" in text or "—" in text or "," in text[:60]:
        bits |= table.colon
    if "`" in text or "_" in text or "--" in text or "=" in text or "$" in text or "mode:" in text:
        for name in _NAMES.finditer(lowered):
            bits |= table.names[name.lastgroup or ""]
    return bits


@cache
def masks(cue: str) -> tuple[int, ...]:
    """A sentence has the cue if its bits overlap each of these."""
    return tuple(map(_table().mask, cue.split()))


class Skimmed:
    """The cues of many sentences."""

    def __init__(self, texts: list[str]) -> None:
        self._bits = list(map(skim, texts))
        self._anywhere = reduce(or_, self._bits, 0)
        self._by_mask: dict[int, list[int]] = {}

    def having(self, *cues: str) -> list[int]:
        """The indexes of the sentences that have any of the cues."""
        found: set[int] = set()
        for cue in cues:
            found.update(self._having(masks(cue)))
        return sorted(found)

    def _having(self, wanted: tuple[int, ...]) -> list[int]:
        for mask in wanted:
            if not mask & self._anywhere:
                return []
        first, bits = wanted[0], self._bits
        if (found := self._by_mask.get(first)) is None:
            found = self._by_mask[first] = [i for i, own in enumerate(bits) if own & first]
        for mask in wanted[1:]:
            found = [index for index in found if bits[index] & mask]
        return found
