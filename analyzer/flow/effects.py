"""What a run leaves behind: the files, commits and posts of its commands and sentences."""

from typing import get_args

from ..read.code.facts import Command, UsesPath
from ..read.document import Block, Section
from ..read.effects.commands import (
    depending_on,
    effect_of,
    is_kept_file,
    is_temporary,
    quoted_whole,
)
from ..read.effects.facts import Changes, EffectKind, as_code
from ..read.facts import Fact
from .analysis import Analysis
from .needs import commands_of, extra_facts


def effects_of(analysis: Analysis) -> list[Changes]:
    found: list[Changes] = []
    named: set[tuple[str, int]] = set()
    for command in analysis.result_of(commands_of):
        if kind := effect_of(command.call):
            named.add((command.at.source.path, command.at.start))
            if kind != "deletes" or not all(map(is_temporary, command.call.operands)):
                found.append(_change(command, kind, quoted_whole(command)))
    commands: dict[tuple[str, Section], set[Block | None]] = {}
    for change in found:
        commands.setdefault((change.kind, change.block.section), set()).add(_step(change))

    def has_a_command(sentence: Changes) -> bool:
        """Whether a command in its section does the same, other than in another numbered step."""
        steps, own = commands.get((sentence.kind, sentence.block.section), set()), _step(sentence)
        return bool(steps) and (own is None or not steps.isdisjoint((own, None)))

    for use in analysis.facts(UsesPath):
        is_new = (use.at.source.path, use.at.start) not in named
        if use.how == "writes" and is_new and is_kept_file(use.path):
            found.append(_change(use, "writes", as_code(use.path, 90), use.path))
    found += [
        fact
        for fact in analysis.result_of(extra_facts)
        if isinstance(fact, Changes) and not has_a_command(fact)
    ]
    once: dict[tuple[str, str], Changes] = {}
    for change in found:
        key = change.kind, change.subject.lower()
        if key not in once or (once[key].condition and not change.condition):
            once[key] = change
    return sorted(once.values(), key=lambda change: get_args(EffectKind).index(change.kind))


def _step(change: Changes) -> Block | None:
    return next((block for block in reversed([*change.block.outwards()]) if block.number), None)


def _change(fact: Fact, kind: EffectKind, subject: str, path: str | None = None) -> Changes:
    guards = fact.call.place.guards if isinstance(fact, Command) else ()
    condition = fact.condition or depending_on(guards)
    return Changes(
        at=fact.at, block=fact.block, condition=condition, kind=kind, subject=subject, path=path
    )
