"""Inputs that the job needs, whose absence the skill does not handle."""

from collections.abc import Iterator

from ...flow.analysis import Analysis
from ...flow.inputs import unmet_needs
from ..registry import Hit, rule


@rule("input/argument")
def argument(analysis: Analysis) -> Iterator[Hit]:
    usage = analysis.overview.usage
    seen: set[str] = set()
    for need in sorted(analysis.result_of(unmet_needs), key=lambda need: need.doubtful):
        whole = need.name.startswith(("$ARGUMENTS", "${ARGUMENTS"))
        name = "$ARGUMENTS" if whole else need.name
        if need.kind == "argument" and name not in seen and not (whole and usage.is_dispensable):
            seen.add(name)
            hint = f" ({usage.hint})" if whole and usage.hint else ""
            yield Hit(need, name, {"hint": hint}, doubtful=need.doubtful)
    for need in [need for need in analysis.result_of(unmet_needs) if need.kind == "declared"][:1]:
        yield Hit(need, need.name, {"hint": ""}, doubtful=need.doubtful)


@rule("input/implicit")
def implicit(analysis: Analysis) -> Iterator[Hit]:
    needs = analysis.result_of(unmet_needs)
    implied = [need for need in needs if need.kind == "implicit"]
    if implied and all(need.kind == "implicit" or need.doubtful for need in needs):
        # A list of inputs says more than the opening words that sum it up.
        need = min(implied, key=lambda need: (need.doubtful, "inputs" not in need.block.topics))
        lead = need.choice or need.block
        forms = [other.name for other in implied if other.choice is lead][:3]
        yield Hit(need, '" or "'.join(forms) or need.name, doubtful=need.doubtful)
