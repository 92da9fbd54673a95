"""Turns parsed shell into facts."""

from collections.abc import Iterator

from ...load.settings import Settings
from ..document import Snippet
from ..facts import Fact, UsesFile
from .facts import Command
from .scripts import script_run
from .shell import parse_shell


def read_shell(snippet: Snippet, settings: Settings) -> Iterator[Fact]:
    for call in parse_shell(snippet.text).calls:
        at = snippet.at.part(call.start, call.end)
        yield Command(at=at, block=snippet.block, snippet=snippet, call=call)
        if run := script_run(call):
            yield UsesFile(
                at=at,
                block=snippet.block,
                path=run.path,
                runs=True,
                anchored=run.anchored,
                arguments=run.arguments,
            )
