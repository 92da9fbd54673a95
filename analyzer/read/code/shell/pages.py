"""Finds the commands that return only their first page."""

import re
from collections.abc import Iterator

from ...document import Snippet
from ..facts import TakesPart
from ..syntax import Call, ShellCode

_LIST_ADDRESS = (
    r"/?(?:repos|orgs|users?)/(?:\S+/)?(?:comments|issues|pulls|commits|files|reviews|releases|tags"
    r"|branches|labels|members|repos|events|timeline|runs|alerts|contributors|stargazers)(?:\?(\S*))?"
)
_LIST_SIZES = {"issue": "30", "pr": "30", "repo": "30", "release": "30", "label": "30", "run": "20"}
_NARROWS = ("--head", "-H", "--search", "-S", "--commit")
_WHOLE = r"(?i)\b(?:all|every|count|total|how many)\b"


def read_first_pages(snippet: Snippet, code: ShellCode) -> Iterator[TakesPart]:
    for call in code.calls:
        is_only_named = snippet.origin == "inline" and call.words[-1] == "list"
        if call.program == "gh" and not is_only_named and (page := _first_page(call)):
            subject, size, instead = page
            whole = f"{' '.join(call.words)} {call.place.piped_to}"
            counts = re.search(r"\blength\b|\bwc -l", whole) and not call.has_flag(*_NARROWS)
            last_sentence = snippet.lead_in.rpartition(". ")[2]
            if not re.search(r"\.\[0\]|\bhead\b(?! )|\| head|\bfirst\b", whole):
                yield TakesPart(
                    at=snippet.at.part(call.start, call.end),
                    block=snippet.block,
                    snippet=snippet,
                    subject=subject,
                    size=size,
                    instead=instead,
                    as_whole=snippet.step and bool(counts or re.search(_WHOLE, last_sentence)),
                )


def _first_page(call: Call) -> tuple[str, str, str] | None:
    """The command's name, the size of its page, and how to get the rest."""
    group, verb, *_ = (*call.arguments, "", "")
    if verb == "list" and group in _LIST_SIZES and not call.has_flag("--limit", "-L", "--head"):
        return f"gh {group} list", _LIST_SIZES[group], "pass a `--limit` above the largest count"
    sends = call.has_flag("-f", "-F", "--field", "--raw-field", "--input", "-X", "--method")
    if group != "api" or sends or call.has_flag("--paginate"):
        return None
    for word in call.operands:
        if (address := re.fullmatch(_LIST_ADDRESS, word)) and not re.search(r"\bpage=", word):
            size = re.search(r"per_page=(\d+)", address[1] or "")
            if not size or size[1] == "100":  # a smaller page was chosen on purpose
                return "gh api", size[1] if size else "30", "add `--paginate`"
    return None
