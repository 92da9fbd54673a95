"""Saying what is wrong with a file that a model refused."""

from collections.abc import Mapping
from typing import Any, cast, get_args

from pydantic import BaseModel, ValidationError

from .did_you_mean import did_you_mean


def first_fault(error: ValidationError, model: type[BaseModel]) -> str:
    """The first fault in a validated file, in one line. A misspelt key explains a missing one."""
    fault: Mapping[str, Any] = min(error.errors(), key=lambda e: e["type"] != "extra_forbidden")
    parts = (f"[{part}]" if isinstance(part, int) else f".{part}" for part in fault["loc"])
    key = "".join(parts).lstrip(".")
    if fault["type"] == "extra_forbidden":
        *tables, name = fault["loc"]
        return f"unknown key `{key}`{did_you_mean(str(name), _keys(model, tables))}"
    if fault["type"] == "missing":
        return f"`{key}` is missing"
    problem = str(fault["msg"]).removeprefix("Input ").removeprefix("Value error, ")
    return f"`{key}` {problem[0].lower()}{problem[1:]}" if key else problem


def _keys(model: type[BaseModel], tables: list[str | int]) -> list[str]:
    fields = {field.alias or name: field for name, field in model.model_fields.items()}
    if not tables:
        return list(fields)
    inner, rest = fields[str(tables[0])].annotation, tables[1:]
    while get_args(inner):  # Each list or table around it takes up one part of the place.
        inner, rest = get_args(inner)[-1], rest[1:]
    return _keys(cast(type[BaseModel], inner), rest)
