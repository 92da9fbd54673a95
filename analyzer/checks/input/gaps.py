"""Inputs that the job needs, whose absence the skill does not handle."""

from collections.abc import Iterator

from ...flow.analysis import Analysis
from ...flow.inputs import unmet_needs
from ..registry import Hit, rule


@rule("input/argument")
def argument(analysis: Analysis) -> Iterator[Hit]:
    hint = analysis.skill.frontmatter.text("argument-hint").strip()
    seen: set[str] = set()
    for need in analysis.result_of(unmet_needs):
        whole = need.name.startswith(("$ARGUMENTS", "${ARGUMENTS"))
        name = "$ARGUMENTS" if whole else need.name
        if need.kind == "argument" and name not in seen and not (whole and "optional" in hint):
            seen.add(name)
            yield Hit(need, name, {"hint": f" ({hint})" if whole and hint else ""})


@rule("input/implicit")
def implicit(analysis: Analysis) -> Iterator[Hit]:
    needs = analysis.result_of(unmet_needs)
    if needs and all(need.kind == "implicit" for need in needs):
        need = min(needs, key=lambda need: need.doubtful)
        yield Hit(need, need.name, doubtful=need.doubtful)
