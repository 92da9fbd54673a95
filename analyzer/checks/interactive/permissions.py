"""Calls that a person would approve with a click, and that an unattended run is denied."""

from collections.abc import Iterator

from ...flow.analysis import Analysis
from ...read.code.facts import Command, UsesPath
from ...read.permissions import allow_rule, command_prefix, is_allowed, parse_rules
from ..hits import once_each
from ..registry import Hit, rule

_FIELD = "allowed-tools"


@rule("interactive/permission")
def allowed_tools_misses_command(analysis: Analysis) -> Iterator[Hit]:
    """Reports the commands that `allowed-tools` leaves out, if the skill has that field."""
    if not (analysis.host.honours_allowed_tools and analysis.skill.frontmatter.text(_FIELD)):
        return
    missed = list(_unapproved(analysis, analysis.facts(Command), "fence", "inline"))
    if missed:
        # Callers often grant more, so this is a warning only for one who has named the host.
        first = next((command for command in missed if command.snippet.step), missed[0])
        rules = list(dict.fromkeys(f"`{allow_rule(command.call)}`" for command in missed))
        yield Hit(
            first,
            command_prefix(first.call),
            {"rules": ", ".join(rules[:8])},
            severity=None if analysis.settings.host else "info",
            related=[(analysis.field(_FIELD), "not covered by this list")],
        )


@rule("interactive/permission-load-time")
def load_time_command_not_approved(analysis: Analysis) -> Iterator[Hit]:
    if analysis.host.load_time_commands:
        yield from once_each(
            Hit(
                command,
                command_prefix(command.call),
                {"rule": allow_rule(command.call)},
                severity=None if analysis.settings.host else "warning",
                always=True,
            )
            for command in _unapproved(analysis, analysis.own(Command), "load-time")
        )


@rule("interactive/protected-path")
def writes_protected_path(analysis: Analysis) -> Iterator[Hit]:
    host = analysis.host
    yield from once_each(
        Hit(use, part, {"path": use.path, "host": host.title, "protection": host.protection})
        for use in analysis.facts(UsesPath)
        if use.how == "writes" and not use.in_script and (analysis.settings.host or use.step)
        if (part := host.protected_part(use.path))
    )


def _unapproved(analysis: Analysis, commands: list[Command], *origins: str) -> Iterator[Command]:
    rules = parse_rules(analysis.skill.frontmatter.fields.get(_FIELD))
    for command in commands:
        if command.snippet.origin in origins and not is_allowed(command.call, rules):
            # Inline code that starts with a slash is a slash command.
            is_prose = command.snippet.origin == "inline" and command.words[0].startswith("/")
            if not is_prose:
                yield command
