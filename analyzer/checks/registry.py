"""How a check is declared, and what it yields."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache
from importlib import import_module
from pkgutil import walk_packages
from typing import NamedTuple, get_args

from ..flow.analysis import Analysis
from ..load.source import Span
from ..model import Category, Finding, Severity
from ..read.facts import Fact


@dataclass(frozen=True)
class Hit:
    """One place where a rule applies. The rule's file supplies the words."""

    where: Fact | Span
    """A fact, whose reach the graph decides, or a span, which every run meets."""
    subject: str = ""
    """Fills `{subject}` in the rule's message and fix, as `fields` fills the other names."""
    fields: Mapping[str, str] = field(default_factory=dict)
    severity: Severity | None = None
    doubtful: bool = False
    """Gives low confidence, so that the finding appears only with `--pedantic`."""
    fix: str = "fix"
    """The frontmatter key of the fix, for a rule that has more than one."""
    related: Sequence[tuple[Span, str]] = ()
    always: bool | None = None
    """Overrides the graph's answer."""
    unless_flags: tuple[str, ...] = ()
    """Opt-in flags, any of which removes the finding."""
    unless_callers: tuple[str, ...] = ()
    """Skills whose call removes the finding."""
    via: tuple[str, ...] = ()

    @property
    def at(self) -> Span:
        return self.where.at if isinstance(self.where, Fact) else self.where


class Result(NamedTuple):
    hit: Hit
    finding: Finding


Check = Callable[[Analysis], Iterable[Hit]]
_CHECKS: dict[str, Check] = {}


def rule(rule_id: str) -> Callable[[Check], Check]:
    """Registers a check as the code of `rules/<rule_id>.md`."""

    def register(check: Check) -> Check:
        _CHECKS[rule_id] = check
        return check

    return register


@cache
def checks() -> Mapping[str, Check]:
    """Every check in the category folders, by rule id."""
    for category in get_args(Category):
        package = import_module(f"{__package__}.{category}")
        for module in walk_packages(package.__path__, f"{package.__name__}."):
            import_module(module.name)
    return dict(sorted(_CHECKS.items()))
