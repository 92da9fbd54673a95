"""The "did you mean" at the end of an error."""

from collections.abc import Iterable
from difflib import get_close_matches


def did_you_mean(name: str, known: Iterable[str]) -> str:
    """A sentence that names the nearest known names, or "". A rule may lack its category."""
    known = sorted(set(known))
    name = name.lower()[:200]
    near = [other for other in known if other.rpartition("/")[2] == name.rpartition("/")[2]]
    near += get_close_matches(name, known, n=3, cutoff=0.7)
    if not near and len(name) > 2:
        near = [other for other in known if name in other]
    shown = " or ".join(f"`{other}`" for other in list(dict.fromkeys(near))[:3])
    return f"; did you mean {shown}?" if shown else ""
