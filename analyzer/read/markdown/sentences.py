"""Splits a block into sentences. Line breaks play no part, so re-wrapping changes nothing."""

import re

from ..document import Block, Sentence

# Code and quotations are matched first so that a full stop inside them ends nothing.
_BOUNDARY = re.compile(
    r"""`[^`]*`
      | "[^"]{0,400}[.?!]"[*_)]*(?P<after_quote>\s+)(?=[A-Z*])
      | "[^"]{0,400}"
      | \.(?:g|e)\. | vs\. | etc\.(?!\s+[A-Z])
      | </[\w-]+>(?P<after_tag>\s+)(?=<)
      | [.?!][*_)]*(?P<after_stop>\s+)(?![a-z\s])
      | \s(?<![\s,:(—–>|-]\s)(?P<before_label>\s*)(?=\*\*[A-Z][^*]{0,40}(?::\*\*|\*\*:))""",
    re.X,
)
# A stop, a bold label or a tag. Naming their first characters makes the search much quicker.
_MAY_SPLIT = re.compile(r"""[.?!>*](?:(?<=[.?!])["*_)]*\s|(?<=\s\*)\*[A-Z]|(?<=>)\s+<)""")
# "No file? Stop." is a condition and its order, which belong together.
_STATED_CASE = re.compile(
    r"\W*(?!(?:Wh|How|Is|Are|Do|Can |Will|Would|Should|Has|Have))[A-Z][^?\"]{0,60}\?\**$"
)
_PSEUDOCODE = re.compile(r"^[ \t]*(?:\d\. )?(?:IF|WHEN|BEFORE|STOP|ASK|Ask (?:the )?user)\b", re.M)
_LINE = re.compile(r"\S[^\n]*")


def split_sentences(block: Block) -> list[Sentence]:
    text = block.text
    if block.kind == "comment":
        return []
    if block.kind == "code":
        if block.language in ("", "text") and _PSEUDOCODE.search(text):
            return [Sentence(block.at.part(*m.span()), m[0], block) for m in _LINE.finditer(text)]
        return []
    if block.kind != "paragraph" or not _MAY_SPLIT.search(text):
        return [Sentence(block.at, text, block)]
    sentences, start = [], 0
    for match in _BOUNDARY.finditer(text):
        if match.lastgroup:
            end, following = match.span(match.lastgroup)
            piece = text[start:end].rstrip()
            if piece.endswith(("?", "?**")) and _STATED_CASE.match(piece):
                continue
            if piece:
                sentences.append(Sentence(block.at.part(start, start + len(piece)), piece, block))
            start = following
    if start < len(text):
        sentences.append(Sentence(block.at.part(start, len(text)), text[start:], block))
    return sentences
