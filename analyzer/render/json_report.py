"""A result as one JSON document, or as JSON Lines."""

import json
from typing import Literal

from ..model import Model, Problem, SkillReport


def render_json(result: Model) -> str:
    return result.model_dump_json(indent=2) + "\n"


def render_ascii_json(result: Model) -> str:
    """JSON in ASCII, which unlike UTF-8 can hold a lone surrogate from a file's name."""
    return json.dumps(result.model_dump(by_alias=True), indent=2) + "\n"


def render_json_line(
    item: SkillReport | Problem, kind: Literal["skill", "error", "skipped"]
) -> str:
    """The item's own fields, after a version and a `type`."""
    fields = item.model_dump_json()[1:]
    # Valid inside a JSON string, but many readers of lines would split there.
    for separator in "\x85\u2028\u2029":
        fields = fields.replace(separator, f"\\u{ord(separator):04x}")
    return f'{{"schema_version":1,"type":"{kind}",{fields}\n'
