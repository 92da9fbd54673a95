"""Source lines with a span marked, cut down to what fits around it."""

from typing import NamedTuple

from ..model import Location
from .escape import terminal
from .terminal import WIDTH, Paint, head, shorten, width

MAX_LINES = 5
_CUT = "..."


class MarkedLine(NamedTuple):
    number: int
    before: str
    marked: str
    after: str


def marked_lines(location: Location) -> list[MarkedLine]:
    """The excerpt, split at the ends of the span. With no columns, whole lines are marked."""
    whole = (location.line, location.column) >= (location.end_line, location.end_column)
    lines = []
    for number, text in enumerate(location.excerpt, location.line):
        start = location.column - 1 if number == location.line else 0
        end = location.end_column - 1 if number == location.end_line else len(text)
        if whole or end == 0:
            end = len(text)
        if number > location.end_line:
            start = end = 0
        span = text[start:end]
        start += len(span) - len(span.lstrip())
        end = start + len(span.strip())
        lines.append(MarkedLine(number, text[:start], text[start:end], text[end:]))
    return lines


def fit(line: MarkedLine, cells: int) -> MarkedLine:
    """Cuts a long line around its span, keeping the span first and then what leads up to it."""
    number, before, marked, after = line
    if width(before + marked + after) <= cells:
        return line
    if not marked:
        return MarkedLine(number, shorten(before + after, cells), "", "")
    lead = max(cells // 5, cells - width(marked) - min(width(after), cells // 5))
    if width(before) > lead:
        before = _CUT + head(before[::-1], lead - len(_CUT))[::-1]
    room = cells - width(before)
    if width(marked) > room:
        return MarkedLine(number, before, shorten(marked, room), "")
    return MarkedLine(number, before, marked, shorten(after, max(room - width(marked), len(_CUT))))


def underlined(
    location: Location, gutter: int, paint: Paint, style: str, mark: str, label: str = ""
) -> list[str]:
    """Numbered source lines, each above a row of marks; the label follows the last marks."""
    bar = paint(" " * gutter + " |", "gutter")
    every = marked_lines(location)
    lines = [fit(_for_terminal(line), WIDTH - gutter - 3) for line in every[:MAX_LINES]]
    last_marked = max((line.number for line in lines if line.marked), default=None)
    rows = []
    for number, before, marked, after in lines:
        rows.append(f"{paint(f'{number:>{gutter}} |', 'gutter')} {before}{marked}{after}".rstrip())
        if not marked:
            continue
        indent, marks = " " * width(before), mark * max(1, width(marked))
        if label and number == last_marked and gutter + 4 + width(indent + marks + label) <= WIDTH:
            marks, label = f"{marks} {label}", ""
        rows.append(f"{bar} {indent}{paint(marks, style)}")
    if lines and location.end_line > lines[-1].number:
        rows.append(f"{bar} {paint(f'... to line {location.end_line}', 'dim')}")
    if label:
        rows.append(f"{bar} {paint(label, style)}")
    return rows


def _for_terminal(line: MarkedLine) -> MarkedLine:
    # Escaping whole prefixes catches a sequence that straddles an end of the span.
    def shown(text: str) -> str:
        return terminal(text.replace("\t", "    "))

    start, end = len(shown(line.before)), len(shown(line.before + line.marked))
    text = shown(line.before + line.marked + line.after)
    return MarkedLine(line.number, text[:start], text[start:end], text[end:])
