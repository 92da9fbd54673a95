"""Marks the breakdowns in one run."""

from ..events import Run
from . import calls, endings, people
from .incident import Incident
from .timeline import Timeline, preceding


def find_incidents(run: Run) -> list[Incident]:
    """The run's incidents, in order. Steps that only look like one are marked as harmless."""
    timeline = Timeline(run)
    found = calls.find(timeline)
    people.find(timeline, found)
    endings.find(timeline, found)
    for incident in found:
        request = preceding(timeline.requests, incident.step)
        incident.path, incident.request = run.path, request.text if request else ""
    return sorted(found, key=lambda incident: incident.step.order)
