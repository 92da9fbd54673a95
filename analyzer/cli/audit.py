"""`asymmetry audit`."""

from typing import Annotated, Literal

import typer

from ..load.targets import load_skill
from ..plan import Options
from ..render.json_report import render_ascii_json
from ..runs.audit import audit_runs, transcript_files
from ..runs.outline import as_markdown, as_text
from ..runs.project_docs import document_paths
from ..runs.render import audit_outline
from . import options as shared
from .output import OutputWriter, print_problems
from .running import jobs_for

Format = Literal["text", "markdown", "json"]

_SKILL = "A skill that the runs used, to tie failures to its lines. Repeatable."
_SETTINGS = "A Claude Code settings file, whose rules the proposals respect. Repeatable."


@shared.with_options("host", "given", "config", "no_config")
def audit(
    transcripts: shared.TranscriptsArgument,
    format: Annotated[Format | None, shared.format_option()] = None,
    output: shared.OutputOption = None,
    goal: Annotated[
        str | None, typer.Option(help="What the runs were for. By default, the first request.")
    ] = None,
    skill: Annotated[list[str] | None, typer.Option(metavar="TARGET", help=_SKILL)] = None,
    settings: Annotated[list[str] | None, typer.Option(metavar="FILE", help=_SETTINGS)] = None,
    project: Annotated[
        str | None, typer.Option(metavar="FOLDER", help="Look for stale documents here.")
    ] = None,
    headless: shared.HeadlessOption = False,
    *,
    options: Options,
) -> None:
    """Say what went wrong in recorded runs, and why."""
    jobs = jobs_for(skill, options) if skill else []
    skills = [(load_skill(job.target), job.settings) for job in jobs]
    inputs = [path for path, _ in transcript_files(transcripts)]
    inputs += [*(settings or ()), *(loaded.source.path for loaded, _ in skills)]
    destination = OutputWriter(output, inputs + (document_paths(project) if project else []))
    result = audit_runs(
        transcripts,
        skills=skills,
        goal=goal,
        headless=headless,
        settings_files=settings or (),
        project=project,
    )
    print_problems(result.errors, result.skipped)
    chosen = shared.chosen_format(format, output, Format)
    if result.runs or chosen == "json":
        with destination:
            if chosen == "json":
                destination.write(render_ascii_json(result))
            elif chosen == "markdown":
                destination.write(as_markdown(audit_outline(result)))
            else:
                destination.write(as_text(audit_outline(result), destination.color))
    raise typer.Exit(2 if result.errors else 0)
