"""Groups the files that are one skill: its copies, its translations and its per-host versions."""

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal

from networkx.utils import UnionFind

from ..model import SkillReport

Relation = Literal["copy", "translation", "version"]

# Codes that are also common folder names (it, id, cs, pl) count only under a folder of languages.
_LANGUAGE = (
    "(?:ar|de|en|es|fa|fr|ja|ko|nl|pt|ru|th|tr|uk|ur|vi|zh|zht|cn)(?:[-_](?:[a-z]{2}|han[st]))?"
)
_LOCALE = rf"(?i:{_LANGUAGE})|[a-z]{{2}}[-_][A-Z]{{2}}"
_LANGUAGE_FOLDERS = {"docs", "i18n", "l10n", "lang", "locale", "locales", "translations"}
_WRAPPERS = {"skills", "skill", "dist", "build", *_LANGUAGE_FOLDERS}


@dataclass(frozen=True)
class Copy:
    skill: SkillReport
    relation: Relation


@dataclass(frozen=True)
class Group:
    """A skill and its copies. Only the original is counted."""

    original: SkillReport
    copies: list[Copy]

    @property
    def disagreeing(self) -> list[Copy]:
        """The copies that were read and got another verdict."""
        same = (self.original.verdict, "unknown")
        return [copy for copy in self.copies if copy.skill.verdict not in same]


def group_copies(skills: list[SkillReport]) -> list[Group]:
    """The skills, grouped with their copies. Sharing a name does not make two skills copies."""
    copies = UnionFind(range(len(skills)))
    first_with: dict[tuple[str, ...], int] = {}
    for index, skill in enumerate(skills):
        for key in _keys(skill):
            copies.union(index, first_with.setdefault(key, index))

    members: dict[int, list[SkillReport]] = defaultdict(list)
    for index, skill in enumerate(skills):
        members[copies[index]].append(skill)
    groups = []
    for same in members.values():
        original, *others = sorted(same, key=_distance_from_original)
        groups.append(Group(original, [Copy(s, _relation(s, original)) for s in others]))
    return groups


def _keys(skill: SkillReport) -> Iterator[tuple[str, ...]]:
    if skill.content_hash:
        yield "content", skill.content_hash
    if skill.description:
        yield "described", skill.name, skill.description
    yield "place", *_place(skill.path)[0]


def _place(path: str) -> tuple[list[str], str]:
    """The path without its host, wrapper and language folders; and the language, if any."""
    *folders, file = path.replace("\\", "/").split("/")
    name, *suffixes = file.split(".")
    is_skill_file = name.lower() == "skill" and bool(folders)
    if is_skill_file:
        name = folders.pop()
    kept, language = [], ""
    for above, folder in zip(["", *folders], folders, strict=False):
        if re.fullmatch(_LOCALE, folder) or (above in _LANGUAGE_FOLDERS and len(folder) == 2):
            language = folder
        elif folder not in _WRAPPERS and not re.match(r"\.\w", folder):
            kept.append(folder)
    if suffixed := re.search(rf"(?i)[-_.]({_LANGUAGE})$", name):
        name, language = name[: suffixed.start()], suffixed[1]
    if suffixes and re.fullmatch(_LOCALE, suffixes[0]):
        language = suffixes.pop(0)
    return [*kept, name, *([] if is_skill_file else suffixes)], language


def _distance_from_original(skill: SkillReport) -> tuple[bool, bool, bool, int, str]:
    translated = _place(skill.path)[1].lower()[:2] not in ("", "en")
    hidden = bool(re.search(r"(?:^|[/\\])\.\w", skill.path))
    return translated, skill.verdict == "unknown", hidden, len(skill.path), skill.path


def _relation(skill: SkillReport, original: SkillReport) -> Relation:
    if skill.content_hash and skill.content_hash == original.content_hash:
        return "copy"
    return "translation" if _place(skill.path)[1] != _place(original.path)[1] else "version"
