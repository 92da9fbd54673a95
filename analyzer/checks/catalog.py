"""The text of the rules, from `rules/<category>/<name>.md`."""

import re
from collections.abc import Mapping
from functools import cache
from importlib.resources import files
from typing import cast, get_args

from ..load.rules import Rule as Rule
from ..model import Category, Severity

_FIELD = re.compile(r"\{([a-z_]+)\}")


@cache
def rule_ids() -> tuple[str, ...]:
    root = files("asymmetry.rules")
    return tuple(
        sorted(
            f"{category}/{file.name.removesuffix('.md')}"
            for category in get_args(Category)
            for file in root.joinpath(category).iterdir()
            if file.name.endswith(".md")
        )
    )


@cache
def rule(rule_id: str) -> Rule:
    """A built-in rule, read from its file. Its frontmatter has one `key: value` a line."""
    category, name = rule_id.split("/")
    text = files("asymmetry.rules").joinpath(category).joinpath(f"{name}.md").read_text("utf-8")
    _, head, body = text.split("---\n", 2)
    fields = dict(line.split(": ", 1) for line in head.splitlines())
    return Rule(
        rule_id,
        cast(Category, category),
        cast(Severity, fields.pop("severity")),
        fields.pop("message"),
        fields.pop("fix"),
        body.strip(),
        fields,
    )


def fill(template: str, fields: Mapping[str, str]) -> str:
    return _FIELD.sub(lambda match: fields.get(match[1], match[0]), template)


def fields_of(template: str) -> set[str]:
    return set(_FIELD.findall(template))


def matches(rule_id: str, patterns: tuple[str, ...]) -> bool:
    """Whether any pattern is the rule's id, its category, or a kind that starts its id."""
    return any(
        rule_id == pattern or rule_id.startswith((f"{pattern.rstrip('/')}/", f"{pattern}-"))
        for pattern in patterns
    )
