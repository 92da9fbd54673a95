"""The blocks that Markdown reports are made of. Text is escaped, and lists are cut to fit."""

from collections.abc import Callable, Sequence

from ..model import Problem
from . import wording
from .escape import markdown, markdown_code
from .terminal import cut_to_width

MAX_BYTES = 60_000
"""GitHub refuses a comment of over 65,536 characters. This leaves room for a bot's own lines."""

_ROW_LIMITS = (1000, 300, 200, 150, 100, 60, 40, 25, 15, 10, 5, 2, 1, 0)


def fitted(blocks: Callable[[int], list[str]]) -> str:
    """The document with the longest lists that fit. `blocks` takes the most rows of a list."""
    for limit in _ROW_LIMITS:
        text = "\n\n".join(filter(None, blocks(limit))) + "\n"
        if len(text.encode()) <= MAX_BYTES:
            break
    return text


def words(text: str) -> str:
    return markdown(cut_to_width(text, 600))


def cell(text: str) -> str:
    return markdown(cut_to_width(text, 400), table=True)


def name(text: str) -> str:
    return markdown_code(cut_to_width(text, 200), table=True)


def more(total: int, limit: int, whole: str = "html") -> str:
    hidden = total - limit
    return f"_{hidden:,} more not shown; `--format {whole}` lists them all._" if hidden > 0 else ""


def table(header: Sequence[str], rows: Sequence[Sequence[str]], limit: int = 99) -> list[str]:
    """A table, and a note of the rows left out. A title with a final colon heads numbers."""
    rule = ["--:" if title.endswith(":") else "---" for title in header]
    lines = [[title.rstrip(":") for title in header], rule, *rows[:limit]]
    return ["\n".join(f"| {' | '.join(line)} |" for line in lines), more(len(rows), limit)]


def bullets(texts: list[str], limit: int) -> list[str]:
    return ["\n".join(f"- {words(text)}" for text in texts[:limit]), more(len(texts), limit)]


def folded(summary: str, blocks: list[str]) -> list[str]:
    return [f"<details><summary>{summary}</summary>", *blocks, "</details>"]


def problems(errors: list[Problem], skipped: list[Problem], limit: int) -> list[str]:
    blocks = []
    if errors:
        texts = [f"`{problem.path}`: {problem.message}" for problem in errors]
        blocks += ["### Not analysed", *bullets(texts, limit)]
    if skipped:
        texts = [f"`{problem.path}`: {problem.message}" for problem in skipped]
        summary = f"{wording.count(len(texts), 'file')} skipped"
        blocks += folded(summary, bullets(texts, min(limit, 15)))
    return blocks
