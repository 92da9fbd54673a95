"""Work that the host cuts off while the run still ends as a success."""

from collections.abc import Iterator

from ...flow.analysis import Analysis
from ...read.code.facts import LeavesRunning, Waits
from ..registry import Hit, rule


@rule("silent/background-lost")
def background_work_is_lost(analysis: Analysis) -> Iterator[Hit]:
    if analysis.host.kills_background_work:
        for fact in analysis.facts(LeavesRunning):
            yield Hit(fact, fields={"host": analysis.host.title})


@rule("silent/wait-outlasts-timeout")
def wait_outlasts_timeout(analysis: Analysis) -> Iterator[Hit]:
    host = analysis.host
    if not (host.longest_timeout and host.default_timeout):
        return
    for wait in analysis.facts(Waits):
        at_load = wait.snippet.origin == "load-time"
        limit = host.default_timeout if at_load else host.longest_timeout
        if wait.seconds is None or wait.seconds > limit:
            length = "for ever" if wait.seconds is None else f"{wait.seconds / 60:.3g} minutes"
            fields = {"host": host.title, "limit": f"{limit // 60} minutes"}
            doubtful = not (wait.snippet.step or analysis.settings.host)
            yield Hit(wait, length, fields, doubtful=doubtful)
