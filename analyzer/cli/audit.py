"""`asymmetry audit`."""

from typing import TYPE_CHECKING, Annotated, Literal, get_args

import typer

from ..errors import InputError
from ..runs.audit import audit_runs, transcript_files
from ..runs.project_docs import document_paths
from ..runs.render import render_markdown, render_text
from . import options as shared
from .output import Output, print_problems

if TYPE_CHECKING:
    from ..load.settings import Settings
    from ..load.skill import Skill
    from ..plan import Options

Format = Literal["text", "markdown", "json"]

_SKILL = "A skill that the runs used, to tie failures to its lines. Repeatable."
_SETTINGS = "A Claude Code settings file, whose rules the proposals respect. Repeatable."


def audit(
    transcripts: shared.TranscriptsArgument,
    format: Annotated[
        Format | None, typer.Option(help="By default text, or what --output's name implies.")
    ] = None,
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
    host: shared.HostOption = None,
    given: shared.GivenOption = None,
    config: shared.ConfigOption = None,
    no_config: shared.NoConfigOption = False,
) -> None:
    """Say what went wrong in recorded runs, and why."""
    options = shared.analysis_options(host, given, config=config, no_config=no_config)
    skills = _load_skills(skill, options) if skill else []
    inputs = [path for path, _ in transcript_files(transcripts)]
    inputs += [*(settings or ()), *(loaded.source.path for loaded, _ in skills)]
    destination = Output(output, inputs + (document_paths(project) if project else []))
    result = audit_runs(
        transcripts,
        skills=skills,
        goal=goal,
        headless=headless,
        settings_files=settings or (),
        project=project,
    )
    print_problems(result.errors, result.skipped)
    chosen = shared.chosen_format(format, output, get_args(Format))
    if result.runs or chosen == "json":
        with destination:
            if chosen == "text":
                destination.write(render_text(result, destination.color))
            else:
                destination.write(result.to_json() if chosen == "json" else render_markdown(result))
    raise typer.Exit(2 if result.errors else 0)


def _load_skills(targets: list[str], options: "Options") -> "list[tuple[Skill, Settings]]":
    from ..load.targets import load_skill
    from ..plan import make_plan

    plan = make_plan(targets, options)
    if plan.errors:
        raise InputError(plan.errors[0].path, plan.errors[0].message)
    return [(load_skill(job.target), job.settings) for job in plan.jobs]
