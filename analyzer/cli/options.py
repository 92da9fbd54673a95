"""The arguments and options that mean the same in every command."""

import os
from collections.abc import Callable
from functools import wraps
from inspect import Parameter, Signature, signature
from typing import Annotated, Any, get_args

import typer

from ..errors import InputError
from ..model import Host
from ..plan import Options

Command = Callable[..., None]

_TARGET = "A file, a folder, a bundle, an installed skill's name, or - for standard input."
_TRANSCRIPT = "A recorded run, a folder of them, or - for standard input."

TargetArgument = Annotated[str, typer.Argument(metavar="TARGET", help=_TARGET)]
TargetsArgument = Annotated[
    list[str] | None,
    typer.Argument(metavar="TARGET", help=f"{_TARGET} By default, the current folder."),
]
TranscriptsArgument = Annotated[
    list[str], typer.Argument(metavar="TRANSCRIPT...", help=_TRANSCRIPT)
]
HeadlessOption = Annotated[
    bool, typer.Option("--headless", help="Nobody attended the runs, whatever they record.")
]
OutputOption = Annotated[
    str | None,
    typer.Option("--output", "-o", metavar="FILE", help="Write here, not to standard output."),
]
GateInteractiveOption = Annotated[
    bool,
    typer.Option("--gate-interactive", help="Let skills that are meant for a person fail too."),
]
JobsOption = Annotated[
    int | None,
    typer.Option(
        "--jobs", "-j", min=1, metavar="N", help="The most processes. By default, one a core."
    ),
]
AlsoOption = Annotated[
    list[str] | None,
    typer.Option("--also", metavar="FORMAT=FILE", help="Write another format too. Repeatable."),
]

_HOST = "The agent that runs the skill. By default it is inferred."
_GIVEN = "An input that the caller supplies. Repeatable."
_SELECT = "Run only a rule, kind or category. Repeat it, or separate with commas."
_IGNORE = "Leave out a rule, kind or category. Repeat it, or separate with commas."
_PEDANTIC = "Show and count low-confidence findings too."
_CONFIG = "Use this configuration, not the nearest one."
_NO_CONFIG = "Ignore any configuration, baseline and answers found."

_FORMAT_BY_SUFFIX = {
    ".diff": "diff",
    ".dot": "dot",
    ".gv": "dot",
    ".htm": "html",
    ".html": "html",
    ".json": "json",
    ".jsonl": "jsonl",
    ".md": "markdown",
    ".patch": "diff",
    ".sarif": "sarif",
}


def with_options(*names: str) -> Callable[[Command], Command]:
    """Gives a command the flags of `_options`, all or those named, as its `options` parameter."""
    flags = [p for p in signature(_options).parameters.values() if not names or p.name in names]

    def decorate(command: Command) -> Command:
        @wraps(command)
        def run(**values: Any) -> None:
            options = _options(**{flag.name: values.pop(flag.name) for flag in flags})
            command(options=options, **values)

        # Typer builds the command line from the signature.
        own = signature(command).parameters.values()
        shown = [each for p in own for each in (flags if p.name == "options" else [p])]
        vars(run)["__signature__"] = Signature(
            [p.replace(kind=Parameter.KEYWORD_ONLY) for p in shown]
        )
        return run

    return decorate


def _options(
    host: Annotated[Host | None, typer.Option(help=_HOST)] = None,
    given: Annotated[list[str] | None, typer.Option(metavar="NAME", help=_GIVEN)] = None,
    select: Annotated[list[str] | None, typer.Option(metavar="RULE", help=_SELECT)] = None,
    ignore: Annotated[list[str] | None, typer.Option(metavar="RULE", help=_IGNORE)] = None,
    pedantic: Annotated[bool, typer.Option("--pedantic", help=_PEDANTIC)] = False,
    config: Annotated[str | None, typer.Option(metavar="FILE", help=_CONFIG)] = None,
    no_config: Annotated[bool, typer.Option("--no-config", help=_NO_CONFIG)] = False,
) -> Options:
    if config is not None and no_config:
        raise InputError("--config", "cannot be used with --no-config")
    return Options(
        host=host,
        given=split_names(given),
        select=split_names(select),
        ignore=split_names(ignore),
        pedantic=pedantic,
        config=not no_config if config is None else config,
    )


def split_names(values: list[str] | None) -> tuple[str, ...]:
    names = (name.strip() for value in values or () for name in value.split(","))
    return tuple(filter(None, names))


def format_option(default: str = "text") -> Any:
    return typer.Option(help=f"By default {default}, or what --output's name implies.")


def chosen_format(format: str | None, output: str | None, formats: object) -> str:
    """The format asked for; else the one that the output's name implies; else the first.

    `formats` is the command's `Literal` of formats.
    """
    offered: tuple[str, ...] = get_args(formats)
    implied = _FORMAT_BY_SUFFIX.get(os.path.splitext(output or "")[1].lower())
    return format or (implied if implied in offered else offered[0])
