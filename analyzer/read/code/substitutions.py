"""Finds the tokens that some hosts replace before the model reads a skill: `$ARGUMENTS`, `$1`."""

import re
from collections.abc import Iterator

from ..document import Document
from .facts import Substitution

_TOKEN = r"(?<!\\)\$(?:ARGUMENTS\b(?:\[\d+\])?|\d(?![\d,.]?\d))"
_QUOTED_PROGRAM = r"""\b([gm]?awk|perl|(?:ba)?sh -c)\b(?:[^'|\n]|'[^'\n]{1,3}')*'[^']*$"""
_OPEN_FUNCTION = r"(?s)(?:\w ?\(\)|function \w+) ?\{(?!.*(?:\n\s*\}|; \}))"


def read_substitutions(document: Document) -> Iterator[Substitution]:
    owners = {
        snippet.at.start + token.start(): _owner(snippet.text, token.start())
        for snippet in document.snippets
        if snippet.runs and snippet.language == "shell"
        for token in re.finditer(r"\$\d", snippet.text)
    }
    for block in document.blocks:
        for token in re.finditer(_TOKEN, block.text) if "$" in block.text else ():
            at = block.at.part(*token.span())
            yield Substitution(at=at, block=block, token=token[0], owner=owners.get(at.start, ""))


def _owner(code: str, offset: int) -> str:
    """What a `$1` in a command belongs to, if not to the host."""
    before = code[max(offset - 600, 0) : offset]
    if quoted := re.search(_QUOTED_PROGRAM, before):
        return f"`{quoted[1]}`"
    return "the shell function" if re.search(_OPEN_FUNCTION, before) else ""
