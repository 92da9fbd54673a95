"""`asymmetry repair`."""

from typing import Annotated, Literal

import typer

from ..errors import InputError
from ..load.targets import load_skill
from ..pipeline import analyze_skill
from ..plan import Options
from ..render.escape import diff_for_terminal
from ..render.json_report import render_ascii_json
from ..runs.audit import transcript_files
from ..runs.outline import as_markdown, as_text
from ..runs.repair.propose import propose_repair
from ..runs.repair.render import proposal_outline
from . import options as shared
from .output import OutputWriter, files_read, print_problems
from .running import one_job
from .streams import print_message

Format = Literal["text", "markdown", "json", "diff"]

_SKILL = "The skill to repair: a file, a folder or an installed skill's name."
_PROTECT = "Reject a candidate that touches a path matching this. Repeatable."


@shared.with_options("host", "given", "config", "no_config")
def repair(
    skill: Annotated[str, typer.Argument(metavar="SKILL", help=_SKILL)],
    transcripts: shared.TranscriptsArgument,
    format: Annotated[Format | None, shared.format_option()] = None,
    output: shared.OutputOption = None,
    protect: Annotated[list[str] | None, typer.Option(metavar="GLOB", help=_PROTECT)] = None,
    headless: shared.HeadlessOption = False,
    *,
    options: Options,
) -> None:
    """Propose a repair to a skill from what went wrong in recorded runs. Nothing is changed."""
    if skill == "-" and "-" in transcripts:
        raise InputError("-", "standard input cannot hold both the skill and a transcript")
    job = one_job(skill, options)
    loaded = load_skill(job.target)
    inputs = [job.target.file, *files_read(analyze_skill(loaded, job.settings))]
    destination = OutputWriter(
        output, [*inputs, *(path for path, _ in transcript_files(transcripts))]
    )
    proposal = propose_repair(
        loaded, job.settings, transcripts, protect=protect or (), headless=headless
    )
    print_problems(proposal.errors, proposal.skipped)
    chosen = shared.chosen_format(format, output, Format)
    if proposal.runs or chosen == "json":
        with destination:
            if chosen == "diff":
                shown = destination.is_terminal
                destination.write(diff_for_terminal(proposal.diff) if shown else proposal.diff)
                rest = proposal_outline(proposal.model_copy(update={"diff": ""}))
                for line in as_text(rest).splitlines():
                    print_message(line)
            elif chosen == "json":
                destination.write(render_ascii_json(proposal))
            else:
                render = as_text if chosen == "text" else as_markdown
                destination.write(render(proposal_outline(proposal)))
    raise typer.Exit(2 if proposal.errors else 0)
