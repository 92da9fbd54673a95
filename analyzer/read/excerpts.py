"""What a finding keeps of its source: the lines to show, and the words that identify it."""

import hashlib
from typing import Any

from ..load.source import Span

_EXCERPT_LINES, _EXCERPT_WIDTH = 6, 2000


def location(at: Span) -> dict[str, Any]:
    source, line, end_line = at.source, at.line, at.end_line
    shown = source.lines[line - 1 : min(end_line, line + _EXCERPT_LINES - 1)]
    return {
        "path": source.path,
        "line": line,
        "end_line": end_line,
        "column": at.start - source.line_starts[line - 1] + 1,
        "end_column": at.end - source.line_starts[end_line - 1] + 1,
        "excerpt": [text[:_EXCERPT_WIDTH] for text in shown],
    }


def identifying_words(at: Span | None, subject: str) -> list[str]:
    return span_words(at.text if at else "") or subject.split()


# Baselines hold what these three return, so none of them may change.
def span_words(text: str) -> list[str]:
    return text[:2000].replace(">", " ").split()


def fingerprint_key(rule_id: str, path: str, words: list[str]) -> str:
    file_name = path.replace("\\", "/").rpartition("/")[2].lower()
    return " ".join([rule_id, file_name, *words])


def fingerprint_of(key: str, twin: int) -> str:
    return hashlib.sha256(f"{key} {twin}".encode(errors="replace")).hexdigest()[:20]
