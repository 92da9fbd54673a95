"""The command line. Argument handling only."""

import os
import signal
import sys
from collections.abc import Iterable
from importlib import import_module
from typing import Annotated

import typer

from ..errors import InputError
from ..version import version
from .streams import PipeClosed, guard_streams, print_message

# Each is a module here with a function of the same name. Only the one that runs is imported.
COMMANDS = (
    "check",
    "report",
    "diff",
    "graph",
    "suggest",
    "brief",
    "baseline",
    "review",
    "explain",
    "audit",
    "repair",
    "postmortem",
)

_INTERRUPTED = 130
_PIPE_CLOSED = 141


def build_app(commands: Iterable[str] = COMMANDS) -> typer.Typer:
    app = typer.Typer(
        add_completion=False,
        no_args_is_help=True,
        pretty_exceptions_enable=False,
        rich_markup_mode=None,
        context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
    )

    def show_version(wanted: bool) -> None:
        if wanted:
            print(f"asymmetry {version()}")
            raise typer.Exit

    option = typer.Option("--version", callback=show_version, help="Print the version and exit.")

    @app.callback()
    def root(version: Annotated[bool, option] = False) -> None:
        """Find where an Agent Skill hangs, guesses or goes quietly wrong when run unattended.

        Exit codes: 0 passed, 1 a gate failed, 2 bad usage or an input that could not be read.
        """

    for name in commands:
        app.command(name)(getattr(import_module(f".{name}", __name__), name))
    return app


def run(arguments: list[str]) -> int:
    """Runs one command line, and returns its exit code."""
    first = arguments[0] if arguments else ""
    wanted = [first] if first in COMMANDS else [] if first == "--version" else COMMANDS
    try:
        build_app(wanted)(arguments, prog_name="asymmetry")
    except InputError as error:
        print_message(f"error: {error}")
        return 2
    except SystemExit as stop:
        return stop.code if isinstance(stop.code, int) else int(stop.code is not None)
    return 0


def main() -> None:
    guard_streams()
    # numpy reads this on import. The tagger's matrices are small, so more threads would only spin.
    os.environ["OPENBLAS_NUM_THREADS"] = "1"
    # Unwinding on SIGTERM too removes a half-written output file.
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        code = run(sys.argv[1:])
    except KeyboardInterrupt:
        code = _INTERRUPTED
    except (PipeClosed, BrokenPipeError):
        code = _PIPE_CLOSED
    if code in (_INTERRUPTED, _PIPE_CLOSED):
        os._exit(code)  # An orderly exit would wait for the workers, and flush into a closed pipe.
    sys.exit(code)
