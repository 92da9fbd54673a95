"""The keys, local servers and hidden failures in fences that are shown, and not run."""

import re
from collections.abc import Iterator

from ..document import Block, Document, Role, Snippet
from ..facts import Fact
from ..procedure import is_step
from . import javascript
from .facts import CallsServer, Swallows, UsesVariable
from .vocabulary import is_secret, is_vendor_key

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
_DEFINES_A_CLASS = r"(?m)^(?:class|@\w+)"
_EMPTY_CATCH = re.compile(
    r"\.catch\(\s*(?:\(\w*\)|\w+)\s*=>\s*(?:\{\s*\}|\[\]|0)\s*\)|\bcatch\s*(?:\(\w+\)\s*)?\{\s*\}"
)
# A cmdlet that looks for something or tidies up, or whose output is kept for a test, is left out.
_SILENT_CMDLET = re.compile(
    r"(?im)^[ \t]*(?!Get-(?:Command|Process|Service|Module|Item)"
    r"|Test-|Remove-|Stop-Process|New-Item)"
    r"[a-z]+-[a-z]+ [^\n]{0,200}?(?P<means>-(?:ErrorAction|EA) (?:SilentlyContinue|Ignore))"
    r"|^[ \t]*\$ErrorActionPreference = .SilentlyContinue."
)
_HIDES_FAILURE = {
    **dict.fromkeys(("js", "javascript", "mjs", "node", "ts", "typescript"), _EMPTY_CATCH),
    **dict.fromkeys(("powershell", "pwsh", "ps1"), _SILENT_CMDLET),
    "python": re.compile(r"\bexcept\b|\bsuppress\("),
}
_DEFINES = re.compile(r"(?m)^[ \t]*(?:export|class|def|async def|function|async function|@\w)\b")


def read_shown_code(document: Document) -> Iterator[Fact]:
    for snippet in document.snippets:
        block = snippet.block
        if snippet.origin != "fence" or snippet.runs or block.role is not Role.INSTRUCTION:
            continue
        if snippet.language in _SETTINGS and _is_to_be_filled_in(block):
            yield from [use for use in _keys(snippet, _SETTING) if is_vendor_key(use.name)][:1]
        elif snippet.language in PROGRAMS and re.search("env|ENV|//[l1]", snippet.text):
            yield from _in_program(snippet) if _is_carried_out(snippet, document) else ()
        if snippet.language in _HIDES_FAILURE:
            yield from _hidden_failures(snippet, document)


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
    if any(is_vendor_key(use.name) for use in _keys_read(snippet)):
        return not (is_for_project or re.search(_DEFINES_A_CLASS, snippet.text)) or _is_set_up(
            block
        )
    if above.kind == "heading" and not re.match(r"(?i)\W*(?:step|phase)\b", above.text):
        return False  # one of a gallery of patterns
    return is_step(block, document) and not is_for_project


def _hidden_failures(snippet: Snippet, document: Document) -> Iterator[Swallows]:
    found = _HIDES_FAILURE[snippet.language].search(snippet.text)
    if not found or not _is_used_by_a_step(snippet, document):
        return
    if snippet.language == "python":
        from .python.errors import read_swallows
        from .python.parser import PythonCode

        yield from read_swallows(PythonCode(snippet))
    else:
        means = " ".join((found.groupdict().get("means") or found[0]).split())
        at = snippet.at.part(*found.span())
        yield Swallows(at=at, snippet=snippet, how="exception", subject="any error", means=means)


def _is_used_by_a_step(snippet: Snippet, document: Document) -> bool:
    """Whether a step has the agent run the listing, as "Load the files with:" does."""
    block, blocks = snippet.block, document.blocks
    if not is_step(block, document):
        return False
    if _HIDES_FAILURE[snippet.language] is _SILENT_CMDLET:
        return True
    around = [
        *blocks[max(block.index - 1, 0)].sentences[-1:],
        *(s for after in blocks[block.index + 1 : block.index + 2] for s in after.sentences[:1]),
    ]
    return any(sentence.does("run") for sentence in around) and not _DEFINES.search(snippet.text)
