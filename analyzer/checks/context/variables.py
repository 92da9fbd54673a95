"""Variables that a person's shell has, and a fresh one lacks."""

from collections.abc import Iterator

from ...flow.analysis import Analysis
from ...flow.variables import unchecked_keys
from ...read.code.facts import SetsVariable, UsesVariable
from ..hits import once_each
from ..registry import Hit, rule


@rule("context/credential-variable")
def unchecked_variable(analysis: Analysis) -> Iterator[Hit]:
    return once_each(
        Hit(use, use.name, doubtful=not is_sure)
        for use, is_sure in analysis.result_of(unchecked_keys).items()
    )


@rule("context/earlier-variable")
def variable_from_earlier_block(analysis: Analysis) -> Iterator[Hit]:
    first: dict[str, SetsVariable] = {}
    for fact in analysis.facts(SetsVariable):
        first.setdefault(fact.name, fact)
    lost = [
        (use, first[use.name])
        for use in analysis.facts(UsesVariable)
        if use.name in first and use.snippet.origin != "script"
        if analysis.order(first[use.name]) < analysis.order(use)
    ]
    if not lost or "fresh-shell" in analysis.overview.remarks:
        return
    sure = [
        (use, source)
        for use, source in lost
        if use.snippet.step and (source.computed or (source.snippet.step and not source.stand_in))
    ]
    for use, source in (sure or lost)[:1]:
        names = dict.fromkeys(f"`${other.name}`" for other, _ in (sure or lost))
        yield Hit(
            use,
            use.name,
            {"names": ", ".join(list(names)[:6])},
            doubtful=not sure,
            related=[(source.at, "set here, in another shell")],
        )
