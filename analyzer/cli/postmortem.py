"""`asymmetry postmortem`."""

import os
from typing import Annotated

import typer

from ..errors import InputError
from ..render.escape import terminal
from ..runs.audit import audit_runs
from ..runs.postmortem import LogEntry, append, entry_of, new_entry, render_entry
from .lock import one_writer
from .output import OutputWriter, print_problems, write_output
from .streams import writing

_LOG = os.path.join(".forensics", "POSTMORTEMS.md")
_FILLED = "By default it comes from the table of causes, or is marked as open."


def postmortem(
    command: Annotated[str | None, typer.Option(help="The command that failed.")] = None,
    error: Annotated[str | None, typer.Option(help="What it printed.")] = None,
    context: Annotated[str, typer.Option(help="What was being done.")] = "",
    cause: Annotated[str | None, typer.Option(help=f"The root cause. {_FILLED}")] = None,
    rule: Annotated[str | None, typer.Option(help=f"How to prevent it. {_FILLED}")] = None,
    transcripts: Annotated[
        list[str] | None,
        typer.Option("--from", metavar="TRANSCRIPT", help="Log an audit's failures. Repeatable."),
    ] = None,
    log: Annotated[str, typer.Option(metavar="FILE", help="The log to append to.")] = _LOG,
) -> None:
    """Add a failure to the log, and point out earlier ones like it."""
    if not log or log == "-":
        raise InputError("--log", "needs the name of a file")
    OutputWriter(log, transcripts or ())  # Refuses a log that is a skill or an input.
    unread = False
    if transcripts:
        if any(value is not None for value in (command, error, cause, rule)):
            raise InputError("--from", "cannot be used with --command, --error, --cause or --rule")
        result = audit_runs(transcripts)
        print_problems(result.errors, result.skipped)
        entries = [entry_of(failure, result.runs, context) for failure in result.failures]
        unread = bool(result.errors)
    elif command and command.strip() and error and error.strip():
        entries = [new_entry(command, error, context, cause, rule)]
    else:
        raise InputError("postmortem", "needs --command and --error, or --from TRANSCRIPT")
    if entries:
        receipts = "".join(_confirmation(log, entry) for entry in _append_or_print(log, entries))
        write_output(receipts or terminal(f"Already in {log}, so nothing was added.") + "\n", None)
    elif not unread:
        write_output("The audit found nothing to fix, so nothing was logged.\n", None)
    raise typer.Exit(2 if unread else 0)


def _append_or_print(log: str, entries: list[LogEntry]) -> list[LogEntry]:
    """Appends the entries and returns the new ones. If that fails, it prints them instead."""
    try:
        with writing(log):
            os.makedirs(os.path.dirname(log) or os.curdir, exist_ok=True)
            with one_writer(log):
                return append(log, entries)
    except InputError as error:
        write_output("\n".join(map(render_entry, entries)), None)
        kept = "the log is unchanged, and the entry was printed"
        raise InputError(log, f"{error.message}; {kept}") from None


def _confirmation(log: str, entry: LogEntry) -> str:
    lines = [
        f"Logged in {log}: {entry.title}",
        f"  Root cause: {entry.cause or 'open'}",
        f"  Preventive rule: {entry.rule or 'open'}",
    ]
    lines += [f"  Seen before: {entry.seen_before}"] if entry.seen_before else []
    return "".join(f"{terminal(line)}\n" for line in lines)
