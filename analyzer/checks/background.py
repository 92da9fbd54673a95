"""Tells a bundled page's background from its steps. Most findings in the background are wrong."""

from ..flow.analysis import Analysis
from ..read.code.facts import CodeFact, UsesPath
from ..read.facts import Fact, UsesFile
from ..read.procedure import is_numbered
from ..read.prose.facts import Asks, Invokes
from .registry import Hit


def is_background(analysis: Analysis, hit: Hit) -> bool:
    """Whether a hit is in a page's prose, outside its numbered steps, and is no plain wait."""
    fact = hit.where
    if not isinstance(fact, Fact) or isinstance(fact, CodeFact | UsesFile | Invokes):
        return False
    if fact.at.source is analysis.skill.source or fact.in_script or is_numbered(fact.block):
        return False
    if isinstance(fact, Asks):
        return not fact.is_plain
    return not (isinstance(fact, UsesPath) and fact.block.kind == "code")
