"""Audits transcripts: reads each, finds its incidents, ties them to skills and groups them."""

import os
from collections.abc import Iterator, Sequence

from ..errors import InputError
from ..load.settings import Settings
from ..load.skill import Skill
from ..model import Problem
from ..redact import quote
from . import permissions, project_docs
from .breakdowns import find_incidents
from .breakdowns.incident import Incident
from .clusters import failures_of
from .events import Run, Signal, ToolCall
from .readers import read_run
from .result import Audit, Event, Review, RunSummary
from .reviews import reviews_of
from .skill_text import SkillText
from .skills import SkillsInPlay

_SUFFIXES = (".jsonl", ".ndjson", ".json", ".traj", ".txt", ".log", ".md")


def audit_runs(
    paths: Sequence[str],
    *,
    skills: Sequence[tuple[Skill, Settings]] = (),
    goal: str | None = None,
    headless: bool = False,
    settings_files: Sequence[str] = (),
    project: str | None = None,
) -> Audit:
    """The audit of the transcripts. One that cannot be read is listed under `errors`.

    `headless` says that nobody attended the runs. Bad settings or project raise InputError.
    """
    given = [SkillText(skill.name, skill, settings, on_disk=True) for skill, settings in skills]
    permission_sweep = permissions.PermissionCollector(settings_files)
    docs_sweep = project_docs.ChangeCollector(project)
    runs: list[RunSummary] = []
    incidents: list[Incident] = []
    reviews: list[Review] = []
    errors: list[Problem] = []
    skipped: list[Problem] = []
    for path, named in transcript_files(paths):
        try:
            run = read_run(path)
        except InputError as error:
            (errors if named else skipped).append(Problem(path=error.path, message=error.message))
            continue
        run.headless = headless or run.headless
        found = find_incidents(run)
        in_play = SkillsInPlay(run, found, given)
        for incident in found:
            incident.tie = in_play.tie(incident)
        incidents += found
        reviews += reviews_of(run, found, [skill.name for skill in given])
        permission_sweep.add(run)
        docs_sweep.add(run)
        runs.append(_summary(run, found, goal))
    for folder in filter(os.path.isdir, paths):
        if not any(os.path.realpath(run.path).startswith(os.path.realpath(folder)) for run in runs):
            errors.append(Problem(path=folder, message="holds no transcript that can be read"))
    return Audit(
        runs=runs,
        failures=failures_of(incidents, runs),
        reviews=reviews,
        permissions=permission_sweep.result(),
        project_docs=docs_sweep.result(),
        errors=errors,
        skipped=skipped,
    )


def transcript_files(paths: Sequence[str]) -> Iterator[tuple[str, bool]]:
    """Each file once, with whether it was named or only found in a folder that was."""
    seen: set[str] = set()
    for path in paths:
        is_folder = os.path.isdir(path)
        for file in _walk(path) if is_folder else [path]:
            if (real := os.path.realpath(file)) not in seen:
                seen.add(real)
                yield file, not is_folder


def _walk(root: str) -> Iterator[str]:
    for folder, folders, names in os.walk(root):
        folders.sort()
        yield from (os.path.join(folder, n) for n in sorted(names) if n.endswith(_SUFFIXES))


def _summary(run: Run, found: list[Incident], goal: str | None) -> RunSummary:
    goal = goal or run.first_request
    calls = [call for call in run.calls if call.tool]
    notes = [quote(note) for note in run.notes]
    if pending := [call.position for call in calls if call.outcome == "pending"]:
        shown = ", ".join(map(str, pending[:5])) + (" and more" if len(pending) > 5 else "")
        notes.append(f"Calls with no result on record are not counted as failed: {shown}.")
    return RunSummary(
        path=run.path,
        id=run.id,
        format=run.format,
        goal=quote(goal, 300) if goal else None,
        headless=run.headless,
        tool_calls=len(calls) if run.calls_recorded else None,
        skills=[quote(load.name) for load in run.loads],
        events=sorted(_events(run, found), key=lambda event: event.position),
        damaged_lines=run.damaged_lines,
        notes=notes,
    )


def _events(run: Run, found: list[Incident]) -> Iterator[Event]:
    """An event for each error, denial, interruption and question, and for each other incident."""
    for step in run.steps:
        if isinstance(step, Signal) and step.kind in ("interruption", "api-error"):
            yield Event(kind=step.kind, position=step.position, note=step.harmless)
        if not isinstance(step, ToolCall):
            continue
        if step.kind == "ask":
            yield Event(kind="ask", position=step.position)
        if step.outcome in ("error", "suspected-error"):
            yield Event(kind=step.outcome, position=step.result_position, note=step.harmless)
        elif step.outcome == "denied":
            yield Event(kind="denial", position=step.result_position, note=step.harmless)
    for incident in found:
        if incident.kind not in ("error", "denial", "interruption", "api-error", "abandonment"):
            yield Event(kind=incident.kind, position=incident.position)
    yield from (Event(kind="abandonment", position=at) for i in found for at in i.abandoned_at)
