"""`asymmetry graph`."""

from typing import Annotated, Literal

from ..plan import Options
from ..render.graph import render_dot, render_mermaid
from . import options as shared
from .output import files_read, write_output
from .running import one_report

Format = Literal["mermaid", "dot"]


@shared.with_options()
def graph(
    target: shared.TargetArgument,
    format: Annotated[Format | None, shared.format_option("mermaid")] = None,
    output: shared.OutputOption = None,
    *,
    options: Options,
) -> None:
    """Draw a skill's phases, marking where an unattended run stops."""
    skill = one_report(target, options)
    as_dot = shared.chosen_format(format, output, Format) == "dot"
    text = render_dot(skill) if as_dot else render_mermaid(skill)
    write_output(text, output, [target, *files_read(skill)])
