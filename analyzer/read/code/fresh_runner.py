"""The commands that count on what a fresh runner lacks: `rules/runner.toml`."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache

from ...tables import rule_table
from .syntax import Call
from .vocabulary import command_words


@dataclass(frozen=True, eq=False)
class Lack:
    name: str
    commands: Sequence[str]
    """Each is matched at the start of a command."""
    provided_by: str
    """Anywhere in the skill's files, it shows that the author provides or tests for it."""
    otherwise: str
    """What becomes of the command. It follows the command in a sentence."""
    instead: str


def lacks_of(call: Call) -> list[Lack]:
    """The things that a command needs and a fresh runner lacks."""
    text = " ".join(word or "''" for word in command_words(call))[:400]
    return [lack for lack, pattern in _lacks() if pattern.match(text)]


@cache
def _lacks() -> list[tuple[Lack, re.Pattern[str]]]:
    lacks = [Lack(**row) for row in rule_table("runner")["lack"]]
    return [(lack, re.compile("|".join(lack.commands))) for lack in lacks]
