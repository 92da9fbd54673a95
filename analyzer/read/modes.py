"""Finds the sections that run only when the caller passes their flag or subcommand."""

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass

from .document import Document, Role, Section
from .markdown.roles import NUMBERING

_FLAG = re.compile(r"(?<![\w-])--[a-z][\w-]*")
_NAME = re.compile(r"[a-z][\w-]*")
_CODE_NAME = re.compile(r"`(?:/[\w:-]+ )?([a-z][a-z-]*)(?: [<\[][^`]*)?`")
_ARGUMENTS = re.compile(r"\$ARGUMENTS|\$[01]\b|(?i:first (?:argument|word)|sub-?command)")
_FOR_NONE = re.compile(r"(?i)\b(?:defaults?|none|empty|omitted|(?:no|without|without an) arg\w*)\b")
_DEFAULT = re.compile(r"(?i)\b(?:default|(?:no|without|without an) arg\w*)\b|\((?:none|empty)\)")
_SELECTS = {"mode", "with", "when", "if", "only"}
_DESELECTS = {"without", "unless", "no", "not", "skip", "skipped", "except", "or", "default"}


@dataclass(frozen=True, eq=False)
class Selector:
    """A flag or subcommand, and the sections that it turns on."""

    name: str
    sections: tuple[Section, ...]
    is_default: bool = False
    """A run with no arguments takes it."""

    @property
    def is_flag(self) -> bool:
        return self.name.startswith("--")


def find_selectors(document: Document, skill_name: str, hint: str) -> list[Selector]:
    """The flags and subcommands that have a heading and are offered in a hint or usage text."""
    titled = [s for s in document.sections if s.level > 1 and s.role is Role.INSTRUCTION]
    calls = [hint]
    if f"/{skill_name} " in (text := document.source.plain):
        calls += re.findall(rf"(?<![\w/])/{re.escape(skill_name)} +([^`\n#]+)", text)
    return [*_flags(document, titled, calls), *_subcommands(document, titled, calls)]


def _flags(document: Document, titled: list[Section], calls: list[str]) -> Iterator[Selector]:
    named: dict[str, list[Section]] = defaultdict(list)
    for section in titled:
        if flag := _flag_in(section.title):
            named[flag].append(section)
    if named:
        parsing = [block.text for block in document.blocks if "$ARGUMENTS" in block.text]
        offered = set(_FLAG.findall(" ".join(calls + parsing)))
        yield from (Selector(flag, tuple(named[flag])) for flag in named if flag in offered)


def _flag_in(title: str) -> str | None:
    """The flag that selects a section: in "Compare mode (`--compare`)", not "Confirm (`--yes`)"."""
    flags = _FLAG.findall(title)
    if len(flags) != 1:
        return None
    words = set(_NAME.findall(_FLAG.sub("", title).lower()))
    names_it = not words or words & _SELECTS or words == set(flags[0][2:].split("-"))
    return flags[0] if names_it and not words & _DESELECTS else None


def _subcommands(document: Document, titled: list[Section], calls: list[str]) -> list[Selector]:
    """The subcommands: two or more sibling headings, each named for a first argument."""
    first_words = (re.match(r"[\s<\[({]*([\w-]+(?:\s*\|\s*[\w-]+)*)", call) for call in calls)
    offered = {word for found in first_words if found for word in _NAME.findall(found[1])}
    families: dict[Section | None, dict[str, Section]] = defaultdict(dict)
    for section in titled:
        if name := _subcommand_in(section.title, offered):
            families[section.parent].setdefault(name, section)
    family = max(families.values(), key=len, default={})
    if len(family) < 2:
        return []
    start = next(iter(family.values())).at.start
    before = [s.plain for b in document.blocks if b.at.start < start for s in b.sentences]
    if not (offered >= family.keys() or any(map(_ARGUMENTS.search, before))):
        return []
    defaults = {name for name, section in family.items() if _DEFAULT.search(section.title)}
    for sentence in filter(_FOR_NONE.search, before):
        for part in filter(_FOR_NONE.search, sentence.split(";")):
            defaults |= family.keys() & set(_NAME.findall(part.lower()))
    return [Selector(name, (section,), name in defaults) for name, section in family.items()]


def _subcommand_in(title: str, offered: set[str]) -> str | None:
    if NUMBERING.match(title):  # a step, which every run takes
        return None
    if code := _CODE_NAME.match(title.removeprefix("Subcommand: ")):
        return code[1]
    title = re.sub(r"^/\S+ | [—–-] .*", "", title)  # "/job reset", "reset — empty the queue"
    words = set(_NAME.findall(title.lower())) - {"mode", "subcommand", "command", "default"}
    return words.pop() if len(words) == 1 and words <= offered else None
