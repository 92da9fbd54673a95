"""A JSON object of a transcript, whose fields may have any type."""

import json
from contextlib import suppress
from typing import Any

_CALL_BLOCKS = {"tool_use", "toolCall", "tool_result"}


class NotUnderstood(Exception):
    """Names a part of a transcript that cannot be read, and may hold a failure."""


def decoded(value: object, opening: str | tuple[str, ...] = ("{", "[")) -> object:
    """The object or array that a string holds as JSON, as exports store them, or else the value."""
    if isinstance(value, str) and value.lstrip().startswith(opening):
        with suppress(ValueError, RecursionError):
            return json.loads(value, strict=False)
    return value


class Record(dict[str, Any]):
    """A field of the wrong type counts as absent. Of several keys, the first with a value wins."""

    @staticmethod
    def of(value: object) -> "Record":
        value = decoded(value, "{")
        return Record(value if isinstance(value, dict) else {})

    def string(self, *keys: str) -> str:
        """A string, or the digits of a whole number."""
        found = (str(self[key]) for key in keys if type(self.get(key)) in (str, int))
        return next(filter(None, found), "")

    def integer(self, key: str) -> int | None:
        return self[key] if type(self.get(key)) is int else None

    def child(self, *keys: str) -> "Record":
        return next(filter(None, (Record.of(self.get(key)) for key in keys)), Record())

    def children(self, key: str) -> list["Record"]:
        """A list of messages, calls or results. Raises NotUnderstood if it is anything else."""
        value = decoded(self.get(key))
        if not value or value == "null":
            return []
        items = [decoded(item) for item in (value if isinstance(value, list) else [value]) if item]
        if not all(isinstance(item, dict) for item in items):
            raise NotUnderstood(f"`{key}` in a form other than a list of objects")
        return [Record.of(item) for item in items]

    def blocks(self, key: str = "content") -> list["Record"]:
        """Content as a list of blocks, of which a string is one with `text`."""
        content = self.get(key)
        if isinstance(content, str) and isinstance(stored := decoded(content, "["), list):
            # Any other array is what a tool or a speaker had to say.
            kinds = {Record.of(item).string("type") for item in stored}
            content = stored if kinds == {"text"} or kinds & _CALL_BLOCKS else content
        parts = content if isinstance(content, list) else [content]
        return [Record(p) if isinstance(p, dict) else Record(text=p) for p in parts if p]

    def texts(self, key: str = "content") -> list[str]:
        """The text of each block. Reasoning is left out."""
        found = (block.string("text") for block in self.blocks(key) if not block.get("thought"))
        return list(filter(None, found))

    def text(self, key: str = "content") -> str:
        return "\n".join(self.texts(key))

    def error(self, *keys: str) -> str:
        """The message of an error, which may be a string or objects nested a few deep."""
        error = next(filter(None, map(self.get, keys or ("error",))), None)
        for _ in range(4):
            if isinstance(error, dict):
                error = error.get("message") or error.get("error") or error.get("type")
        return Record(content=error).text()
