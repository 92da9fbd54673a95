"""The keys and local servers in code that is shown, and not otherwise analysed."""

import re
from collections.abc import Iterator

from ..document import Block, Document, Role, Snippet
from ..facts import Fact
from ..procedure import is_step
from . import javascript
from .facts import CallsServer, UsesVariable
from .vocabulary import is_secret, is_vendors

PROGRAMS = ("python", "ruby", "r", *javascript.NAMES)
_SETTINGS = ("", "env", "dotenv", "ini", "text", "properties", "powershell")
_READ = (
    r"""(?:(?:environ|ENV)\[["']|\w=os\.(?:getenv|environ\.get)\(["'](?=\w+["']\)))"""
    r"([A-Z][A-Z0-9_]+)\b(?!\W{0,3}(?:=[^=]|\|\||or\b))"
)
_SETTING = r"(?m)^[ \t]*(?:export |\$env:)?([A-Z][A-Z0-9_]+) ?=(?!\s*\"?\$)"
_VISIT = r"""\b(?:goto|get|post|fetch)\(["'`]https?://((?:localhost|127\.0\.0\.1):\d+)"""
_FOR_THE_PROJECT = (
    r"(?i)\b(?:add|create|write|implement|generate|scaffold|define|example)\b|\.\w{2}`"
)
_TESTS = r"\bif \(?(?:!|not )|\bKeyError\b"
_DEFINES = r"(?m)^(?:class|@\w+)"


def read_sample_keys(document: Document) -> Iterator[Fact]:
    for snippet in document.snippets:
        block = snippet.block
        if snippet.origin != "fence" or snippet.runs or block.role is not Role.INSTRUCTION:
            continue
        if snippet.language in _SETTINGS and _is_to_be_filled_in(block):
            yield from [use for use in _keys(snippet, _SETTING) if is_vendors(use.name)][:1]
        elif snippet.language in PROGRAMS and re.search("env|ENV|//[l1]", snippet.text):
            yield from _in_program(snippet) if _is_carried_out(snippet, document) else ()


def _is_to_be_filled_in(block: Block) -> bool:
    """Whether the block is under "Setup", or follows a line such as "Put these in `.env`:"."""
    lead_in = block.parent.text[-200:] if block.parent else ""
    return _is_set_up(block) or (".env" in lead_in and "example" not in lead_in)


def _is_set_up(block: Block) -> bool:
    return not block.topics.isdisjoint(("prerequisites", "set-up"))


def _keys(snippet: Snippet, pattern: str) -> Iterator[UsesVariable]:
    for found in re.finditer(pattern, snippet.text):
        if is_secret(found[1]):
            at = snippet.at.part(*found.span(1))
            yield UsesVariable(at=at, snippet=snippet, name=found[1])


def _keys_read(snippet: Snippet) -> Iterator[UsesVariable]:
    if snippet.language not in javascript.NAMES:
        return _keys(snippet, _READ)
    from .python.parser import PythonCode  # most skills need no parser but the shell's
    from .python.variables import read_variables

    return (use for use in read_variables(PythonCode(snippet)) if isinstance(use, UsesVariable))


def _in_program(snippet: Snippet) -> Iterator[Fact]:
    yield from _keys_read(snippet)
    if visit := re.search(_VISIT, snippet.text):
        at = snippet.at.part(*visit.span(1))
        yield CallsServer(at=at, snippet=snippet, address=visit[1], probes=False)


def _is_carried_out(snippet: Snippet, document: Document) -> bool:
    """Whether the code is a step's own work, and not a file that the step adds to the project."""
    block = snippet.block
    above = document.blocks[max(block.index - 1, 0)]
    is_file = re.match(r"\s*(?://|#) *\S+\.\w{2,3}\s", snippet.text) or "export " in snippet.text
    if is_file or re.search(_TESTS, snippet.text):
        return False
    is_for_project = re.search(_FOR_THE_PROJECT, above.text[-300:])
    if any(is_vendors(use.name) for use in _keys_read(snippet)):
        return not (is_for_project or re.search(_DEFINES, snippet.text)) or _is_set_up(block)
    if above.kind == "heading" and not re.match(r"(?i)\W*(?:step|phase)\b", above.text):
        return False  # one of a gallery of patterns
    return is_step(block, document) and not is_for_project
