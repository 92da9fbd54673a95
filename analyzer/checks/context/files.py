"""Bundled files that are not where a step looks for them."""

from collections.abc import Iterator

from ...flow.analysis import Analysis
from ...read.code.facts import Command, UsesPath
from ...read.facts import UsesFile
from ..code import once_each, remarks_on
from ..registry import Hit, rule

_BUNDLED = ("scripts", "references", "reference", "assets", "templates")


@rule("context/missing-file")
def bundled_file_is_missing(analysis: Analysis) -> Iterator[Hit]:
    """Any other path may be one of the project's files, which we may not be looking at."""
    surroundings = analysis.skill.surroundings
    if not surroundings.known:
        return
    written = {
        use.path.rpartition("/")[2] for use in analysis.facts(UsesPath) if use.how == "writes"
    }
    was_removed = analysis.settings.removed.has_file
    yield from once_each(
        Hit(
            use,
            use.path,
            severity="critical" if was_removed(use.path, use.at.source.path) else None,
        )
        for use in analysis.facts(UsesFile)
        if use.anchored or use.path.lstrip("./").partition("/")[0] in _BUNDLED
        if use.path.rpartition("/")[2] not in written
        if not surroundings.exists(use.path, use.at.source)
    )


@rule("context/relative-script")
def script_path_is_relative(analysis: Analysis) -> Iterator[Hit]:
    moves = {command.block for command in analysis.facts(Command) if command.program == "cd"}
    folder = analysis.skill.source.path.replace("\\", "/").rpartition("/")[0]
    bundled = {path.replace("\\", "/") for path in analysis.gathered.sources}
    for use in analysis.facts(UsesFile):
        is_bundled = (f"{folder}/{use.path}" if folder else use.path) in bundled
        if use.runs and is_bundled and not use.anchored and use.block not in moves:
            if not remarks_on(analysis, "skill-folder"):
                yield Hit(use, use.path)
            return
