"""Whether the skill says how it fails."""

from collections.abc import Iterator

from ...flow.analysis import Analysis
from ...read.prose.facts import Consumer, Handles
from ..registry import Hit, rule


@rule("silent/no-failure-path")
def no_failure_path(analysis: Analysis) -> Iterator[Hit]:
    if any(fact.reported and not fact.hushed for fact in analysis.facts(Handles)):
        return
    reader = next((fact for fact in analysis.facts(Consumer) if fact.reads), None)
    if reader:
        yield Hit(reader.at, severity="warning")
    else:
        yield Hit(analysis.field("name"))
