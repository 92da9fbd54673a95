"""`asymmetry review`."""

from dataclasses import replace
from typing import Annotated

import typer

from ..batch import attempt
from ..errors import InputError
from ..load.answers import Answers, Reply, read_answers, read_json
from ..model import Problem
from ..plan import Options, Plan, make_plan
from ..render.wording import count
from ..review import FileQuestions, count_dropped, questions_by_file, questions_json, with_reply
from . import options as shared
from .lock import one_writer
from .output import print_problems, write_output
from .streams import print_message


@shared.with_options("host", "config", "no_config")
def review(
    targets: shared.TargetsArgument = None,
    answers: Annotated[
        str | None,
        typer.Option("--answers", metavar="FILE", help="Store these answers; - is standard input."),
    ] = None,
    everything: Annotated[
        bool, typer.Option("--all", help="List every sentence, with any stored answer.")
    ] = False,
    output: shared.OutputOption = None,
    *,
    options: Options,
) -> None:
    """List the doubtful sentences as JSON, for a person or an agent to decide."""
    if "-" in (targets or ()):
        raise InputError("-", "pasted text has no path to store answers under")
    if answers is not None and (not options.config or everything or output is not None):
        raise InputError("--answers", "cannot be used with --all, --output or --no-config")
    plan = make_plan(targets or [], options)
    if answers is None:
        pages, errors = _read(plan, plan.project.answers)
        listed = [replace(page, open=page.questions) for page in pages] if everything else pages
        inputs = [*plan.inputs, *(page.path for page in pages)]
        write_output(questions_json(listed, errors), output, inputs)
    else:
        errors = _store(plan, answers)
        plan = make_plan(targets or [], options)  # What it skipped may be gone from the file.
    print_problems(errors, plan.skipped)
    if errors:
        raise typer.Exit(2)


def _read(plan: Plan, answers: Answers) -> tuple[list[FileQuestions], list[Problem]]:
    pages, errors = [], list(plan.errors)
    for job in plan.jobs:
        outcome = attempt(
            replace(job, settings=replace(job.settings, answers=answers)), questions_by_file
        )
        if isinstance(outcome, Problem):
            errors.append(outcome)
        else:
            pages += outcome
    return pages, errors


def _store(plan: Plan, reply_file: str) -> list[Problem]:
    reply, path = read_json(reply_file, Reply).answers, plan.project.answers_file
    with one_writer(path):
        stored = read_answers(path)  # Another command may have written it since the plan.
        pages, errors = _read(plan, stored)
        if not pages:
            return errors
        after = with_reply(stored, pages, reply, reply_file)
        write_output(after.as_json(), path, [reply_file])
    if expired := count_dropped(stored, pages):
        print_message(f"Dropped {count(expired, 'stored answer')} that matched nothing.")
    total = count(sum(map(len, after.files.values())), "answer")
    pages, _ = _read(plan, after)  # An answer can uncover a finding in code.
    left = count(sum({page.path: len(page.open) for page in pages}.values()), "question")
    print_message(f"Wrote {path}: {total}, with {left} left open. Commit it.")
    return errors
