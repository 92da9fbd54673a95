"""The steps that a sentence singles out by number or letter."""

import re

_NUMBER = r"(?:\d\w*(?:\.\d+)?|[A-H]\b)"
_NAMED = re.compile(
    rf"(\w+ +)?\b(?i:steps?|phases?) +({_NUMBER}(?:(?:,| and| or) +{_NUMBER})*)( +only\b)?"
)
_JUMP = re.compile(r"\bfrom +(?:step +)?(\d\d?) +(?:\w+ +)?to +(?:step +)?(\d\d?)\b")
_ONWARD = ("to", "at", "from", "only", "after", "as", "once", "until")


def steps_in(text: str) -> tuple[str, ...]:
    """The steps that a text names or jumps over, but not those that a run keeps to or goes to."""
    if jump := _JUMP.search(text):
        return tuple(map(str, range(int(jump[1]) + 1, int(jump[2]))))
    named = (
        found[2]
        for found in _NAMED.finditer(text)
        if (found[1] or "").strip().lower() not in _ONWARD and not found[3]
    )
    return tuple(number.lower() for number in re.findall(_NUMBER, " ".join(named)))


def keeps_to_steps(text: str) -> bool:
    """Whether it says "steps 1 and 2 only", or "only steps 1 and 2"."""
    return any(found[3] or (found[1] or "").strip() == "only" for found in _NAMED.finditer(text))
