"""`asymmetry check`."""

import os
from collections.abc import Iterable, Iterator
from contextlib import closing
from functools import partial
from typing import Annotated, Literal

import typer

from ..batch import Job, Outcome, read_page
from ..errors import InputError
from ..judge.baseline import Baseline
from ..judge.gate import Gate
from ..load import git
from ..load.changes import ChangedFiles
from ..load.config import Project, find_project
from ..load.config_model import FailOn
from ..load.discover import discover
from ..load.layout import boundary_of, relative_to, repository_root
from ..model import SkillReport
from ..plan import Options, plan_for
from . import options as shared
from .formats import Destinations, deliver, requested_files
from .running import outcomes_of
from .streams import print_message

Format = Literal["text", "concise", "json", "jsonl", "sarif", "github", "markdown"]

_FAILURES_NAMED = 5
_WAYS_TO_PASS = (
    "apply the fix given with each finding",
    "accept a finding: put <!-- asymmetry-ignore RULE: reason --> above it",
    'mark a skill as meant for a person: put interactive: "true" under its metadata',
    "accept today's findings and fail only on new ones: run `asymmetry baseline`",
)


@shared.with_options()
def check(
    targets: shared.TargetsArgument = None,
    format: Annotated[Format | None, shared.format_option()] = None,
    output: shared.OutputOption = None,
    also: shared.AlsoOption = None,
    show_info: Annotated[
        bool, typer.Option("--show-info", help="Show info findings. JSON always has them.")
    ] = False,
    fail_on: Annotated[
        FailOn | None, typer.Option(help="What makes it exit 1. By default, critical.")
    ] = None,
    min_score: Annotated[
        int | None, typer.Option(min=0, max=10, metavar="N", help="Exit 1 for a lower score.")
    ] = None,
    gate_interactive: shared.GateInteractiveOption = False,
    since: Annotated[
        str | None, typer.Option(metavar="REF", help="Check only what changed since a git ref.")
    ] = None,
    changed: Annotated[
        bool,
        typer.Option("--changed", help="The targets are changed files: check their skills."),
    ] = False,
    baseline: Annotated[
        str | None, typer.Option(metavar="FILE", help="Use this baseline, not the usual one.")
    ] = None,
    no_baseline: Annotated[
        bool, typer.Option("--no-baseline", help="Treat every finding as new.")
    ] = False,
    *,
    options: Options,
    jobs: shared.JobsOption = None,
) -> None:
    """Lint skills: findings with their source, one summary line, and an exit code."""
    if changed and since is not None:
        raise InputError("--since", "cannot be used with --changed")
    if baseline is not None and no_baseline:
        raise InputError("--baseline", "cannot be used with --no-baseline")
    files = requested_files(format, output, also, Format)
    names = [] if changed else targets or []
    project = find_project(names, options.config)
    gate = Gate(
        fail_on or project.config.fail_on,
        project.config.min_score if min_score is None else min_score,
        gate_interactive or project.config.gate_interactive,
    )
    to = Destinations(files, gate, show_info)
    known = _read_baseline(project, baseline, automatic=bool(options.config) and not no_baseline)
    changes = _changes(project, targets or [], since, changed)
    searched = [relative_to(boundary_of(os.curdir))] if changed else names or [os.curdir]
    found = changes.narrow(searched) if changes else discover(names, project)
    plan = plan_for(found, options, full=to.need_full_reports)

    failures: list[str] = []
    with closing(outcomes_of(plan, jobs, to.leave_room_for_progress)) as outcomes:
        judged = _judged(plan.jobs, outcomes, changes, known, gate, failures)
        readable = deliver(plan, judged, to, [known.path] if known else [], quiet_if_empty=changed)
    if failures:
        for failure in failures[:_FAILURES_NAMED]:
            print_message(f"failed: {failure}")
        if len(failures) > _FAILURES_NAMED:
            print_message(f"failed: {len(failures) - _FAILURES_NAMED:,} more")
        if files[0][0] in ("text", "github"):
            _advise(adopting=known is None and changes is None and gate.min_score is None)
    raise typer.Exit(2 if not readable else 1 if failures else 0)


def _read_baseline(project: Project, named: str | None, automatic: bool) -> Baseline | None:
    usual = project.baseline_file
    if named is None and not (automatic and (project.config.baseline or os.path.lexists(usual))):
        return None
    return Baseline.read(usual if named is None else named)


def _changes(
    project: Project, targets: list[str], since: str | None, changed: bool
) -> ChangedFiles | None:
    if since is None and not changed:
        return None
    if since is None:
        repository = repository_root(os.getcwd())
        deleted = git.deletions(repository) if repository else []
        return ChangedFiles([*targets, *deleted], project)
    tops = {git.repository_of(target, "--since") for target in targets or [os.curdir]}
    bases = {top: git.merge_base(since, top, "--since") for top in tops}
    return ChangedFiles([f for top in tops for f in git.changed_since(bases[top], top)], project)


def _judged(
    jobs: Iterable[Job],
    outcomes: Iterable[Outcome],
    changes: ChangedFiles | None,
    known: Baseline | None,
    gate: Gate,
    failures: list[str],
) -> Iterator[Outcome]:
    """The outcomes to report, marked by the baseline. Those that fail are added to `failures`."""
    for job, outcome in zip(jobs, outcomes, strict=True):
        skill = outcome if isinstance(outcome, SkillReport) else None
        if changes and not changes.should_report(outcome.path, skill):
            continue
        if skill is not None:
            outcome = skill = known.mark(skill, partial(read_page, job)) if known else skill
            known_unknown = known is not None and known.accepts_unknown(skill)
            if reason := gate.failure(skill, known_unknown=known_unknown):
                failures.append(f"{skill.path}: {reason}")
        yield outcome


def _advise(adopting: bool) -> None:
    print_message("To pass, do one of these:")
    for way in _WAYS_TO_PASS if adopting else _WAYS_TO_PASS[:-1]:
        print_message(f"  - {way}")
