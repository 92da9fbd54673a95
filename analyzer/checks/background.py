"""Tells a bundled page's background from its steps. Most findings in the background are wrong."""

import re

from ..flow.analysis import Analysis
from ..read.code.facts import CodeFact, UsesPath
from ..read.facts import Fact, UsesFile
from ..read.procedure import is_numbered
from ..read.prose.facts import Asks, Invokes
from .registry import Hit

_PLAIN_WAIT = 0.85
_NAMES_A_WAIT = (
    r"(?i)\?|\b(?:ask|confirm|approv|consent|a?wait|pause|offer|cho[oi]|prompt|the user|yes\b)"
)


def is_background(analysis: Analysis, hit: Hit) -> bool:
    """Whether a hit is in a page's prose, outside its numbered steps, and is no plain wait."""
    fact = hit.where
    if not isinstance(fact, Fact) or isinstance(fact, CodeFact | UsesFile | Invokes):
        return False
    page = fact.block.at.source
    if page is analysis.skill.source or page is not fact.at.source or is_numbered(fact.block):
        return False
    if not isinstance(fact, Asks):
        return not (isinstance(fact, UsesPath) and fact.block.kind == "code")
    if fact.sentence is None or fact.sentence.answered:
        return False
    is_sure = fact.sentence.acts.get("waits", 1) >= _PLAIN_WAIT
    return not re.search(_NAMES_A_WAIT if is_sure else r"(?i)\bask\b", fact.sentence.plain)
