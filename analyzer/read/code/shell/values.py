"""The variables and placeholders of shell code."""

import re
from collections.abc import Iterator

from ...document import Snippet
from ...facts import Checks, Defines, Fact
from ..facts import Placeholder, SetsVariable, UsesVariable
from ..syntax import Call, ShellCode
from ..vocabulary import is_a, is_ambient, is_secret, is_vendors, listed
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
_STAND_IN = r"(?i)your|\.\.\.|xxx|^<.*>$"
_TAKE_CODE = ("jq", "awk", "sed", "grep", "rg", "echo", "printf", "node", "python", "python3", "tr")


def read_variables(snippet: Snippet, code: ShellCode) -> Iterator[Fact]:
    block, own = snippet.block, set()
    for assignment in code.assignments:
        name, at = assignment.name, assignment.at(snippet)
        if re.fullmatch(rf"\$\{{?{re.escape(name)}\}}?", assignment.value):
            continue
        own.add(name)
        if snippet.origin != "script":
            yield Defines(at=at, block=block, name=name)
            computed = "$(" in assignment.value or "`" in assignment.value
            stand_in = not computed and bool(re.search(_STAND_IN, assignment.value))
            yield SetsVariable(
                at=at,
                snippet=snippet,
                name=name,
                computed=computed,
                stand_in=stand_in,
                left_blank=not computed and _is_left_blank(name, at.text, stand_in, snippet),
            )
    for call in code.calls:
        at = call.at(snippet)
        if call.program in ("read", "mapfile", "readarray", "getopts") or "-v" in call.words[:2]:
            own.update(call.operands)
        if names := _tested_names(call):
            yield Checks(at=at, block=block, names=names)
    for use in code.expansions:
        if use.in_test or use.operator:
            own.add(use.name)
            yield Checks(at=use.at(snippet), block=block, names=frozenset({use.name}))
    if not _may_set_anything(snippet, code):
        yield from _from_environment(snippet, code, own)


def _is_left_blank(name: str, assignment: str, stand_in: bool, snippet: Snippet) -> bool:
    """Any value that is written out for a vendor's key is a stand-in too."""
    if not is_vendors(name):
        return stand_in and "export " in snippet.text
    value = assignment.partition("=")[2].strip("\"'")
    is_key_shaped = "$" not in value and not value.isalpha()
    is_set_up = "export " in snippet.text or "set-up" in snippet.block.topics
    return is_set_up and (stand_in or (is_secret(name) and is_key_shaped))


def _may_set_anything(snippet: Snippet, code: ShellCode) -> bool:
    """Whether the code may set any variable: it sources a file, or part of it did not parse."""
    sources = any(call.program in ("source", ".", "eval") for call in code.calls)
    return sources or (snippet.origin == "script" and not code.parsed)


def _from_environment(snippet: Snippet, code: ShellCode, own: set[str]) -> Iterator[UsesVariable]:
    """The first use of each variable that is not in `own`. It adds them to `own`."""
    in_script = snippet.origin == "script"
    tested = {use.name for use in code.expansions if use.in_test}
    # `OPTS="$OPTS" tool` only hands a variable on.
    own.update(
        n for call in code.calls for n, value in call.assignments.items() if value == f"${n}"
    )
    own.update(a.value.strip("${}") for a in code.assignments if a.name in tested)
    for use in code.expansions:
        name = use.name
        if name in own or not name[0].isalpha() or is_ambient(name):
            continue
        # A script may read a setting that can just as well be empty.
        is_passed = use.call is not None and use.call.program not in listed("commands", "trivial")
        if is_passed or is_secret(name) or not in_script:
            own.add(name)
            yield UsesVariable(at=use.at(snippet), snippet=snippet, name=name)


def _tested_names(call: Call) -> frozenset[str]:
    """What a probe asks about: the tool of `command -v gh` or of `gh auth status`."""
    if call.program in ("command", "which", "type", "hash", "printenv"):
        return frozenset(name if name.isupper() else name.lower() for name in call.operands)
    asked = call.arguments[:3]
    about_login = "status" in asked and not {"auth", "login"}.isdisjoint(asked)
    if about_login or "whoami" in asked or "get-caller-identity" in asked:
        return frozenset({call.program})
    return frozenset()


def read_placeholders(snippet: Snippet, code: ShellCode) -> Iterator[Placeholder]:
    if snippet.origin == "script":
        return
    seen = set()
    to_replace = ""
    if snippet.origin == "load-time":
        start = max(snippet.at.start - 400, 0)
        around = snippet.at.source.plain[start : snippet.at.end + 400]
        to_replace = "|".join(re.findall(_TO_REPLACE, around))
    yield from _assigned_blanks(snippet, code)
    for call in code.calls:
        if call.program in ("[", "[[") or (is_a(call, "trivial") and call.program in _TAKE_CODE):
            continue
        start = call.start
        for word, end in zip(call.written, call.word_ends, strict=True):
            written, offset, start = snippet.text[start:end], start, end
            if "\n" in word or "$(" in word or (call.program in _TAKE_CODE and "'" in written):
                continue
            pattern = f"{ANGLE_PLACEHOLDER}|{_BRACED}|{_BRACKETED}|{_BY_NAME}"
            if snippet.origin == "load-time" and call.program not in (*_TAKE_CODE, "printenv"):
                pattern += f"|{_CAPITALS}"
            elif re.fullmatch(_NAMED_IN_CAPITALS, word) and not is_a(call, "trivial"):
                pattern += f"|{_NAMED_IN_CAPITALS}"
            if to_replace:
                pattern += rf"|(?<![\w$])(?:{to_replace})\b"
            elif snippet.origin != "load-time" and not re.search(
                r"[<{\[]|YOUR_|_(?:HERE|ID|NAME|URL)|path/to/", word
            ):
                continue
            for blank in re.finditer(pattern, written):
                name = blank[0].strip("<>{}[] ")
                is_markup = "</" in word or "%" in word or "{{." in word or '="' in name
                is_optional = blank[0][0] == "[" and snippet.origin != "load-time"
                is_optional &= not name.endswith(("_ID", "_URL"))
                if (
                    name not in seen
                    and not (is_markup or is_optional)
                    and not _filled_by_tool(call, name)
                ):
                    seen.add(name)
                    at = snippet.at.part(offset + blank.start(), offset + blank.end())
                    yield Placeholder(at=at, snippet=snippet, written=blank[0], name=name)


def _assigned_blanks(snippet: Snippet, code: ShellCode) -> Iterator[Placeholder]:
    """The placeholders that are assigned to a variable, as in `URL="<page URL>"`."""
    for assignment in code.assignments:
        written = snippet.text[assignment.start : assignment.end]
        blank = re.search(rf"=[\"']?({ANGLE_PLACEHOLDER})[\"']?$", written)
        if blank and not is_secret(assignment.name):
            at = snippet.at.part(assignment.start + blank.start(1), assignment.start + blank.end(1))
            yield Placeholder(at=at, snippet=snippet, written=blank[1], name=blank[1][1:-1])


def _filled_by_tool(call: Call, name: str) -> bool:
    return call.words[:2] == ("gh", "api") and name in ("owner", "repo", "branch")
