"""Frontmatter, read one field at a time so that a broken field costs no other.

Every scalar stays a string, as hosts disagree about what `yes` or `1.0` means.
"""

import re
from collections.abc import Iterator

from .skill import Frontmatter
from .source import Source

_KEY = re.compile(r"""(["']?)([A-Za-z_][\w.-]*)\1[ \t]*:(?!//)""")
_INDICATORS = "[]{}&*!|>'\"%@`#,-?:"


def read_frontmatter(source: Source) -> Frontmatter:
    """Never fails on bad YAML. Raises InputError past a limit."""
    lines = source.lines
    opening = _opening_line(source)
    if opening is None:
        return Frontmatter(problem="no frontmatter")
    end, closed = _closing_line(lines, opening)
    entries = list(_entries(lines, opening + 1, end))
    if not entries and (not closed or any(map(_has_content, lines[opening + 1 : end]))):
        return Frontmatter(problem="no frontmatter")  # The dashes were a rule across the page.

    fields: dict[str, object] = {}
    numbers: dict[str, int] = {}
    invalid = []
    anchors: dict[str, tuple[object, int]] = {}
    for key, number, text in entries:
        value = _simple_value(key, text)
        if value is None:
            from .yaml_value import yaml_value

            value = yaml_value(text, anchors, source.path)
        if value is None:
            invalid.append(key)
            value = _as_written(text)
        fields[key] = Source("", value).plain if isinstance(value, str) else value
        numbers[key] = number

    problem = None
    if not closed:
        problem = "the frontmatter has no closing `---`"
    elif invalid:
        problem = f"`{invalid[0]}` in the frontmatter is not valid YAML, and was read as text"
    return Frontmatter(fields, numbers, end + 1 + closed, problem)


def _opening_line(source: Source) -> int | None:
    """The index of the first `---`, with only blank lines and comments above it."""
    in_comment = False
    for index, line in enumerate(source.lines):
        line = line.strip()
        if in_comment or line.startswith("<!--"):
            in_comment = "-->" not in line
        elif line and not line.startswith("# yaml-language-server"):
            return index if line == "---" else None
    return None


def _closing_line(lines: list[str], opening: int) -> tuple[int, bool]:
    """The index of the closing `---`; failing that, of the first line that is no field."""
    first_stray = None
    after_blank = False
    for index in range(opening + 1, len(lines)):
        line = lines[index].rstrip()
        if line in ("---", "..."):
            return index, True
        if line and not line[0].isspace() and not _KEY.match(line):
            if first_stray is None:
                first_stray = index
            # A paragraph of prose: a later `---` is a rule in the body, not our end.
            if after_blank and line[0] not in "#-":
                break
        elif line and not line[0].isspace() and not _is_heading(lines, first_stray):
            first_stray = None
        after_blank = not line or line[0] == "#"
    return len(lines) if first_stray is None else first_stray, False


def _is_heading(lines: list[str], index: int | None) -> bool:
    return index is not None and lines[index].startswith("#")


def _has_content(line: str) -> bool:
    return bool(line.strip())


def _entries(lines: list[str], start: int, end: int) -> Iterator[tuple[str, int, str]]:
    """Each top-level key, its line, and the text after its colon up to the next key."""
    keys = [(index, match) for index in range(start, end) if (match := _KEY.match(lines[index]))]
    ends = [index for index, _ in keys[1:]] + [end]
    for (index, match), stop in zip(keys, ends, strict=False):
        rest = (line.expandtabs(2) for line in lines[index + 1 : stop])
        text = "\n".join([lines[index][match.end() :], *rest])
        yield match[2], index + 1, text.replace("\u00a0", " ").replace("\u202f", " ")


def _simple_value(key: str, text: str) -> object:
    """The value of a one-line field that needs no YAML parser, or None."""
    text = text.strip()
    if "\n" in text:
        return None
    # In a hint, brackets mark an optional argument and not a list.
    if not text or (key == "argument-hint" and text[0] == "["):
        return text
    if text[0] + text[-1] in ('""', "''", "“”", "‘’") and len(text) > 1:
        inside = text[1:-1]
        return None if text[0] in inside or "\\" in inside else inside
    if text[0] in _INDICATORS or ": " in text or " #" in text or text[-1] == ":":
        return None
    return text


def _as_written(text: str) -> str:
    text = " ".join(text.split())
    if text[:2] in ("> ", "| ") or text[:3] in (">- ", "|- "):
        return text.partition(" ")[2]
    return text[1:-1] if text[:1] + text[-1:] in ('""', "''") else text
