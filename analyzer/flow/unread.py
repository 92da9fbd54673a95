"""The parts that every run relies on, and that could not be read."""

from collections.abc import Iterator

from ..read.code.facts import Command
from ..read.facts import UsesFile
from ..read.prose.facts import Invokes
from ..read.remote import FollowsAddress
from .analysis import Analysis
from .calls import Calls


def unread_parts(analysis: Analysis) -> list[str]:
    """The names of the unread parts that every run uses, in called skills too."""
    calls = analysis.result_of(Calls)
    callees = []
    if calls.found(_lost_by_calling):
        sure = (calls.onward(first, sure=True) for first in calls.direct if first.always)
        callees = [call.callee for onward in sure for call, _ in onward]
    inherited = (name for callee in callees for name in callee.result_of(_lost_by_calling))
    return list(dict.fromkeys([*_relied_on(analysis), *inherited]))


def _lost_by_calling(callee: Analysis) -> list[str]:
    is_foreign = not callee.overview.is_readable
    return [*_relied_on(callee), *[f"the skill `{callee.skill.name}`"] * is_foreign]


def _relied_on(analysis: Analysis) -> Iterator[str]:
    unread, blocks = analysis.gathered.unread, analysis.document.blocks
    body = [block for block in blocks if block.kind not in ("heading", "comment")]
    if len(body) == 1 and body[0].language in ("markdown", "md") and not analysis.facts(Command):
        yield "the text inside a code fence"
    paths = {fact.path for fact in unread if isinstance(fact, UsesFile)}
    listed = {command.at for command in analysis.facts(Command) if not command.snippet.step}
    for fact in analysis.gathered.facts if unread else ():
        if isinstance(fact, UsesFile) and fact.path in paths:
            name = f"`{fact.path}`"
        elif isinstance(fact, FollowsAddress):
            name = f"`{fact.address}`"
        elif isinstance(fact, Invokes) and fact in unread:
            name = f"the skill `{fact.name}`"
        else:
            continue
        if analysis.reach(fact).always and listed.isdisjoint(f.at for f in analysis.trail(fact)):
            yield name
