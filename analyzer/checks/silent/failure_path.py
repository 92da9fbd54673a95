"""Whether the skill says how it fails."""

from collections.abc import Iterator

from ...flow.analysis import Analysis
from ...read.prose.facts import Handles
from ..hits import omission_hit
from ..registry import Hit, rule


@rule("silent/no-failure-path")
def no_failure_path(analysis: Analysis) -> Iterator[Hit]:
    if any(fact.reported and not fact.concealed for fact in analysis.facts(Handles)):
        return
    yield omission_hit(analysis)
