"""The word lists and command tables of `rules/runs.toml`."""

import re
from functools import cache
from typing import Any

from ..tables import rule_table

_COMMON = "the and for you that this with not are was but please can should have what use"


def table() -> dict[str, Any]:
    return rule_table("runs")


@cache
def words(name: str) -> re.Pattern[str]:
    return re.compile(table()["words"][name].replace("\n", ""), re.I | re.M)


def says(name: str, text: str) -> bool:
    """Whether the text holds a phrase of the list `words.NAME`."""
    return bool(words(name).search(text.replace("’", "'")))


@cache
def command_pattern(name: str) -> re.Pattern[str]:
    return re.compile("|".join(f"(?:{pattern})" for pattern in table()["commands"][name]))


def content_words(text: str) -> frozenset[str]:
    return frozenset(re.findall(r"\w{3,}", text.lower())) - frozenset(_COMMON.split())
