"""The blanks in shell code that its reader is to fill, such as `<ticket-id>`."""

import re
from collections.abc import Iterator
from itertools import pairwise

from ....load.source import Span
from ...document import Snippet
from ..facts import Placeholder
from ..syntax import Call, ShellCode
from ..vocabulary import is_a, is_secret
from .mask import ANGLE_PLACEHOLDER

_BRACED = r"(?<![$@%^\w{])\{\{? ?[A-Za-z][\w\-]{2,40} ?\}\}?"
_BRACKETED = r"(?<![\w.\])}$])\[[A-Za-z]{2,}(?:[ _\-][A-Za-z]{2,})*\](?![\w(])"
_BY_NAME = r"\b(?:YOUR_[A-Z_]+|[A-Z_]+_HERE|path/to/[\w./\-]+)"
_CAPITALS = (
    r"(?<![\w$%{-])(?:[A-Z]+_)*(?:NAME|ID|PATH|FILE|FILENAME|URL|NUMBER|NUM|DIR|FOLDER|BRANCH|TAG"
    r"|SHA|REF|OWNER|REPO|ISSUE|PR|TICKET|PACKAGE|SERVICE|TARGET)(?![\w=-]|\.\w)"
)
_NAMED_IN_CAPITALS = r"[A-Z]+_(?:ID|NAME|URL)"
_TO_REPLACE = r"(?i:replac\w+|in place of|substitute|fill in|swap) `?([A-Z][A-Z_]+)\b"
_ANYWHERE = f"{ANGLE_PLACEHOLDER}|{_BRACED}|{_BRACKETED}|{_BY_NAME}"
_MAY_HOLD_ONE = r"[<{\[]|YOUR_|_(?:HERE|ID|NAME|URL)|path/to/"
_MARKUP = r"</|%|\{\{\."
_TAKE_CODE = ("jq", "awk", "sed", "grep", "rg", "echo", "printf", "node", "python", "python3", "tr")


def read_placeholders(snippet: Snippet, code: ShellCode) -> Iterator[Placeholder]:
    """The blanks that are assigned (`URL="<page URL>"`), and the first of each in commands."""
    for assignment in code.assignments:
        written = snippet.text[assignment.start : assignment.end]
        blank = re.search(rf"=[\"']?({ANGLE_PLACEHOLDER})[\"']?$", written)
        if blank and not is_secret(assignment.name):
            at = assignment.at(snippet).part(*blank.span(1))
            yield Placeholder(at=at, snippet=snippet, written=blank[1], name=blank[1][1:-1])
    first: dict[str, Placeholder] = {}
    to_replace = _names_to_replace(snippet.at) if snippet.origin == "load-time" else []
    for call in code.calls:
        is_text = call.program in _TAKE_CODE and is_a(call, "trivial")
        if not is_text and call.program not in ("[", "[["):
            for found in _in_command(call, snippet, to_replace):
                first.setdefault(found.name, found)
    yield from first.values()


def _names_to_replace(at: Span) -> list[str]:
    """The words in capitals that the prose around a command says to replace."""
    return re.findall(_TO_REPLACE, at.source.plain[max(at.start - 400, 0) : at.end + 400])


def _in_command(call: Call, snippet: Snippet, to_replace: list[str]) -> Iterator[Placeholder]:
    at_load = snippet.origin == "load-time"
    extents = pairwise((call.start, *call.word_ends))
    for word, (start, end) in zip(call.written, extents, strict=True):
        if not (at_load or re.search(_MAY_HOLD_ONE, word)) or re.search(_MARKUP, word):
            continue
        written = snippet.text[start:end]
        if "\n" in word or "$(" in word or (call.program in _TAKE_CODE and "'" in written):
            continue
        patterns = [_ANYWHERE]
        if at_load and call.program not in (*_TAKE_CODE, "printenv"):
            patterns.append(_CAPITALS)
        elif re.fullmatch(_NAMED_IN_CAPITALS, word) and not is_a(call, "trivial"):
            patterns.append(_NAMED_IN_CAPITALS)
        patterns += (rf"(?<![\w$]){name}\b" for name in to_replace)
        for blank in re.finditer("|".join(patterns), written):
            name = blank[0].strip("<>{}[] ")
            is_optional = blank[0][0] == "[" and not at_load and not name.endswith(("_ID", "_URL"))
            gh_fills_it = call.words[:2] == ("gh", "api") and name in ("owner", "repo", "branch")
            if not (is_optional or gh_fills_it or '="' in name):
                at = snippet.at.part(start + blank.start(), start + blank.end())
                yield Placeholder(at=at, snippet=snippet, written=blank[0], name=name)
