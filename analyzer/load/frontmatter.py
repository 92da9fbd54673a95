"""Frontmatter, read one field at a time so that a broken field costs no other.

Every scalar stays a string, as hosts disagree about what `yes` or `1.0` means.
"""

import re
from collections.abc import Iterator

from .skill import Frontmatter
from .source import Source
from .yaml_value import yaml_value

_KEY = re.compile(r"""(["']?)([A-Za-z_][\w.-]*)\1[ \t]*:(?!//)""")


def read_frontmatter(source: Source) -> Frontmatter:
    """The frontmatter, with bad YAML noted in `problem`. Raises InputError past a limit."""
    lines = source.lines
    opening = _opening_line(source)
    if opening is None:
        return Frontmatter(problem="no frontmatter")
    end, closed = _closing_line(lines, opening)
    entries = list(_entries(lines, opening + 1, end))
    if not entries and (not closed or "".join(lines[opening + 1 : end]).strip()):
        return Frontmatter(problem="no frontmatter")  # The dashes were a rule across the page.

    fields: dict[str, object] = {}
    numbers: dict[str, int] = {}
    invalid = []
    anchors: dict[str, tuple[object, int]] = {}
    for key, number, text in entries:
        value = _value(key, text.lstrip(" \t"), anchors, source.path)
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
    first_stray = heading = None
    for index in range(opening + 1, len(lines)):
        line = lines[index].rstrip()
        if line in ("---", "..."):
            return index, True
        if not line or line[0].isspace():
            continue
        after_blank = not lines[index - 1].strip()
        if _KEY.match(line) or (line[0] == "-" and not after_blank):
            # Fields are in lower case, so a heading above one was a comment.
            heading = heading if line[0].isupper() else None
        elif line[0] == "#":
            heading = heading or (index if after_blank else None)
        elif heading:
            break  # Prose under a heading: a later `---` is a rule in the body.
        else:
            first_stray = first_stray or index
    return first_stray or heading or len(lines), False


def _entries(lines: list[str], start: int, end: int) -> Iterator[tuple[str, int, str]]:
    """Each top-level key, its line, and the text after its colon up to the next key."""
    keys = [(index, match) for index in range(start, end) if (match := _KEY.match(lines[index]))]
    ends = [index for index, _ in keys[1:]] + [end]
    for (index, match), stop in zip(keys, ends, strict=False):
        rest = (line.expandtabs(2) for line in lines[index + 1 : stop])
        text = "\n".join([lines[index][match.end() :], *rest])
        yield match[2], index + 1, text.replace("\u00a0", " ").replace("\u202f", " ")


def _value(key: str, text: str, anchors: dict[str, tuple[object, int]], path: str) -> object:
    """What the author means by a field's text, or None if it is invalid."""
    line = text.strip()
    # In a hint, brackets mark an optional argument and not a list.
    if key == "argument-hint" and line.startswith("[") and "\n" not in line:
        return line
    if re.fullmatch(r"“[^“\n]*”|‘[^‘\n]*’", line):
        return line[1:-1]
    return yaml_value(text, anchors, path)


def _as_written(text: str) -> str:
    text = " ".join(text.split())
    if text[:2] in ("> ", "| ") or text[:3] in (">- ", "|- "):
        return text.partition(" ")[2]
    return text[1:-1] if text[:1] + text[-1:] in ('""', "''") else text
