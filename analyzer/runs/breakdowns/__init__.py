"""Marks the breakdowns in one run."""

from ..events import Run
from . import calls, endings, people
from .incident import Breakdowns
from .timeline import Timeline, preceding


def find_breakdowns(run: Run) -> Breakdowns:
    timeline, found = Timeline(run), Breakdowns(run)
    for stage in (calls, people, endings):
        stage.find(timeline, found)
    found.incidents.sort(key=lambda incident: incident.step.order)
    for incident in found.incidents:
        request = preceding(timeline.requests, incident.step)
        incident.request = request.text if request else ""
    return found
