"""Whether the result has a stated shape."""

from collections.abc import Iterator

from ...flow.analysis import Analysis
from ...read.prose.facts import Shapes
from ..registry import Hit, rule
from ..shared import omission


@rule("output/no-contract")
def no_contract(analysis: Analysis) -> Iterator[Hit]:
    if analysis.facts(Shapes):
        return
    yield omission(analysis)
