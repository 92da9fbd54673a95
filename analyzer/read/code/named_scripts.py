"""Finds the bundled scripts that a page runs by name, or by a path for its reader to fill."""

import re
from collections.abc import Callable, Iterator, Sequence

from ..document import Block, Document, Role
from ..facts import Fact, UsesFile
from .facts import Command
from .scripts import script_words

_NAME = r"(?<![\w.-])[\w-][\w.-]{0,80}\.(?:sh|bash|zsh|py|js|mjs|cjs|ts|rb|pl|ps1)\b"
_SUFFIX = re.compile(r"\.(?:sh|py|[mc]?js|ts|bash|zsh|rb|pl|ps1)\b")
_RUNS = (
    r"(?i)\b(?:(?:re-?)?run|running|execut(?:e|ing)|call(?:ing)?|invok(?:e|ing)|launch|start|us(?:e|ing)"
    r"|kick off|hand|pass|feed|pipe|let|via|python3?|bash|node|exits?|exit (?:code|status)"
    r"|does (?:the|all|this|that))\b"
)
_FLAG = r"(?<![\w-])--?[a-zA-Z][\w-]*"
_FOLDERS = ("scripts/", "bin/", "")


def read_named_scripts(
    document: Document, facts: Sequence[Fact], is_bundled: Callable[[str], bool]
) -> Iterator[UsesFile]:
    """`facts` are the document's own. A script that a command runs is not taken from prose too."""
    located: dict[str, str | None] = {}

    def locate(written: str) -> str | None:
        tail = "/".join(written.split("/")[-2:]) if "scripts/" in written else ""
        name = written.rpartition("/")[2]
        if written not in located:
            paths = [f"scripts/{tail}"] * bool(tail) + [folder + name for folder in _FOLDERS]
            located[written] = next(filter(is_bundled, paths), None)
        return located[written]

    followed, run = set(), set()
    for fact in facts:
        if isinstance(fact, UsesFile) and fact.runs and is_bundled(fact.path):
            followed.add(fact.at.start)
    for fact in facts:
        if isinstance(fact, Command) and (words := script_words(fact.call)):
            run.add(name := words[0].rpartition("/")[2])
            if fact.at.start in followed or not re.fullmatch(_NAME, name):
                continue
            if not _is_the_projects(words[0]) and (path := locate(words[0])):
                yield UsesFile(
                    at=fact.at,
                    block=fact.block,
                    condition=fact.condition,
                    path=path,
                    runs=True,
                    anchored=True,
                    arguments=words[1:],
                )
    for block in document.blocks if _SUFFIX.search(document.source.plain) else ():
        if block.role is Role.INSTRUCTION and block.kind in ("paragraph", "row"):
            yield from _in_prose(block, run, locate)


def _is_the_projects(path: str) -> bool:
    """Whether a script's path is the project's (`tools/build.sh`), and not the skill's."""
    return bool(re.fullmatch(r"[a-z][\w/-]*/[^/]+", path)) and not re.search("scripts/|skill", path)


def _in_prose(
    block: Block, run: set[str], locate: Callable[[str], str | None]
) -> Iterator[UsesFile]:
    text = block.text
    if not _SUFFIX.search(text):
        return
    for name in re.finditer(_NAME, text):
        before, after = text[max(name.start() - 150, 0) : name.start()], text[name.end() :][:250]
        if name[0] in run or not re.search(_RUNS, f"{before} {after}"):
            continue
        if not _is_only_shown(block, name.start()) and (path := locate(name[0])):
            run.add(name[0])
            is_a_choice = re.search(r"\bor `?\S*$", before) or re.match(
                r"[`)]* or (?:the|`)", after
            )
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
