"""Ways to make hits that several rules share."""

from collections.abc import Iterable, Iterator
from dataclasses import replace

from ..flow.analysis import Analysis
from ..read.prose.facts import Consumer
from .registry import Hit


def once_each(hits: Iterable[Hit]) -> Iterator[Hit]:
    """One hit for each subject, a confident one if possible, with the others as its notes."""
    by_subject: dict[str, list[Hit]] = {}
    for hit in hits:
        by_subject.setdefault(hit.subject, []).append(hit)
    for same in by_subject.values():
        same.sort(key=lambda hit: bool(hit.unless_flags))  # A flag must not hide the others.
        first, *others = [hit for hit in same if not hit.doubtful] or same
        yield replace(first, related=[*first.related, *((o.at, "also here") for o in others[:3])])


def omission_hit(analysis: Analysis) -> Hit:
    """A hit for something left unsaid: a warning if a program reads the result, else info."""
    reader = next((fact for fact in analysis.own(Consumer) if fact.reads), None)
    return Hit(reader.at, severity="warning") if reader else Hit(analysis.field("name"))
