"""Blockers that a skill inherits from the skills that it invokes."""

from collections.abc import Iterator

from ...flow.analysis import Analysis
from ..inherited import inherited_blockers
from ..registry import Hit, rule


@rule("interactive/delegated")
def delegated(analysis: Analysis) -> Iterator[Hit]:
    blockers = analysis.result_of(inherited_blockers)
    return (hit for category, hit in blockers if category == "interactive")
