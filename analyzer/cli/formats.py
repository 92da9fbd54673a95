"""Writing one run's results in one or several formats."""

import os
import sys
from collections.abc import Iterable
from contextlib import ExitStack
from dataclasses import dataclass
from typing import get_args

from ..batch import Outcome
from ..checks.team import any_rule
from ..errors import InputError
from ..judge.gate import Gate
from ..load.did_you_mean import did_you_mean
from ..load.layout import boundary_of, repository_root
from ..model import Problem, Report
from ..plan import Plan
from ..render.check import render_check
from ..render.code_hosts import RepositoryView
from ..render.github import render_annotations
from ..render.json_report import render_json, render_json_line
from ..render.sarif import past_limit, render_sarif
from .options import chosen_format
from .output import OutputWriter, files_read, print_problems
from .streams import print_message


@dataclass(frozen=True)
class Destinations:
    """Each format that was asked for, with its file, or None for standard output."""

    files: list[tuple[str, str | None]]
    gate: Gate | None = None
    """Set by `check`, for which `text` means findings with their source and not the report."""
    show_info: bool = False

    @property
    def need_full_reports(self) -> bool:
        return not self.gate or any(format in ("markdown", "html") for format, _ in self.files)

    @property
    def leave_room_for_progress(self) -> bool:
        return not (("jsonl", None) in self.files and sys.stdout.isatty())


def requested_files(
    format: str | None, output: str | None, also: list[str] | None, formats: object
) -> list[tuple[str, str | None]]:
    offered = get_args(formats)
    files = [(chosen_format(format, output, formats), None if output == "-" else output)]
    for request in also or ():
        name, _, path = request.partition("=")
        if not path:
            raise InputError("--also", f"`{request}` is not FORMAT=FILE, as in sarif=out.sarif")
        if name not in offered:
            near = did_you_mean(name, offered) or f"; choose from {', '.join(offered)}"
            raise InputError("--also", f"unknown format `{name}`{near}")
        files.append((name, None if path == "-" else path))
    places = [os.path.realpath(path) for _, path in files if path]
    if len(set(places)) < len(places):
        raise InputError("--also", "two formats are sent to the same file")
    return files


def deliver(
    plan: Plan,
    outcomes: Iterable[Outcome],
    to: Destinations,
    inputs: Iterable[str] = (),
    quiet_if_empty: bool = False,
) -> bool:
    """Writes every format and prints the problems. Returns whether there was no error.

    Reports are kept in memory only if some format other than JSON Lines needs them all.
    """
    inputs = [*plan.inputs, *inputs]
    with ExitStack() as stack:
        outputs = [
            (name, stack.enter_context(OutputWriter(path, inputs))) for name, path in to.files
        ]
        streams = [output for name, output in outputs if name == "jsonl"]
        for stream in streams:
            stream.write("".join(render_json_line(item, "error") for item in plan.errors))
            stream.write("".join(render_json_line(item, "skipped") for item in plan.skipped))
        kept: list[Outcome] = []
        for outcome in outcomes:
            failed = isinstance(outcome, Problem)
            if not isinstance(outcome, Problem):
                for _, output in outputs:
                    output.protect(files_read(outcome))
            for stream in streams:
                stream.write(render_json_line(outcome, "error" if failed else "skill"))
            if failed or len(streams) < len(outputs):
                kept.append(outcome)
        report = plan.report(kept)
        print_problems(report.errors, report.skipped)
        for name, output in outputs:
            if quiet_if_empty and not report.skills and name in ("text", "concise"):
                continue
            if name != "jsonl":
                output.write(_render(name, report, plan, to, output.color))
    return not report.errors


def _view(plan: Plan, to: Destinations) -> RepositoryView:
    # A job may check the repository out into a folder, and run beside it.
    root = repository_root(plan.project.root) or boundary_of(os.curdir)
    return RepositoryView(root, to.gate or Gate(), to.show_info)


def _render(format: str, report: Report, plan: Plan, to: Destinations, color: bool) -> str:
    match format:
        case "json":
            return render_json(report)
        case "sarif":
            if warning := past_limit(report, _view(plan, to)):
                print_message(f"warning: {warning}")
            folders = plan.project.rule_folders
            return render_sarif(report, _view(plan, to), lambda rule_id: any_rule(rule_id, folders))
        case "github":
            return render_annotations(report, _view(plan, to))
        case _ if report.errors and not report.skills:
            return ""  # The errors are all that there is for a person to read.
        # The full reports are slow to import, and `check` seldom needs them.
        case "markdown":
            from ..render.markdown import render_markdown

            return render_markdown(report)
        case "html":
            from ..render.html import render_html

            return render_html(report)
        case "text" if not to.gate:
            from ..render.text import render_text

            return render_text(report, color=color)
        case _:
            concise = format == "concise"
            return render_check(report, concise=concise, show_info=to.show_info, color=color)
