"""Whether the result has a stated shape."""

from collections.abc import Iterator

from ...flow.analysis import Analysis
from ...read.prose.facts import Shapes
from ..hits import omission_hit
from ..registry import Hit, rule


@rule("output/no-contract")
def no_contract(analysis: Analysis) -> Iterator[Hit]:
    if analysis.facts(Shapes):
        return
    yield omission_hit(analysis)
