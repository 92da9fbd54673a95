"""Loads the TOML tables in `rules/`."""

import tomllib
from functools import cache
from importlib.resources import files
from typing import Any


@cache
def rule_table(name: str) -> dict[str, Any]:
    """`rules/NAME.toml`, read once. Callers share it, and must not change it."""
    return tomllib.loads(files("asymmetry.rules").joinpath(f"{name}.toml").read_text("utf-8"))
