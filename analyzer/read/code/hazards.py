"""The hazards that a page remarks on, which shows that its author has thought of them."""

import re
from typing import Literal

from ..document import Document

Hazard = Literal[
    "background",
    "detached-head",
    "fresh-shell",
    "literal-arguments",
    "skill-folder",
    "starts-server",
    "unattended-login",
]
# A word that is cheap to look for, and the pattern that confirms it.
_REMARKS: dict[Hazard, tuple[tuple[str, ...], str]] = {
    "detached-head": (("detached", "head_ref"), r"detached|head_ref"),
    "fresh-shell": (
        ("shell", "persist", "substitut", "same bash", "single bash", "one bash"),
        r"\b(?:same|one|single|fresh|new|separate) (?:shell|bash (?:call|invocation|command))"
        r"|(?:variables?|state) (?:do|does|will)(?: not|n't) (?:persist|survive|carry)"
        r"|substitute (?:the |its |that )?(?:literal|actual|value)",
    ),
    "literal-arguments": (
        ("$arguments",),
        r"(?:not|n't|un)[ -]?(?:substitut|expand|replac)|literal\w* (?:\w+ )?`?\$arguments",
    ),
    "background": (("background",), r"in (?:the )?background|run_in_background|background process"),
    "unattended-login": (
        ("headless", "non-interactive", "no browser", "without a browser", "client-secret", "ci/"),
        r"\b(?:log(?:ging)? ?in|sign[ -]?in|auth\w*|credentials)\b",
    ),
    "starts-server": (
        ("server", "running", " dev", "npm start", "compose up"),
        r"\b(?:start|launch|spin up|check|verify|confirm)\b[^.\n]{0,40}(?:server|is running)"
        r"|(?:not|n't) (?:already )?running|(?:run|pnpm|yarn|app) dev\b|npm start|compose up",
    ),
    "skill-folder": (
        ("skill",),
        r"(?:relative to|from|against|cd (?:in)?to|inside) (?:the |this )?(?:[\w']+ ){0,4}"
        r"`?skill(?:'s|\.md)?`?(?: own)?(?: (?:dir|folder|root|base|file)|\W)",
    ),
}


def hazards_remarked_on(document: Document) -> set[Hazard]:
    text = document.source.plain.lower()
    return {hazard for hazard, (cues, pattern) in _REMARKS.items() if _said(text, cues, pattern)}


def _said(text: str, cues: tuple[str, ...], pattern: str) -> bool:
    """Whether the pattern matches near one of the cues, which is quicker than searching it all."""
    search = re.compile(pattern).search
    return any(
        search(text, max(cue.start() - 60, 0), cue.end() + 60)
        for word in cues
        if word in text
        for cue in re.finditer(re.escape(word), text)
    )
