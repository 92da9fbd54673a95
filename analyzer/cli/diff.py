"""`asymmetry diff`."""

from contextlib import ExitStack
from typing import Annotated, Literal

import typer

from ..history import compare_with
from ..judge.gate import Gate
from ..load.config import find_project
from ..model import Report
from ..plan import Options, Plan
from ..render.diff import render_diff
from . import options as shared
from .formats import requested_files
from .output import OutputWriter, files_read, print_problems
from .running import run_plan

Format = Literal["text", "markdown", "json"]


@shared.with_options()
def diff(
    ref: Annotated[str, typer.Argument(metavar="REF", help="A branch, tag or commit.")],
    targets: Annotated[
        list[str] | None,
        typer.Argument(metavar="PATH", help="Where the skills are. By default, this folder."),
    ] = None,
    format: Annotated[Format | None, shared.format_option()] = None,
    output: shared.OutputOption = None,
    also: shared.AlsoOption = None,
    gate_interactive: shared.GateInteractiveOption = False,
    *,
    options: Options,
    jobs: shared.JobsOption = None,
) -> None:
    """Show what has changed in each skill's readiness since a git ref.

    It exits 1 when a verdict gets worse or a critical finding is new.
    """
    files = requested_files(format, output, also, Format)
    configured = find_project(targets or [], options.config).config
    gate = Gate(gate_interactive=gate_interactive or configured.gate_interactive)
    inputs: list[str] = []

    def run(plan: Plan) -> Report:
        report = run_plan(plan, jobs)
        inputs.extend([*plan.inputs, *(path for s in report.skills for path in files_read(s))])
        return report

    comparison = compare_with(ref, targets or [], options, gate, run)
    print_problems(comparison.errors, comparison.skipped)
    with ExitStack() as stack:
        for name, path in files:
            to = stack.enter_context(OutputWriter(path, inputs))
            to.write(render_diff(comparison, name, color=to.color))
    raise typer.Exit(2 if comparison.errors else int(any(s.fails for s in comparison.skills)))
