"""Skims sentences for cue words, so that most are never tokenized or parsed.

A cue names lists of `grammars/words`. In `"!skip|!proceed failure"` the space means "and",
the bar means "or", and `!` wants a verb where an order could begin. Skimming may find a cue that
a full reading does not, but should miss none. Each list is one bit of an integer.
"""

import re
from collections import defaultdict
from functools import cache
from itertools import pairwise

from .lexicon import lexicon

# Skimming works on ASCII bytes, which are translated far faster than text. A dash or an arrow is
# encoded as "?", and so becomes a comma like the other marks.
_PLAIN = bytes.maketrans(b';:()|?.+>*"`[]/!#<=${}', b",,,,,,,,,             ")
_NAMES = re.compile(
    r"(?P<flag>--[a-z]|`-y|mode[:=]|[:=] ?(?:true|false|1)\b|\$ci)|(?P<service>mcp__)"
    r"|(?P<editor>\$\{sel)|(?P<secret>_(?:token|key|secret|pa[st]))"
)
_OPENERS = ("AND", "OR", "NOT", "MODAL", "ADVERB")
_Entry = tuple[int, int, bool, dict[bytes, int]]
"""A word's bits; its bits where an order could begin; if one could follow it; its phrases' bits."""


class _Table:
    def __init__(self) -> None:
        self.bits: dict[str, int] = defaultdict(lambda: 1 << len(self.bits))
        plain: dict[str, int] = defaultdict(int)
        ordering: dict[str, int] = defaultdict(int)
        pairs: dict[str, dict[bytes, int]] = defaultdict(lambda: defaultdict(int))
        known = lexicon()
        for words, tag in (*known.words.items(), *known.classes.items()):
            if len(words) == 1:
                plain[words[0]] |= self.bits[tag]
            else:  # a phrase is looked for by its most telling two words
                first, second = min(pairwise(words), key=lambda pair: len(known.filler & {*pair}))
                pairs[first][second.encode()] |= self.bits[tag]
        for word, (base, form) in known.forms.items():
            for tag in known.verbs.single.get(base, ()):
                plain[word] |= self.bits[tag]
                ordering[word] |= self.bits[f"!{tag}"] if form in ("", "s") else 0
            for second, phrasal in known.verbs.longer.get(base, {}).items():
                for _, tag in phrasal:
                    pairs[word][second.encode()] |= self.bits[tag] | self.bits[f"!{tag}"]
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
    bits, opens, phrases = 0, True, None
    for word in lowered.encode("ascii", "replace").translate(_PLAIN).replace(b",", b" , ").split():
        if phrases and word in phrases:
            bits |= phrases[word]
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
