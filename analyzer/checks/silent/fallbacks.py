"""Failures and gaps that the prose lets pass without a word in the result."""

from collections.abc import Iterator

from ...flow.analysis import Analysis
from ...flow.loops import unbounded_retries
from ...read.prose.facts import Absence, Handles
from ..registry import Hit, rule


def _hit(fact: Handles) -> Hit:
    return Hit(fact, fact.subject, doubtful=fact.doubtful)


def _unreported(analysis: Analysis, *outcomes: str) -> Iterator[Handles]:
    for fact in analysis.facts(Handles):
        if fact.outcome in outcomes and (fact.concealed or not fact.reported):
            yield fact


@rule("silent/fallback")
def fallback(analysis: Analysis) -> Iterator[Hit]:
    retries = {jump.subject for jump in analysis.flow.jumps if analysis.flow.leads_back(jump)}
    about_input = {absence.at for absence in analysis.facts(Absence)}
    for fact in _unreported(analysis, "skip", "substitute"):
        if fact.subject in retries:  # trying again replaces nothing
            continue
        is_setting = (fact.outcome == "substitute" and fact.doubtful) or fact.at in about_input
        is_default = is_setting and not fact.failure
        if fact.concealed or not is_default:
            yield _hit(fact)


@rule("silent/guess")
def guess(analysis: Analysis) -> Iterator[Hit]:
    return map(_hit, _unreported(analysis, "guess"))


@rule("silent/empty-passes")
def empty_passes(analysis: Analysis) -> Iterator[Hit]:
    return (_hit(fact) for fact in analysis.facts(Handles) if fact.outcome == "pass")


@rule("silent/quiet-exit")
def quiet_exit(analysis: Analysis) -> Iterator[Hit]:
    return map(_hit, _unreported(analysis, "stop"))


@rule("silent/unbounded-retry")
def unbounded_retry(analysis: Analysis) -> Iterator[Hit]:
    for fact in unbounded_retries(analysis):
        yield Hit(fact, fact.subject, doubtful=fact.block.kind == "row")
