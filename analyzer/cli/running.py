"""Running a plan for a command."""

from collections.abc import Generator
from contextlib import closing

from ..batch import Job, Outcome, run_job, run_jobs
from ..errors import InputError
from ..model import Problem, Report, SkillReport
from ..plan import Options, Plan, make_plan
from .progress import with_progress


def outcomes_of(plan: Plan, jobs: int | None, bar: bool = True) -> Generator[Outcome, None, None]:
    with closing(run_jobs(plan.jobs, jobs)) as outcomes:
        yield from with_progress(outcomes, len(plan.jobs)) if bar else outcomes


def run_plan(plan: Plan, jobs: int | None) -> Report:
    """Every skill's report. The caller prints `errors`, and exits 2 if there are any."""
    return plan.report(outcomes_of(plan, jobs))


def jobs_for(targets: list[str], options: Options) -> list[Job]:
    """For a command that cannot go on without every target. The first bad one raises InputError."""
    plan = make_plan(targets, options, full=True)
    if plan.errors:
        raise InputError(plan.errors[0].path, plan.errors[0].message)
    return plan.jobs


def one_job(target: str, options: Options) -> Job:
    """For a command that takes a single skill. `load_skill(job.target)` gives its text."""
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
