"""Results whose shape, wording or place differs from run to run."""

from collections.abc import Iterator

from ...flow.analysis import Analysis
from ...read.prose.facts import Drifts, Exits, Labels, Shapes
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
    data = [s for s in analysis.facts(Shapes) if s.form == "json" and (s.strict or s.of_reply)]
    demanded = (s for s in data if not analysis.reach(s).condition)
    demand = max(demanded, key=lambda shape: shape.strict, default=None)
    if demand is None:
        return
    # An early exit leaves before a later step's order, but a rule or an earlier order binds it.
    replies = (e for e in analysis.facts(Exits) if e.reply and not e.failure)
    early = [e for e in replies if e.condition or e.block.conditional]
    is_a_step = not analysis.is_standing_rule(demand)
    passed_by = [e for e in early if is_a_step and analysis.order(e) < analysis.order(demand)]
    ending, left = {e.block for e in early}, {e.block for e in passed_by}
    related = [(demand.at, "only JSON is allowed here")]
    yield from (Hit(e, e.reply, related=related) for e in passed_by)
    for fact in analysis.facts(Drifts) if demand.strict else ():
        is_met = fact.block in ending or not analysis.reach(fact).condition
        if fact.kind == "prose" and is_met and fact.block not in left:
            yield Hit(fact, fact.subject, related=related)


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
