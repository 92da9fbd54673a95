"""The rows that an audit and a repair proposal are made of, and their text and Markdown."""

from typing import Literal, NamedTuple

from ..render import escape
from ..render.terminal import Paint, wrap


class Row(NamedTuple):
    style: Literal["section", "title", "field", "line", "code", "step", "diff"]
    text: str
    label: str = ""


class Outline(NamedTuple):
    title: str
    summary: str
    rows: list[Row]
    label_width: int
    """In text, the width of the column of labels."""


def as_text(outline: Outline, color: bool = False) -> str:
    paint = Paint(color)
    lines = [paint(outline.title.upper(), "bold"), *wrap(outline.summary)]
    previous = Row("line", "")
    for row in outline.rows:
        if row.style == "section":
            lines += ["", paint(row.text.upper(), "bold")]
        elif row.style == "line":
            lines += ["", *wrap(row.text, "", "  ")]
        elif row.style == "title":
            lines += [] if previous.style == "section" else [""]
            lines += [paint(line, "bold") for line in wrap(row.text, "  ", "     ")]
        elif row.style == "diff":
            lines += map(escape.terminal, _diff_lines(row.text))
        elif row.style == "step":
            lines += wrap(row.text, f"  {row.label}. ")
        else:
            shown = "" if row.label == previous.label else f"{row.label}:"
            lines += wrap(row.text, f"     {shown:<{outline.label_width}} " if row.label else "  ")
        previous = row
    return "\n".join(lines) + "\n"


def as_markdown(outline: Outline) -> str:
    lines = [f"# {outline.title}", "", escape.markdown(outline.summary)]
    for row in outline.rows:
        text = (escape.markdown_code if row.style == "code" else escape.markdown)(row.text)
        gap = [""] if lines[-1] else []
        if row.style in ("section", "title"):
            lines += [*gap, f"{'##' if row.style == 'section' else '###'} {text}", ""]
        elif row.style == "line":
            lines += [*gap, text, ""]
        elif row.style == "diff":
            lines += [*gap, escape.markdown_block(_diff_lines(row.text), "diff"), ""]
        elif row.style == "step":
            lines.append(f"{row.label}. {text}")
        else:
            lines.append(f"- **{row.label}:** {text}" if row.label else f"- {text}")
    return "\n".join(lines).rstrip("\n") + "\n"


def _diff_lines(diff: str) -> list[str]:
    return [line.removesuffix("\r") for line in diff.removesuffix("\n").split("\n")]
