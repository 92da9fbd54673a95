"""What the prose takes for granted: earlier turns, an editor, a login, a service."""

from collections.abc import Iterator

from ...flow.analysis import Analysis
from ...model import Severity
from ...read.hosts import host_profiles
from ...read.prose.facts import Assumes
from ..registry import Hit, rule


def _first_unchecked(analysis: Analysis, kind: str) -> Iterator[Assumes]:
    """Each kind of thing is reported once, where it is first assumed."""
    assumed = [fact for fact in analysis.facts(Assumes) if fact.kind == kind]
    if assumed and not analysis.checked([kind]):
        first = min(assumed, key=lambda fact: fact.doubtful)
        if not analysis.checked(
            word for word in first.words if word.isupper()
        ) and not analysis.given(first.words):
            yield first


@rule("context/conversation")
def conversation(analysis: Analysis) -> Iterator[Hit]:
    forks = analysis.host and host_profiles()[analysis.host].forks
    forked = bool(forks) and analysis.skill.frontmatter.text("context") == "fork"
    for fact in _first_unchecked(analysis, "conversation"):
        related = [(analysis.field("context"), "a fork starts with no history")] if forked else []
        severity: Severity | None = "critical" if forked else None
        yield Hit(
            fact,
            fact.name,
            severity=severity,
            doubtful=fact.doubtful and not forked,
            related=related,
        )


@rule("context/editor")
def editor(analysis: Analysis) -> Iterator[Hit]:
    return (Hit(f, f.name, doubtful=f.doubtful) for f in _first_unchecked(analysis, "editor"))


@rule("context/credential")
def credential(analysis: Analysis) -> Iterator[Hit]:
    return (Hit(f, f.name, doubtful=f.doubtful) for f in _first_unchecked(analysis, "credential"))


@rule("context/credential-service")
def connected_service(analysis: Analysis) -> Iterator[Hit]:
    return (Hit(f, f.name, doubtful=f.doubtful) for f in _first_unchecked(analysis, "service"))


@rule("context/machine-prerequisite")
def running_server(analysis: Analysis) -> Iterator[Hit]:
    return (Hit(f, f.name, doubtful=f.doubtful) for f in _first_unchecked(analysis, "server"))
