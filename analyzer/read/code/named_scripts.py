"""Finds the bundled scripts that a page runs by name, or by a path for its reader to fill."""

import re
from collections.abc import Callable, Iterator, Sequence
from functools import cache

from ..document import Block, Document
from ..facts import Fact, UsesFile
from .facts import Command
from .scripts import script_words

_SUFFIX = re.compile(r"\.(?:sh|py|[mc]?js|ts|bash|zsh|rb|pl|ps1)\b")
_NAME = rf"(?<![\w.-])[\w-][\w.-]{{0,80}}{_SUFFIX.pattern}"
_RUNS = (
    r"(?i)\b(?:(?:re-?)?run|running|execut(?:e|ing)|call(?:ing)?|invok(?:e|ing)|launch|start|us(?:e|ing)"
    r"|kick off|hand|pass|feed|pipe|let|via|python3?|bash|node|exits?|exit (?:code|status)"
    r"|does (?:the|all|this|that))\b"
)
_FLAG = r"(?<![\w-])--?[a-zA-Z][\w-]*"
_OR_BEFORE, _OR_AFTER = r"\bor `?\S*$", r"[`)]* or (?:the|`)"
_FOLDERS = ("scripts/", "bin/", "")


def read_named_scripts(
    document: Document, facts: Sequence[Fact], is_bundled: Callable[[str], bool]
) -> Iterator[UsesFile]:
    """The scripts that commands run, then any others that prose does. `facts` are the page's."""

    @cache
    def locate(written: str) -> str | None:
        """The path in the skill of the script that is written so."""
        paths = [folder + written.rpartition("/")[2] for folder in _FOLDERS]
        if "scripts/" in written:
            paths.insert(0, "/".join(["scripts", *written.split("/")[-2:]]))
        return next(filter(is_bundled, paths), None)

    uses = (fact for fact in facts if isinstance(fact, UsesFile))
    followed, run = {use.at.start for use in uses if use.runs and is_bundled(use.path)}, set()
    for fact in facts:
        if isinstance(fact, Command) and (words := script_words(fact.call)):
            run.add(name := words[0].rpartition("/")[2])
            if fact.at.start in followed or not re.fullmatch(_NAME, name):
                continue
            if not _is_project_path(words[0]) and (path := locate(words[0])):
                yield UsesFile(
                    at=fact.at,
                    block=fact.block,
                    condition=fact.condition,
                    path=path,
                    runs=True,
                    anchored=True,
                    arguments=words[1:],
                )
    for block in document.instructions():
        if block.kind in ("paragraph", "row") and _SUFFIX.search(block.text):
            yield from _in_prose(block, run, locate)


def _is_project_path(path: str) -> bool:
    """Whether a script's path is the project's (`tools/build.sh`), and not the skill's."""
    return bool(re.fullmatch(r"[a-z][\w/-]*/[^/]+", path)) and not re.search("scripts/|skill", path)


def _in_prose(
    block: Block, run: set[str], locate: Callable[[str], str | None]
) -> Iterator[UsesFile]:
    text = block.text
    for name in re.finditer(_NAME, text):
        before, after = text[max(name.start() - 150, 0) : name.start()], text[name.end() :][:250]
        if name[0] in run or not re.search(_RUNS, f"{before} {after}"):
            continue
        if not _is_only_shown(block, name.start()) and (path := locate(name[0])):
            run.add(name[0])
            is_a_choice = re.search(_OR_BEFORE, before) or re.match(_OR_AFTER, after)
            yield UsesFile(
                at=block.at.part(*name.span()),
                block=block,
                condition="as one way of several" if is_a_choice else None,
                path=path,
                runs=True,
                anchored=True,
                arguments=tuple(re.findall(_FLAG, after)),
            )


def _is_only_shown(block: Block, offset: int) -> bool:
    at = block.at.part(offset, offset)
    return any(s.does("show") and not s.does("run") for s in block.sentences if s.at.contains(at))
