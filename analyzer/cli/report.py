"""`asymmetry report`."""

from contextlib import closing
from typing import Annotated, Literal, get_args

import typer

from ..plan import make_plan
from . import options as shared
from .formats import Destinations, deliver, requested_files
from .running import outcomes_of

Format = Literal["text", "markdown", "html", "json", "jsonl"]


def report(
    targets: shared.TargetsArgument = None,
    format: Annotated[
        Format | None, typer.Option(help="By default text, or what --output's name implies.")
    ] = None,
    output: shared.OutputOption = None,
    also: shared.AlsoOption = None,
    host: shared.HostOption = None,
    given: shared.GivenOption = None,
    select: shared.SelectOption = None,
    ignore: shared.IgnoreOption = None,
    pedantic: shared.PedanticOption = False,
    config: shared.ConfigOption = None,
    no_config: shared.NoConfigOption = False,
    jobs: shared.JobsOption = None,
) -> None:
    """Print the full report on a skill, or the readiness report on many."""
    to = Destinations(requested_files(format, output, also, get_args(Format)))
    options = shared.analysis_options(host, given, select, ignore, pedantic, config, no_config)
    plan = make_plan(targets or [], options, full=True)
    with closing(outcomes_of(plan, jobs, to.leave_room_for_progress)) as outcomes:
        if not deliver(plan, outcomes, to):
            raise typer.Exit(2)
