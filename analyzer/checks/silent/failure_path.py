"""Whether the skill says how it fails."""

from collections.abc import Iterator

from ...flow.analysis import Analysis
from ...read.prose.facts import Handles
from ..registry import Hit, rule
from ..shared import omission


@rule("silent/no-failure-path")
def no_failure_path(analysis: Analysis) -> Iterator[Hit]:
    if any(fact.reported and not fact.concealed for fact in analysis.facts(Handles)):
        return
    yield omission(analysis)
