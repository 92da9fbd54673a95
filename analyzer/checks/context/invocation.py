"""Frontmatter that keeps an agent from starting the skill."""

from collections.abc import Iterator

from ...flow.analysis import Analysis
from ..registry import Hit, rule

_FIELD = "disable-model-invocation"


@rule("context/invocation")
def model_invocation_disabled(analysis: Analysis) -> Iterator[Hit]:
    if analysis.skill.frontmatter.is_true(_FIELD):
        yield Hit(analysis.field(_FIELD), _FIELD)
