"""Bundled files that are not where a step looks for them."""

import os
from collections.abc import Iterator

from ...errors import InputError
from ...flow.analysis import Analysis
from ...load.layout import HOST_FOLDERS
from ...read.code.facts import Command, UsesPath
from ...read.code.scripts import names_own_folder, without_own_folder
from ...read.facts import BUNDLED_FOLDERS, UsesFile
from ...read.links import LinksOut
from ..hits import once_each
from ..registry import Hit, rule

_SHORT_FENCE = 2  # commands


@rule("context/missing-file")
def bundled_file_is_missing(analysis: Analysis) -> Iterator[Hit]:
    """Reports the skill's own missing files. The project's may not be visible from here."""
    surroundings = analysis.skill.surroundings
    if not surroundings.known:
        return
    was_removed = analysis.settings.removed.has_file
    yield from once_each(
        Hit(use, use.path, severity="critical")
        if was_removed(use.path, use.at.source.path)
        else Hit(use, use.path, doubtful=not _is_bundled_path(analysis, use))
        for use in analysis.facts(UsesFile)
        if use.anchored or use.path.lstrip("./").startswith(BUNDLED_FOLDERS)
        if not surroundings.exists(use.path, use.at.source)
        if not _is_made(analysis, use) and (use.anchored or not _has_moved(analysis, use))
    )
    yield from once_each(
        Hit(link, link.path) for link in analysis.facts(LinksOut) if _is_broken_link(analysis, link)
    )


def _is_broken_link(analysis: Analysis, link: LinksOut) -> bool:
    """Whether a link's target is known to be missing."""
    surroundings, page = analysis.skill.surroundings, link.at.source
    if not surroundings.exists(link.path, page):
        return True
    is_installed = not HOST_FOLDERS.isdisjoint(os.path.abspath(page.path).split(os.sep))
    if is_installed or page is not analysis.skill.source or not link.path.startswith("../../"):
        return False
    try:
        return surroundings.open(link.path, page) is None
    except InputError:
        return False


def _is_made(analysis: Analysis, use: UsesFile) -> bool:
    """Whether a step writes the file, or copies something to a folder that holds it."""
    name = use.path.rpartition("/")[2]
    return any(
        made.path.rpartition("/")[2] == name
        or (
            not use.anchored and use.path.startswith(made.path.removeprefix("./").rstrip("/") + "/")
        )
        for made in analysis.facts(UsesPath)
        if made.how == "writes"
    )


def _has_moved(analysis: Analysis, use: UsesFile) -> bool:
    """Whether an earlier command fetched another repository, or left for another folder."""
    return any(
        "clone" in command.words[1:3]
        or (command.program in ("cd", "pushd") and not _is_own_folder(command))
        for command in analysis.facts(Command)
        if command.at.source is use.at.source and command.at.start < use.at.start
    )


def _is_own_folder(change: Command) -> bool:
    return without_own_folder(f"{''.join(change.call.operands[:1])}/")[1]


def _is_bundled_path(analysis: Analysis, use: UsesFile) -> bool:
    """Whether a path means one of the skill's own files, and not one of the project's."""
    commands = [command for command in analysis.facts(Command) if command.block is use.block]
    own = next((command for command in commands if command.at == use.at), None)
    if own is None or own.snippet.origin == "script":
        return True
    if use.anchored:
        return any(map(names_own_folder, own.words))
    has_folder = analysis.skill.surroundings.exists(use.path.rpartition("/")[0], use.at.source)
    stands_alone = len(commands) <= _SHORT_FENCE and use.at.source is analysis.skill.source
    return own.snippet.step and (has_folder or stands_alone)


@rule("context/relative-script")
def script_path_is_relative(analysis: Analysis) -> Iterator[Hit]:
    moves = {command.block for command in analysis.facts(Command) if command.program == "cd"}
    folder = analysis.skill.source.path.replace("\\", "/").rpartition("/")[0]
    bundled = {path.replace("\\", "/") for path in analysis.gathered.sources}
    for use in analysis.facts(UsesFile):
        is_bundled = (f"{folder}/{use.path}" if folder else use.path) in bundled
        if use.runs and is_bundled and not use.anchored and use.block not in moves:
            if "skill-folder" not in analysis.overview.remarks:
                yield Hit(use, use.path)
            return
