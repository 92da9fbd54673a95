"""Running a plan for a command."""

import sys
import time
from collections.abc import Generator, Iterator
from contextlib import closing

from ..batch import Job, Outcome, run_job, run_jobs
from ..errors import InputError
from ..model import Problem, Report, SkillReport
from ..plan import Options, Plan, make_plan

_SECONDS_BEFORE_A_BAR = 0.5
_SKILLS_PER_REFRESH = 8


def outcomes_of(plan: Plan, jobs: int | None, bar: bool = True) -> Generator[Outcome, None, None]:
    """Each job's outcome. A run that proves to be long gets a progress bar, on a terminal."""
    due = time.monotonic() + _SECONDS_BEFORE_A_BAR
    with closing(run_jobs(plan.jobs, jobs)) as outcomes:
        for done, outcome in enumerate(outcomes, 1):
            yield outcome
            if bar and done < len(plan.jobs) and time.monotonic() > due and sys.stderr.isatty():
                yield from _with_bar(outcomes, done, len(plan.jobs))


def _with_bar(outcomes: Iterator[Outcome], done: int, total: int) -> Iterator[Outcome]:
    from rich.console import Console  # Slow to import, and most runs are short.
    from rich.progress import BarColumn, MofNCompleteColumn, Progress, TimeRemainingColumn

    columns = "Analysing", BarColumn(), MofNCompleteColumn(), TimeRemainingColumn()
    console = Console(stderr=True)
    # No refresh thread, which would make it unsafe to fork a replacement for a dead worker.
    with Progress(
        *columns,
        console=console,
        auto_refresh=False,
        transient=True,
        redirect_stdout=False,
        redirect_stderr=False,
        disable=console.is_dumb_terminal,
    ) as bar:
        task = bar.add_task("", total=total, completed=done)
        for count, outcome in enumerate(outcomes):
            bar.update(task, advance=1, refresh=count % _SKILLS_PER_REFRESH == 0)
            yield outcome


def run_plan(plan: Plan, jobs: int | None) -> Report:
    """Every skill's report. The caller prints `errors`, and exits 2 if there are any."""
    return plan.report(outcomes_of(plan, jobs))


def jobs_for(targets: list[str], options: Options) -> list[Job]:
    """The jobs of the targets. The first bad target raises InputError."""
    plan = make_plan(targets, options, full=True)
    if plan.errors:
        raise InputError(plan.errors[0].path, plan.errors[0].message)
    return plan.jobs


def one_job(target: str, options: Options) -> Job:
    """The job of a target that has to hold exactly one skill."""
    jobs = jobs_for([target], options)
    if len(jobs) > 1:
        example = jobs[0].target.file
        raise InputError(target, f"holds {len(jobs):,} skills; name one, such as {example}")
    return jobs[0]


def one_report(target: str, options: Options) -> SkillReport:
    outcome = run_job(one_job(target, options))
    if isinstance(outcome, Problem):
        raise InputError(outcome.path, outcome.message)
    return outcome
