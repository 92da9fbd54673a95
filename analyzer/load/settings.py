"""What the caller and the configuration ask of the analysis of one skill."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from ..model import Host, Severity
from .answers import Answers
from .removed import Removed


@dataclass(frozen=True)
class Settings:
    host: Host | None = None
    given: tuple[str, ...] = ()
    """Inputs that the caller promises to supply."""
    select: tuple[str, ...] = ()
    """Rule ids, kinds or categories to run. Empty means all."""
    ignore: tuple[str, ...] = ()
    severities: Mapping[str, Severity] = field(default_factory=dict)
    pedantic: bool = False
    opt_in: str | None = None
    """The flag by which suggested edits let a caller approve in advance."""
    interactive: bool = False
    """The configuration marks the skill as interactive on purpose."""
    rule_folders: tuple[str, ...] = ()
    """Folders of a team's own phrase rules."""
    commands: tuple[Mapping[str, object], ...] = ()
    """A team's own entries for the table of commands, in the form of `rules/commands.toml`."""
    answers: Answers = field(default_factory=Answers)
    removed: Removed = field(default_factory=Removed)
