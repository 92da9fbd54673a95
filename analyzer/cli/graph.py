"""`asymmetry graph`."""

from typing import Annotated, Literal, get_args

import typer

from ..render.graph import render_dot, render_mermaid
from . import options as shared
from .output import files_read, write_output
from .running import one_report

Format = Literal["mermaid", "dot"]


def graph(
    target: shared.TargetArgument,
    format: Annotated[
        Format | None, typer.Option(help="By default mermaid, or what --output's name implies.")
    ] = None,
    output: shared.OutputOption = None,
    host: shared.HostOption = None,
    given: shared.GivenOption = None,
    select: shared.SelectOption = None,
    ignore: shared.IgnoreOption = None,
    pedantic: shared.PedanticOption = False,
    config: shared.ConfigOption = None,
    no_config: shared.NoConfigOption = False,
) -> None:
    """Draw a skill's phases, marking where an unattended run stops."""
    options = shared.analysis_options(host, given, select, ignore, pedantic, config, no_config)
    skill = one_report(target, options)
    as_dot = shared.chosen_format(format, output, get_args(Format)) == "dot"
    text = render_dot(skill) if as_dot else render_mermaid(skill)
    write_output(text, output, [target, *files_read(skill)])
