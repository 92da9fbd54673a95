"""Skills that a skill invokes, and that cannot run for some reason other than a question."""

from collections.abc import Iterator

from ...flow.analysis import Analysis
from ..inherited import inherited_blockers
from ..registry import Hit, rule


@rule("context/delegated")
def delegated(analysis: Analysis) -> Iterator[Hit]:
    blockers = analysis.result_of(inherited_blockers)
    return (hit for category, hit in blockers if category != "interactive")
