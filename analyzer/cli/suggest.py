"""`asymmetry suggest`."""

import os
import re
import shlex
import sys
from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from typing import Annotated, Literal

import typer

from ..batch import Job
from ..errors import InputError
from ..fixes.json_report import suggest_report
from ..fixes.offers import Offer, make_offer, reconcile
from ..fixes.patch import Patch, make_patch
from ..fixes.trial import Trial, try_edits
from ..load import layout
from ..load.targets import Target, load_skill
from ..model import Edit, SkillReport
from ..pipeline import analyze_skill
from ..plan import Options, make_plan
from ..render.escape import diff_for_terminal
from ..render.json_report import render_ascii_json
from ..render.suggestions import render_suggestions
from ..render.wording import count
from . import options as shared
from .output import OutputWriter, files_read, print_problems
from .running import run_plan
from .streams import print_message

Format = Literal["diff", "json"]


@shared.with_options()
def suggest(
    targets: shared.TargetsArgument = None,
    format: Annotated[Format | None, shared.format_option("diff")] = None,
    output: shared.OutputOption = None,
    opt_in: Annotated[
        str | None,
        typer.Option(
            metavar="FLAG",
            help="Let a caller pass each approval with this argument, such as --yes.",
        ),
    ] = None,
    *,
    options: Options,
    jobs: shared.JobsOption = None,
) -> None:
    """Print fixes as a unified diff for `git apply`. No skill is changed."""
    if opt_in is not None and not re.fullmatch(r"-{0,2}\w[\w:=.-]{0,60}", opt_in, re.ASCII):
        raise InputError("--opt-in", "must be one word, such as `--yes` or `mode:auto`")
    plan = make_plan(targets or [], replace(options, opt_in=opt_in), full=True)
    with OutputWriter(output, plan.inputs) as out:
        report = run_plan(plan, jobs)
        out.protect(path for skill in report.skills for path in files_read(skill))
        by_path = {job.target.path: job for job in plan.jobs}
        offers = [make_offer(s, _not_on_disk(by_path[s.path].target)) for s in report.skills]
        reconcile(offers, partial(_retry, by_path))
        patch = make_patch(edit for o in offers if not o.no_diff for edit in o.edits)
        if shared.chosen_format(format, output, Format) == "json":
            out.write(render_ascii_json(suggest_report(report, offers, patch)))
        else:
            text = patch.diff.decode(errors="backslashreplace")
            out.write(diff_for_terminal(text) if out.is_terminal else patch.diff)
            _explain(offers, patch)
    print_problems(report.errors, report.skipped)
    if report.errors:
        raise typer.Exit(2)


def _not_on_disk(target: Target) -> str | None:
    if target.text is not None:
        return "the skill is pasted text, not a file"
    return "the skill is inside an archive" if target.member else None


def _retry(jobs: dict[str, Job], before: SkillReport, edits: Sequence[Edit]) -> Trial:
    job = jobs[before.path]
    assess = partial(analyze_skill, settings=job.settings)
    return try_edits(load_skill(job.target), before, edits, assess)


def _explain(offers: Sequence[Offer], patch: Patch) -> None:
    for offer in offers:
        if offer.skill.findings or len(offers) == 1:
            print(render_suggestions(offer.skill, offer.no_diff), file=sys.stderr)
    patched = [offer for offer in offers if offer.fixes and not offer.no_diff]
    if not patched:
        if offers:
            print_message("The diff is empty.")
        return
    edits = count(sum(len(offer.fixes) for offer in patched), "fix", "fixes")
    # From a subfolder, git passes over the files outside it without a word.
    here = os.path.realpath(os.curdir)
    paths = (os.path.realpath(edit.path) for offer in patched for edit in offer.edits)
    is_here = all(layout.is_within(path, here) for path in paths)
    git = "git" if is_here else f"git -C {shlex.quote(patch.folder)}"
    print_message(
        f"{edits} for {len(patched):,} of {count(len(offers), 'skill')}. Nothing was changed: "
        f"read the diff, then pipe it to `{git} apply`."
    )
