"""The JSON keys that a page names, and the examples that contradict what it lists beside them."""

import json
import re
from collections.abc import Iterator

from ..document import Block, Document, Role
from .facts import Contradicts, NamesKey, WritesJson

_NAME = r"`\"?([A-Za-z_][\w-]*)\"?`"
_SERIES = rf"{_NAME}(?: \([^()]*\))?(?:(?:,| and| or|, and|, or| \||/) +{_NAME}(?: \([^()]*\))?)+"
_REQUIRED = (
    r"(?i)\b(?:required|requires|mandatory|exactly (?:the|these)"
    r"|must (?:have|contain|include|hold|carry))\b"
)
_HEDGED = r"(?i)\b(?:optional\w*|if|when|unless|or|not|only for|at least one|parameters?)\b"
_ONE_OF = rf"{_NAME}[^`.]{{0,30}}\b(?:one of|must be|is always|either):? +({_SERIES})"
_KEY = rf"{_NAME} (?:field|key|property)\b|\b(?:field|key|property) {_NAME}"
_FILE = r"`([\w./-]+\.json)`[^`]*$"


def read_json_examples(document: Document) -> Iterator[Contradicts | NamesKey | WritesJson]:
    for block in document.blocks:
        may_name = "key" in block.text or "field" in block.text or "property" in block.text
        for key in re.finditer(_KEY, block.text) if may_name and "`" in block.text else ():
            yield NamesKey(at=block.at.part(*key.span()), block=block, name=key[1] or key[2])
        is_shown = block.kind == "code" and block.role is not Role.ANTI_PATTERN
        if is_shown and block.language in ("json", "") and (example := _parsed(block.text)):
            if file := re.search(_FILE, document.blocks[max(block.index - 1, 0)].text[-200:]):
                yield WritesJson(at=block.at, block=block, path=file[1], keys=tuple(example))
            others = [b for b in block.section.blocks if b.kind == "code" and b is not block]
            if not any(_parsed(other.text) for other in others):  # each may be one variant
                yield from _contradictions(block, example)


def _parsed(text: str) -> dict[str, object] | None:
    try:
        value = json.loads(text) if text.lstrip().startswith(("{", "[")) else None
    except (ValueError, RecursionError):
        return None
    record = value[0] if isinstance(value, list) and value else value
    return record if isinstance(record, dict) else None


def _contradictions(block: Block, example: dict[str, object]) -> Iterator[Contradicts]:
    for stated, keys in _required_keys(block.section.blocks):
        absent = [key for key in keys if f'"{key}"' not in block.text]
        # A list that shares few keys with the example is of some other record.
        if absent and len(example.keys() & keys) >= max(len(absent) + 1, 2):
            problem = "lacks the required " + ", ".join(f"`{key}`" for key in absent)
            yield Contradicts(at=block.at, block=block, problem=problem, stated=stated.at)
    for stated in block.section.blocks:
        for rule in re.finditer(_ONE_OF, stated.text) if stated.kind != "code" else ():
            value, allowed = example.get(rule[1]), re.findall(_NAME, rule[2])
            is_word = isinstance(value, str) and re.fullmatch(r"[A-Za-z][\w-]*", value)
            if is_word and value not in (*allowed, "string") and f"`{value}`" not in stated.text:
                problem = f"gives `{rule[1]}` the value `{value}`, which is not allowed"
                yield Contradicts(at=block.at, block=block, problem=problem, stated=stated.at)


def _required_keys(blocks: list[Block]) -> Iterator[tuple[Block, list[str]]]:
    """The keys that a sentence runs through, or that stand in a list or a table under it."""
    for block in blocks:
        if block.kind == "code" or not re.search(_REQUIRED, block.text):
            continue
        for sentence in block.sentences:
            text, series = sentence.text, re.search(_SERIES, sentence.text)
            if series and re.search(_REQUIRED, text) and not re.search(_HEDGED, text):
                yield block, re.findall(_NAME, re.sub(r"\([^()]*\)", "", series[0]))
        items = [item for item in block.children if not re.search(_HEDGED, item.text)]
        if block.kind == "row":
            items = [row for row in items if re.search(r"(?i)\|\W*(?:yes|required)\W*\|", row.text)]
        elif re.search(_HEDGED, block.text):
            continue
        names = (re.match(rf"[\s|*]*{_NAME}", item.text) for item in items)
        yield block, [name[1] for name in names if name]
