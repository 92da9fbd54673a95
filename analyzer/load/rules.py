"""A rule's text, and a team's own rules: Markdown files whose frontmatter lists phrases."""

import os
import re
from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass
from typing import cast, get_args

from ..errors import InputError
from ..model import Category, Severity
from .decode import read_source, unreadable
from .did_you_mean import did_you_mean
from .frontmatter import read_frontmatter
from .skill import Frontmatter

_REQUIRED = ("severity", "message", "fix", "phrases")
_KEYS = (*_REQUIRED, "unless")
# Emphasis and code marks may stand between the words of a phrase.
_GAP = r"[\s*_`]+"
_ANY_WORDS = r".{0,80}?"


@dataclass(frozen=True)
class Rule:
    id: str
    category: Category
    severity: Severity
    message: str
    fix: str
    body: str
    other_fixes: Mapping[str, str]
    """Frontmatter keys that start with `fix-`."""


@dataclass(frozen=True)
class PhraseRule:
    rule: Rule
    phrases: re.Pattern[str]
    unless: re.Pattern[str] | None


def read_team_rules(folders: tuple[str, ...], taken: Collection[str]) -> dict[str, PhraseRule]:
    """The rules in each folder's `<category>/<name>.md`, by id. Raises InputError if faulty."""
    rules: dict[str, PhraseRule] = {}
    for folder in folders:
        paths = list(_rule_files(folder))
        if not paths:
            raise InputError(folder, "holds no rules; each is a file CATEGORY/NAME.md")
        for path in paths:
            rule = _read_rule(folder, path)
            if rule.rule.id in rules or rule.rule.id in taken:
                raise InputError(path, f"there is already a rule `{rule.rule.id}`")
            rules[rule.rule.id] = rule
    return rules


def _rule_files(folder: str) -> Iterator[str]:
    def fail(error: OSError) -> None:
        raise unreadable(error.filename, error)

    for parent, _, names in sorted(os.walk(folder, onerror=fail)):
        for name in sorted(names):
            if name.endswith(".md") and name.lower() != "readme.md":
                yield os.path.join(parent, name)


def _read_rule(folder: str, path: str) -> PhraseRule:
    rule_id = os.path.relpath(path, folder).replace(os.sep, "/").removesuffix(".md")
    category, _, name = rule_id.partition("/")
    if category not in get_args(Category) or not re.fullmatch(r"[a-z0-9-]+", name):
        raise InputError(
            path,
            "a rule's file is CATEGORY/lower-case-name.md, "
            f"where the category is one of {', '.join(get_args(Category))}",
        )
    source = read_source(path)
    head = read_frontmatter(source)
    for key in head.fields:
        if key not in _KEYS:
            raise InputError(path, f"unknown key `{key}`{did_you_mean(key, _KEYS)}")
    for key in _REQUIRED:
        if not head.text(key).strip():
            raise InputError(path, f"the frontmatter lacks `{key}`")
    if head.text("severity") not in get_args(Severity):
        raise InputError(path, "`severity` should be critical, warning or info")
    rule = Rule(
        rule_id,
        cast(Category, category),
        cast(Severity, head.text("severity")),
        _template(head, "message", source.lines),
        _template(head, "fix", source.lines),
        "\n".join(source.lines[head.body_line - 1 :]).strip(),
        {},
    )
    unless = _pattern(head, "unless", path) if head.text("unless") else None
    return PhraseRule(rule, _pattern(head, "phrases", path), unless)


def _template(head: Frontmatter, key: str, lines: list[str]) -> str:
    """A message field's text, even where YAML reads a bare `{subject}` as a mapping."""
    if isinstance(head.fields[key], str):
        return " ".join(head.text(key).split())
    return lines[head.lines[key] - 1].partition(":")[2].strip()


def _pattern(head: Frontmatter, key: str, path: str) -> re.Pattern[str]:
    """A pattern for a field's phrases: whole words in any case, with `...` for a few words."""
    value = head.fields[key]
    if isinstance(value, str) and value.startswith(("[", "- ")):
        raise InputError(path, f"`{key}` is not a valid YAML list; put each phrase in quotes")
    alternatives = []
    for phrase in value if isinstance(value, list) else [value]:
        parts = phrase.replace("’", "'").split("...") if isinstance(phrase, str) else []
        if not 1 <= len(parts) <= 2 or not all(part.strip() for part in parts):
            raise InputError(path, f"each of `{key}` is some words, with at most one `...` inside")
        words = (_GAP.join(map(re.escape, part.split())) for part in parts)
        alternatives.append(_ANY_WORDS.join(rf"(?<![^\W_]){w}(?![^\W_])" for w in words))
    return re.compile("|".join(alternatives), re.I)
