"""Skills and files that a step still uses after a change has removed them."""

from collections.abc import Iterator

from ...flow.analysis import Analysis
from ...read.facts import UsesFile
from ...read.prose.facts import Invokes
from ..hits import once_each
from ..registry import Hit, rule
from .files import bundled_file_is_missing


@rule("context/removed")
def uses_what_was_removed(analysis: Analysis) -> Iterator[Hit]:
    removed, surroundings = analysis.settings.removed, analysis.skill.surroundings
    if not removed.paths:
        return
    yield from once_each(
        Hit(call, call.name)
        for call in analysis.facts(Invokes)
        if not call.attended_only and removed.has_skill(call.name)
        if not surroundings.has_skill(call.name)
    )
    reported = {hit.subject for hit in bundled_file_is_missing(analysis)}
    yield from once_each(
        Hit(use, use.path)
        for use in analysis.facts(UsesFile)
        if use.path not in reported and removed.has_file(use.path, use.at.source.path)
        if not surroundings.exists(use.path, use.at.source)
    )
