"""The arguments and options that mean the same in every command."""

import os
from collections.abc import Iterable
from typing import TYPE_CHECKING, Annotated, Literal

import typer

from ..errors import InputError

if TYPE_CHECKING:
    from ..plan import Options

_TARGET = "A file, a folder, a bundle, an installed skill's name, or - for standard input."
_TRANSCRIPT = "A recorded run, a folder of them, or - for standard input."
_RULES = "a rule, kind or category. Repeat it, or separate with commas."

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
HostOption = Annotated[
    Literal["claude-code", "codex", "gemini", "copilot", "cursor", "opencode", "openclaw", "hermes"]
    | None,
    typer.Option("--host", help="The agent that runs the skill. By default it is inferred."),
]
GivenOption = Annotated[
    list[str] | None,
    typer.Option("--given", metavar="NAME", help="An input that the caller supplies. Repeatable."),
]
SelectOption = Annotated[
    list[str] | None, typer.Option("--select", metavar="RULE", help=f"Run only {_RULES}")
]
IgnoreOption = Annotated[
    list[str] | None, typer.Option("--ignore", metavar="RULE", help=f"Leave out {_RULES}")
]
PedanticOption = Annotated[
    bool, typer.Option("--pedantic", help="Show and count low-confidence findings too.")
]
JobsOption = Annotated[
    int | None,
    typer.Option(
        "--jobs", "-j", min=1, metavar="N", help="The most processes. By default, one a core."
    ),
]
ConfigOption = Annotated[
    str | None,
    typer.Option("--config", metavar="FILE", help="Use this configuration, not the nearest one."),
]
NoConfigOption = Annotated[
    bool, typer.Option("--no-config", help="Ignore any configuration, baseline and answers found.")
]
AlsoOption = Annotated[
    list[str] | None,
    typer.Option("--also", metavar="FORMAT=FILE", help="Write another format too. Repeatable."),
]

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


def analysis_options(
    host: HostOption = None,
    given: GivenOption = None,
    select: SelectOption = None,
    ignore: IgnoreOption = None,
    pedantic: bool = False,
    config: str | None = None,
    no_config: bool = False,
) -> "Options":
    from ..plan import Options

    if config is not None and no_config:
        raise InputError("--config", "cannot be used with --no-config")
    return Options(
        host=host,
        given=_split(given),
        select=_split(select),
        ignore=_split(ignore),
        pedantic=pedantic,
        config=not no_config if config is None else config,
    )


def _split(values: list[str] | None) -> tuple[str, ...]:
    names = (name.strip() for value in values or () for name in value.split(","))
    return tuple(filter(None, names))


def chosen_format(format: str | None, output: str | None, offered: Iterable[str]) -> str:
    """The format asked for; else the one that the output's name implies; else the first."""
    offered = list(offered)
    implied = _FORMAT_BY_SUFFIX.get(os.path.splitext(output or "")[1].lower())
    return format or (implied if implied in offered else offered[0])
