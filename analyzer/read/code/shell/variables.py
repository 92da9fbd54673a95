"""The variables that shell code sets, tests for and takes from the environment."""

import re
from collections.abc import Iterator

from ...document import Snippet
from ...facts import Checks, Fact
from ..facts import SetsVariable, UsesVariable
from ..syntax import Assignment, Call, ShellCode
from ..vocabulary import is_ambient, is_secret, is_vendor_key, listed

_STAND_IN = r"(?i)your|\.\.\.|xxx|^<.*>$"


def read_variables(snippet: Snippet, code: ShellCode) -> Iterator[Fact]:
    # `OPTS="$OPTS"` only hands a variable on.
    assignments = [a for a in code.assignments if a.value not in (f"${a.name}", f"${{{a.name}}}")]
    if snippet.origin != "script":
        yield from (_set_by(assignment, snippet) for assignment in assignments)
    for call in code.calls:
        if names := _tested_names(call):
            yield Checks(at=call.at(snippet), block=snippet.block, names=names)
    for use in code.expansions:
        if use.in_test or use.operator:
            yield Checks(at=use.at(snippet), block=snippet.block, names=frozenset({use.name}))
    if not _may_set_anything(snippet, code):
        yield from _from_environment(snippet, code, assignments)


def _set_by(assignment: Assignment, snippet: Snippet) -> SetsVariable:
    at, name = assignment.at(snippet), assignment.name
    computed = "$(" in assignment.value or "`" in assignment.value
    stand_in = not computed and bool(re.search(_STAND_IN, assignment.value))
    blank = not computed and _is_left_blank(name, at.text, stand_in, snippet)
    return SetsVariable(
        at=at, snippet=snippet, name=name, computed=computed, stand_in=stand_in, left_blank=blank
    )


def _is_left_blank(name: str, assignment: str, stand_in: bool, snippet: Snippet) -> bool:
    """Whether a person must fill the value in, as for any vendor's key that is written out."""
    if not is_vendor_key(name):
        return stand_in and "export " in snippet.text
    value = assignment.partition("=")[2].strip("\"'")
    is_key_shaped = "$" not in value and not value.isalpha()
    is_set_up = "export " in snippet.text or "set-up" in snippet.block.topics
    return is_set_up and (stand_in or (is_secret(name) and is_key_shaped))


def _may_set_anything(snippet: Snippet, code: ShellCode) -> bool:
    """Whether the code may set any variable: it sources a file, or part of it did not parse."""
    sources = any(call.program in ("source", ".", "eval") for call in code.calls)
    return sources or (snippet.origin == "script" and not code.parsed)


def _from_environment(
    snippet: Snippet, code: ShellCode, assignments: list[Assignment]
) -> Iterator[UsesVariable]:
    """The first use of each variable that the code does not set, test for or only hand on."""
    tested = {use.name for use in code.expansions if use.in_test}
    own = code.checked | {assignment.name for assignment in assignments}
    own.update(a.value.strip("${}") for a in code.assignments if a.name in tested)
    for call in code.calls:
        own.update(name for name, value in call.assignments.items() if value == f"${name}")
        if call.program in ("read", "mapfile", "readarray", "getopts") or "-v" in call.words[:2]:
            own.update(call.operands)
    for use in code.expansions:
        name = use.name
        if name in own or not name[0].isalpha() or is_ambient(name):
            continue
        # A script may read a setting that can just as well be empty.
        is_passed = use.call is not None and use.call.program not in listed("commands", "trivial")
        if is_passed or is_secret(name) or snippet.origin != "script":
            own.add(name)
            yield UsesVariable(at=use.at(snippet), snippet=snippet, name=name)


def _tested_names(call: Call) -> frozenset[str]:
    """The names that a command tests for: `gh` for `command -v gh` or `gh auth status`."""
    if call.program in ("command", "which", "type", "hash", "printenv"):
        return frozenset(name if name.isupper() else name.lower() for name in call.operands)
    asked = call.arguments[:3]
    about_login = "status" in asked and not {"auth", "login"}.isdisjoint(asked)
    if about_login or "whoami" in asked or "get-caller-identity" in asked:
        return frozenset({call.program})
    return frozenset()
