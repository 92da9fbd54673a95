"""Finds the commands and requests that return only the first part of a list."""

import re
from collections.abc import Iterator

from ..document import Snippet
from .facts import TakesPart
from .syntax import Call, ShellCode
from .vocabulary import is_a

_LIST_ADDRESS = (
    r"/?(?:repos|orgs|users?)/(?:\S+/)?(?:comments|issues|pulls|commits|files|reviews|releases|tags"
    r"|branches|labels|members|repos|events|timeline|runs|alerts|contributors|stargazers)(?:\?\S*)?"
)
_API = "https://api.github.com"
_LIST_SIZES = {"issue": "30", "pr": "30", "repo": "30", "release": "30", "label": "30", "run": "20"}
_NARROWS = ("--head", "-H", "--search", "-S", "--commit")
_SENDS = ("-f", "-F", "--field", "--raw-field", "--input", "-X", "--method")
_WHOLE = r"(?i)\b(?:all|every|count|total|how many)\b"
_HEAD = r"\bhead (?:-n ?|-)(\d{1,9})\b"
_LISTS_ALL = r"(?i)\b(?:list|find|get|collect|gather|count) (?:all|every)\b"
_A_PART = r"(?i)\b(?:first|top|sample|recent|latest|at most|up to|truncated|more than)\b"
SMALLEST_CAP = 20
"""Fewer are a sample or a top ten."""
READ_ALL = "read all of it, or say in the result how many were left out"
FOLLOW_PAGES = "request each next page until there is none"


def read_first_pages(snippet: Snippet, code: ShellCode) -> Iterator[TakesPart]:
    for call in code.calls:
        is_only_named = snippet.origin == "inline" and call.words[-1] == "list"
        if is_only_named or not (page := _first_page(call)):
            continue
        subject, size, instead = page
        whole = f"{' '.join(call.words)} {call.place.piped_to}"
        counts = re.search(r"\blength\b|\bwc -l", whole) and not call.has_flag(*_NARROWS)
        last_sentence = snippet.lead_in.rpartition(". ")[2]
        if not re.search(r"\.\[0\]|\bfirst\b", whole) and "head" not in call.place.piped_to:
            yield TakesPart(
                at=call.at(snippet),
                snippet=snippet,
                subject=subject,
                size=size,
                instead=instead,
                as_whole=snippet.step and bool(counts or re.search(_WHOLE, last_sentence)),
            )


def read_caps(snippet: Snippet, code: ShellCode) -> Iterator[TakesPart]:
    """The lists that `head` cuts short, and that are then counted or were asked for in full."""
    for call in code.calls:
        rest = snippet.text[call.end : call.place.statement[1]] if call.place.piped_to else ""
        cap = None if call.place.piped_in else re.search(_HEAD, rest)
        if not cap or int(cap[1]) < SMALLEST_CAP or not is_a(call, "listings", "finders"):
            continue
        order = snippet.lead_in.rstrip(". ").rpartition(". ")[2]
        is_alone = len(snippet.text.strip().splitlines()) == 1
        wants_all = is_alone and re.search(_LISTS_ALL, order)
        is_told = re.search(rf"{_A_PART}|\b{cap[1]}\b", f"{order} {snippet.sequel[:200]}")
        if (wants_all or re.search(r"\| *wc -l", rest[cap.end() :])) and not is_told:
            yield TakesPart(
                at=call.at(snippet),
                snippet=snippet,
                subject=cap[0],
                size=cap[1],
                instead=READ_ALL,
                as_whole=snippet.step,
            )


def _first_page(call: Call) -> tuple[str, str, str] | None:
    """The command's name, the size of its page, and how to get the rest."""
    group, verb, *_ = (*call.arguments, "", "")
    if call.program == "curl" and not call.has_flag("-X", "-d", "--data", "--json"):
        size = next(filter(None, map(github_page_size, call.operands)), None)
        return ("curl", size, FOLLOW_PAGES) if size else None
    if call.program != "gh":
        return None
    if verb == "list" and group in _LIST_SIZES and not call.has_flag("--limit", "-L", "--head"):
        return f"gh {group} list", _LIST_SIZES[group], "pass a `--limit` above the largest count"
    if group != "api" or call.has_flag("--paginate", *_SENDS):
        return None
    size = next(filter(None, (github_page_size(_API + word) for word in call.operands)), None)
    return ("gh api", size, "add `--paginate`") if size else None


def github_page_size(address: str) -> str | None:
    """The size of a list's first page, if it is the usual or the largest. Otherwise None."""
    if not re.fullmatch(re.escape(_API) + _LIST_ADDRESS, address) or re.search(r"\bpage=", address):
        return None
    size = re.search(r"per_page=([^&]*)", address)
    return "30" if not size else size[1] if size[1] == "100" else None
