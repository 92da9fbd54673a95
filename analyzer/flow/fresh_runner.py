"""What a skill counts on that a fresh runner lacks, and whether it says that it runs on one."""

from ..load.source import Span
from ..read.code.facts import Command
from ..read.code.fresh_runner import Lack, lacks_of
from ..read.prose.facts import Consumer
from .analysis import Analysis


def runner_lacks(analysis: Analysis) -> dict[Lack, Command]:
    """What a fresh runner lacks and the skill does not provide, each with a command needing it."""
    needing: dict[Lack, list[Command]] = {}
    for command in analysis.facts(Command):
        for lack in () if command.call.place.fallback else lacks_of(command.call):
            needing.setdefault(lack, []).append(command)
    return {
        lack: max(commands, key=lambda c: (c.snippet.step, analysis.reach(c).always))
        for lack, commands in needing.items()
        if not analysis.overview.provides(lack)
    }


def runner_statement(analysis: Analysis) -> Span | None:
    """Where the skill says that CI or a schedule starts it."""
    if analysis.overview.is_a_scheduled_job:
        return analysis.field("description")
    return next((f.at for f in analysis.own(Consumer) if f.names_a_runner and not f.reads), None)
