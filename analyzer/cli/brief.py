"""`asymmetry brief`."""

from dataclasses import replace
from typing import Annotated, Literal

import typer

from ..brief.build import checked_here
from ..errors import InputError
from ..load.targets import load_skill
from ..pipeline import brief_skill
from ..plan import Options
from ..render.brief import render_brief
from ..render.json_report import render_json
from . import options as shared
from .output import use_color, write_output
from .running import one_job

Format = Literal["text", "json"]

_GIVEN = "An input that the caller supplies. A value goes into the command line. Repeatable."
_HERE = "Check the variables and programs on this machine, and exit 1 if one is missing."


@shared.with_options("host", "select", "ignore", "pedantic", "config", "no_config")
def brief(
    target: shared.TargetArgument,
    format: Annotated[Format | None, shared.format_option()] = None,
    output: shared.OutputOption = None,
    given: Annotated[list[str] | None, typer.Option(metavar="NAME[=VALUE]", help=_GIVEN)] = None,
    here: Annotated[bool, typer.Option("--here", help=_HERE)] = False,
    *,
    options: Options,
) -> None:
    """Say what a caller must supply before delegating a skill."""
    pairs = [item.partition("=") for item in given or ()]
    if any(equals and not (name.strip() and value) for name, equals, value in pairs):
        raise InputError("--given", "takes NAME or NAME=VALUE, and neither may be empty")
    names = shared.split_names([name for name, _, _ in pairs])
    job = one_job(target, replace(options, given=names))
    values = {name.strip(): value for name, _, value in pairs if value}
    result = brief_skill(load_skill(job.target), job.settings, values)
    if here:
        result = checked_here(result)
    if shared.chosen_format(format, output, Format) == "json":
        text = render_json(result)
    else:
        text = render_brief(result, color=use_color(output))
    write_output(text, output, [target, job.target.file, *result.files])
    if result.missing:
        raise typer.Exit(1)
