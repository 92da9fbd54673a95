"""Code that lets a failure pass for a success."""

from collections import defaultdict
from collections.abc import Iterator

from ...flow.analysis import Analysis
from ...read.code.facts import Swallows, TakesPart
from ...read.document import Section
from ..hits import once_each
from ..registry import Hit, rule


@rule("silent/swallow")
def ignores_status(analysis: Analysis) -> Iterator[Hit]:
    return once_each(_swallows(analysis, "status"))


@rule("silent/swallow-errors")
def hides_errors(analysis: Analysis) -> Iterator[Hit]:
    by_step: dict[Section, list[Hit]] = defaultdict(list)
    for fact in analysis.facts(Swallows):
        if fact.how == "errors":
            by_step[fact.block.section].append(_hit(analysis, fact))
    for hits in by_step.values():
        yield from once_each(hits)


@rule("silent/swallow-pipe")
def pipe_hides_status(analysis: Analysis) -> Iterator[Hit]:
    return once_each(_swallows(analysis, "pipe"))


@rule("silent/swallow-exception")
def drops_exception(analysis: Analysis) -> Iterator[Hit]:
    return _swallows(analysis, "exception")


@rule("silent/swallow-response")
def refusal_reads_as_empty(analysis: Analysis) -> Iterator[Hit]:
    return _swallows(analysis, "response")


@rule("silent/end-of-input")
def end_of_input_is_yes(analysis: Analysis) -> Iterator[Hit]:
    return _swallows(analysis, "end-of-input")


@rule("silent/entry-test")
def entry_test_fails_through_link(analysis: Analysis) -> Iterator[Hit]:
    return _swallows(analysis, "entry-test")


@rule("silent/partial-result")
def part_passes_for_whole(analysis: Analysis) -> Iterator[Hit]:
    return once_each(
        Hit(f, f.subject, {"size": f.size, "instead": f.instead}, doubtful=not f.as_whole)
        for f in analysis.facts(TakesPart)
    )


@rule("silent/swallow-exit-zero")
def reports_error_and_succeeds(analysis: Analysis) -> Iterator[Hit]:
    return _swallows(analysis, "exit-zero")


def _swallows(analysis: Analysis, how: str) -> Iterator[Hit]:
    return (_hit(analysis, fact) for fact in analysis.facts(Swallows) if fact.how == how)


def _hit(analysis: Analysis, fact: Swallows) -> Hit:
    snippet = fact.snippet
    is_run = snippet.step or (snippet.origin == "fence" and analysis.document.is_surely_a_procedure)
    return Hit(fact, fact.subject, {"means": fact.means}, doubtful=fact.doubtful or not is_run)
