"""The hash by which GitHub code scanning follows an alert's line from one commit to the next."""

import re
from array import array
from collections import Counter

_WINDOW, _BASE, _END_OF_FILE = 100, 37, 0xFFFF
_WEIGHTS = [pow(_BASE, power, 2**64) for power in reversed(range(_WINDOW))]


def line_hashes(raw: bytes) -> list[str]:
    """For each line, a polynomial over the next 100 UTF-16 units that are no space or tab.

    It equals what GitHub's upload action works out, which reads every file as UTF-8, and
    warns of any other value.
    """
    text = re.sub(r"[ \t]", "", re.sub(r"\r\n?", "\n", raw.decode(errors="replace")))
    units = [*array("H", text.encode("utf-16"))[1:], _END_OF_FILE]
    seen: Counter[int] = Counter()
    hashes = []
    for start in (0, *(index + 1 for index, unit in enumerate(units) if unit == ord("\n"))):
        value = sum(map(int.__mul__, units[start : start + _WINDOW], _WEIGHTS)) % 2**64
        seen[value] += 1
        hashes.append(f"{value:x}:{seen[value]}")
    return hashes
