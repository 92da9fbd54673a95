"""The rows that an audit and a repair proposal are made of, and their Markdown."""

from collections.abc import Iterable
from typing import Literal, NamedTuple

from ..render import escape


class Row(NamedTuple):
    style: Literal["section", "title", "field", "line", "code", "step", "diff"]
    text: str
    label: str = ""


def as_markdown(title: str, summary: str, rows: Iterable[Row]) -> str:
    lines = [f"# {title}", "", escape.markdown(summary)]
    for row in rows:
        text = (escape.markdown_code if row.style == "code" else escape.markdown)(row.text)
        gap = [""] if lines[-1] else []
        if row.style in ("section", "title"):
            lines += [*gap, f"{'##' if row.style == 'section' else '###'} {text}", ""]
        elif row.style == "line":
            lines += [*gap, text, ""]
        elif row.style == "diff":
            lines += [*gap, escape.markdown_block(diff_lines(row.text), "diff"), ""]
        elif row.style == "step":
            lines.append(f"{row.label}. {text}")
        else:
            lines.append(f"- **{row.label}:** {text}" if row.label else f"- {text}")
    return "\n".join(lines).rstrip("\n") + "\n"


def diff_lines(diff: str) -> list[str]:
    return [line.removesuffix("\r") for line in diff.removesuffix("\n").split("\n")]
