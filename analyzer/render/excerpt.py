"""Source lines with a span marked, cut down to what fits around it."""

from typing import NamedTuple

from rich.cells import cell_len

from ..model import Location
from .escape import terminal
from .terminal import WIDTH, Paint, cut_to_width, head

MAX_LINES = 5
MAX_ROWS = 4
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
    if cell_len(before + marked + after) <= cells:
        return line
    if not marked:
        return MarkedLine(number, cut_to_width(before + after, cells), "", "")
    lead = max(cells // 5, cells - cell_len(marked) - min(cell_len(after), cells // 5))
    if cell_len(before) > lead:
        before = _CUT + head(before[::-1], lead - len(_CUT))[::-1]
    room = cells - cell_len(before)
    if cell_len(marked) > room:
        return MarkedLine(number, before, cut_to_width(marked, room), "")
    return MarkedLine(
        number, before, marked, cut_to_width(after, max(room - cell_len(marked), len(_CUT)))
    )


def fold(line: MarkedLine, cells: int) -> list[MarkedLine]:
    """The line as a few rows that fit. Unlike `fit`, it keeps the end of a long span."""
    number, before, marked, after = line
    rows: list[MarkedLine] = []
    while len(rows) < MAX_ROWS - 1:
        row = fit(MarkedLine(number, before, marked, after), cells)
        if row.marked == marked:
            break
        start = head(marked, cells - cell_len(row.before))
        if " " in start[len(start) // 2 :]:
            start = start.rpartition(" ")[0]
        rows.append(row._replace(marked=start))
        before, marked = "", marked[len(start) :].lstrip()
    return [*rows, fit(MarkedLine(number, before, marked, after), cells)]


def underlined(
    location: Location, gutter: int, paint: Paint, style: str, mark: str, label: str = ""
) -> list[str]:
    """Numbered source lines, each above a row of marks; the label follows the last marks."""
    bar = paint(" " * gutter + " |", "gutter")
    lines = marked_lines(location)[:MAX_LINES]
    rows = [row for line in lines for row in fold(_for_terminal(line), WIDTH - gutter - 3)]
    last_marked = next((row for row in reversed(rows) if row.marked), None)
    printed, previous = [], None
    for row in rows:
        margin = bar if row.number == previous else paint(f"{row.number:>{gutter}} |", "gutter")
        printed.append(f"{margin} {row.before}{row.marked}{row.after}".rstrip())
        previous = row.number
        if not row.marked:
            continue
        indent, marks = " " * cell_len(row.before), mark * max(1, cell_len(row.marked))
        if label and row is last_marked and gutter + 4 + cell_len(indent + marks + label) <= WIDTH:
            marks, label = f"{marks} {label}", ""
        printed.append(f"{bar} {indent}{paint(marks, style)}")
    if lines and location.end_line > lines[-1].number:
        printed.append(f"{bar} {paint(f'... to line {location.end_line}', 'dim')}")
    if label:
        printed.append(f"{bar} {paint(label, style)}")
    return printed


def _for_terminal(line: MarkedLine) -> MarkedLine:
    # Escaping whole prefixes catches a sequence that straddles an end of the span.
    def shown(text: str) -> str:
        return terminal(text.replace("\t", "    "))

    start, end = len(shown(line.before)), len(shown(line.before + line.marked))
    text = shown(line.before + line.marked + line.after)
    return MarkedLine(line.number, text[:start], text[start:end], text[end:])
