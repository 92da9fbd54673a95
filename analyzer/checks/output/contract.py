"""Whether the result has a stated shape."""

from collections.abc import Iterator

from ...flow.analysis import Analysis
from ...read.prose.facts import Consumer, Shapes
from ..registry import Hit, rule


@rule("output/no-contract")
def no_contract(analysis: Analysis) -> Iterator[Hit]:
    if analysis.facts(Shapes):
        return
    reader = next((fact for fact in analysis.facts(Consumer) if fact.reads), None)
    if reader:
        yield Hit(reader.at, severity="warning")
    else:
        yield Hit(analysis.field("name"))
