"""Results whose shape, wording or place differs from run to run."""

from collections.abc import Iterator

from ...flow.analysis import Analysis
from ...read.prose.facts import Drifts, Labels, Shapes
from ..registry import Hit, rule


def _drifts(analysis: Analysis, *kinds: str) -> Iterator[Hit]:
    for fact in analysis.facts(Drifts):
        if fact.kind in kinds:
            yield Hit(fact, fact.subject, doubtful=fact.doubtful, fix=f"fix-{fact.kind}")


@rule("output/varies")
def varies(analysis: Analysis) -> Iterator[Hit]:
    return _drifts(analysis, "taste", "omits", "wording", "place")


@rule("output/branches")
def branches(analysis: Analysis) -> Iterator[Hit]:
    return _drifts(analysis, "branches")


@rule("output/not-in-last-message")
def not_in_last_message(analysis: Analysis) -> Iterator[Hit]:
    return _drifts(analysis, "scattered")


@rule("output/conflicting-formats")
def conflicting_formats(analysis: Analysis) -> Iterator[Hit]:
    strict = (s for s in analysis.facts(Shapes) if s.form == "json" and s.strict)
    demand = next((s for s in strict if not analysis.reach(s).condition), None)
    for fact in analysis.facts(Drifts) if demand else ():
        if demand and fact.kind == "prose" and not analysis.reach(fact).condition:
            yield Hit(fact, fact.subject, related=[(demand.at, "only JSON is allowed here")])


@rule("output/conflicting-labels")
def conflicting_labels(analysis: Analysis) -> Iterator[Hit]:
    scales = analysis.facts(Labels)
    defined = [scale for scale in scales if not scale.prescribed]
    known = {label for scale in defined for label in scale.labels}
    for scale in scales if len(defined) == 1 else ():
        if scale.prescribed and known.isdisjoint(scale.labels):
            fields = {"defined": ", ".join(defined[0].labels)}
            yield Hit(
                scale, ", ".join(scale.labels), fields, related=[(defined[0].at, "defined here")]
            )
