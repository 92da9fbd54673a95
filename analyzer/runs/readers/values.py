"""Reads JSON of any shape without failing: a field of the wrong type counts as absent."""

import json
import re
from contextlib import suppress
from typing import Any

Record = dict[str, Any]

_ESCAPE_CODE = re.compile(r"\x1b\[[0-9;?]{0,40}[A-Za-z]")


def mapping(value: object) -> Record:
    return value if isinstance(value, dict) else {}


def mappings(value: object) -> list[Record]:
    return [item for item in value if isinstance(item, dict)] if isinstance(value, list) else []


def string(value: object) -> str:
    return value if isinstance(value, str) else ""


def identifier(value: object) -> str:
    return str(value) if isinstance(value, str | int) else ""


def integer(value: object) -> int | None:
    return value if isinstance(value, int) and not isinstance(value, bool) else None


def first_string(record: Record, *keys: str) -> str:
    return next(filter(None, (string(record.get(key)) for key in keys)), "")


def decoded(value: object) -> Record:
    """An object, or the object that a string holds as JSON."""
    if isinstance(value, str) and value.lstrip().startswith("{"):
        try:
            return mapping(json.loads(value, strict=False))
        except (ValueError, RecursionError):
            return {}
    return mapping(value)


def decoded_list(value: object) -> object:
    """The array that a string holds as JSON, or else the value as it is."""
    if isinstance(value, str) and value.lstrip().startswith("["):
        with suppress(ValueError, RecursionError):
            return json.loads(value, strict=False)
    return value


def texts(content: object) -> list[str]:
    """The text of a string, a content part or a list of parts. Reasoning is left out."""
    parts = content if isinstance(content, list) else [content]
    found = (
        string(part.get("text")) if isinstance(part, dict) else string(part)
        for part in parts
        if not mapping(part).get("thought")
    )
    return [part for part in found if part]


def text(content: object) -> str:
    return "\n".join(texts(content))


def error_text(error: object) -> str:
    """The message of an error that may be a string or objects nested a few deep."""
    for _ in range(4):
        if isinstance(error, dict):
            error = error.get("message") or error.get("error") or error.get("type")
    return text(error)


def plain(line: str) -> str:
    return _ESCAPE_CODE.sub("", line) if "\x1b" in line else line


def clip(content: str, limit: int) -> str:
    """The start and the end of a long text. A cut never splits a word, which may be a secret."""
    if len(content) <= limit:
        return content
    head, tail = content[: limit // 2], content[-limit // 2 :]
    head = head[: max(head.rfind(" "), head.rfind("\n"), 0)]
    # The end starts on a new line where it can, so that a secret keeps the label before it.
    tail = tail.partition("\n")[2] or "".join(tail.split(maxsplit=3)[3:])
    return f"{head}\n...\n{tail}"
