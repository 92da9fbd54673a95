"""`asymmetry report`."""

from contextlib import closing
from typing import Annotated, Literal

import typer

from ..plan import Options, make_plan
from . import options as shared
from .formats import Destinations, deliver, requested_files
from .running import outcomes_of

Format = Literal["text", "markdown", "html", "json", "jsonl"]


@shared.with_options()
def report(
    targets: shared.TargetsArgument = None,
    format: Annotated[Format | None, shared.format_option()] = None,
    output: shared.OutputOption = None,
    also: shared.AlsoOption = None,
    *,
    options: Options,
    jobs: shared.JobsOption = None,
) -> None:
    """Print the full report on a skill, or the readiness report on many."""
    to = Destinations(requested_files(format, output, also, Format))
    plan = make_plan(targets or [], options, full=True)
    with closing(outcomes_of(plan, jobs, to.leave_room_for_progress)) as outcomes:
        if not deliver(plan, outcomes, to):
            raise typer.Exit(2)
