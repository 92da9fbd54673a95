"""The commands that count on what a fresh runner lacks: `rules/runner.toml`."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cache

from ...load.source import Source, Span
from ...tables import rule_table
from .syntax import Call
from .vocabulary import command_words

_RUNNER = r"\bCI\b|(?i:schedul|\bcron|nightly|github action|every (?:day|night|week|hour))"
_STARTS = r"(?i)\b(?:runs?|running|job|invoke[sd]|start(?:s|ed)|trigger(?:s|ed)|call(?:s|ed))\b"
_SCHEDULED_JOB = (
    r"(?i)(?:an? )?(?:scheduled|nightly|cron)(?: \w+)? job\b|runs (?:nightly|in CI|on a schedule)\b"
)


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

    def is_provided(self, sources: Iterable[Source]) -> bool:
        return any(re.search(self.provided_by, source.plain, re.I) for source in sources)


def lacks_of(call: Call) -> list[Lack]:
    """What a command counts on."""
    text = " ".join(word or "''" for word in command_words(call))[:400]
    return [lack for lack, pattern in _lacks() if pattern.match(text)]


def names_a_runner(at: Span) -> bool:
    """Whether a statement of who starts the skill names CI or a schedule, not another agent."""
    return bool(re.search(_RUNNER, at.text) and re.search(_STARTS, at.text))


def is_a_scheduled_job(description: str) -> bool:
    """Whether a description opens by saying so."""
    return re.match(_SCHEDULED_JOB, description.strip()) is not None


@cache
def _lacks() -> list[tuple[Lack, re.Pattern[str]]]:
    lacks = [Lack(**row) for row in rule_table("runner")["lack"]]
    return [(lack, re.compile("|".join(lack.commands))) for lack in lacks]
