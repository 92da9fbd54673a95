"""The secrets that a skill's files hold, so that no report repeats them."""

import re
from collections.abc import Mapping

from ..load.source import Source
from ..redact import MASK, secret_candidates

# Skills are full of `token: required` and `API_KEY=your_key`, which a reader needs to see.
_UNLIKE_A_WORD = re.compile(r"(?=.*\d)(?=.*[A-Za-z]).{7}|.*[A-Za-z\d]{16}")
_CODE = re.compile(
    r"\s|\w[(\[]|\$\{|^[~./]+\w*/|^https?:|^[A-Z][A-Z\d]*(?:_[A-Z\d]+)+$|^[a-zA-Z_]+(?:\.\w+)+$"
)
_SHORTEST_CUT = 12


def secrets_in(source: Source) -> dict[str, str]:
    """Each secret of a file, with the pattern that finds it in a report."""
    patterns = {}
    for value, in_url in secret_candidates(source.plain):
        if _UNLIKE_A_WORD.match(value) and not _CODE.search(value):
            patterns[value] = _whole_or_cut(value)
        elif in_url:
            patterns[value] = f"(?<=:){re.escape(value)}(?=@)"
    return patterns


class Secrets:
    def __init__(self, patterns: Mapping[str, str]) -> None:
        longest_first = (patterns[value] for value in sorted(patterns, key=len, reverse=True))
        self._pattern = re.compile(f"({'|'.join(longest_first)})", re.I) if patterns else None

    def __bool__(self) -> bool:
        return self._pattern is not None

    def split(self, text: str) -> list[str]:
        """The text in parts, of which every second one is a secret."""
        return self._pattern.split(text) if self._pattern else [text]

    def hide(self, text: str, mask: str = MASK) -> str:
        return mask.join(self.split(text)[::2])

    def blank(self, line: str) -> str:
        """The line with a star for each character of a secret, so that columns stay true."""
        return "".join(
            "*" * len(part) if n % 2 else part for n, part in enumerate(self.split(line))
        )


def _whole_or_cut(value: str) -> str:
    """A pattern for the value, or for its start where a label was shortened."""
    if len(value) <= _SHORTEST_CUT:
        return re.escape(value)
    return rf"{re.escape(value)}|{re.escape(value[:_SHORTEST_CUT])}[\w+/=-]*"
