"""`asymmetry baseline`."""

import os
from typing import Annotated

import typer

from ..errors import InputError
from ..judge.baseline import Baseline
from ..plan import Options, make_plan
from ..render.wording import count
from . import options as shared
from .lock import one_writer
from .output import files_read, print_problems, write_output
from .running import run_plan
from .streams import print_message


@shared.with_options()
def baseline(
    targets: shared.TargetsArgument = None,
    output: Annotated[
        str | None,
        typer.Option("--output", "-o", metavar="FILE", help="Write here, not to the usual file."),
    ] = None,
    *,
    options: Options,
    jobs: shared.JobsOption = None,
) -> None:
    """Accept today's findings, so that `check` fails only on new ones."""
    if "-" in (targets or ()):
        raise InputError("-", "pasted text has no path to record in a baseline")
    plan = make_plan(targets or [], options)
    path = plan.project.baseline_file if output is None else output
    _stored(path)  # A file that is no baseline is refused before the long part.
    report = run_plan(plan, jobs)
    print_problems(report.errors, report.skipped)
    if report.skills:
        inputs = [*plan.inputs, *(file for skill in report.skills for file in files_read(skill))]
        with one_writer(path):
            after = _stored(path).updated(report.skills)
            write_output(after.as_json(), path, inputs)
        findings = count(sum(len(entry.findings) for entry in after.skills.values()), "finding")
        print_message(
            f"Wrote {path}: {findings} in {count(len(after.skills), 'skill')}. Commit it."
        )
    if report.errors:
        raise typer.Exit(2)


def _stored(path: str) -> Baseline:
    has_content = os.path.isfile(path) and os.path.getsize(path) > 0
    return Baseline.read(path) if has_content else Baseline(path, {})
