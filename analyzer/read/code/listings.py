"""Hidden failures in fences that the code readers leave alone, where a step says to use them."""

import re
from collections.abc import Iterator
from dataclasses import replace

from ..document import Document, Role, Snippet
from ..procedure import is_step
from .facts import Swallows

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


def read_listings(document: Document) -> Iterator[Swallows]:
    for snippet in document.snippets:
        if snippet.runs or snippet.origin != "fence" or snippet.language not in _HIDES_FAILURE:
            continue
        found = _HIDES_FAILURE[snippet.language].search(snippet.text)
        if not found or not _is_used_by_a_step(snippet, document):
            continue
        if snippet.language == "python":
            yield from _python_swallows(snippet)
            continue
        means = " ".join((found.groupdict().get("means") or found[0]).split())
        yield Swallows(
            at=snippet.at.part(*found.span()),
            snippet=snippet,
            how="exception",
            subject="any error",
            means=means,
        )


def _is_used_by_a_step(snippet: Snippet, document: Document) -> bool:
    """Whether a step has the agent run the listing, as "Load the files with:" does."""
    block, blocks = snippet.block, document.blocks
    if block.role is not Role.INSTRUCTION or not is_step(block, document):
        return False
    if _HIDES_FAILURE[snippet.language] is _SILENT_CMDLET:
        return True
    around = [
        *blocks[max(block.index - 1, 0)].sentences[-1:],
        *(s for after in blocks[block.index + 1 : block.index + 2] for s in after.sentences[:1]),
    ]
    return any(sentence.does("run") for sentence in around) and not _DEFINES.search(snippet.text)


def _python_swallows(snippet: Snippet) -> Iterator[Swallows]:
    from .python.errors import read_swallows  # most skills need no Python parser
    from .python.parser import PythonCode

    return read_swallows(PythonCode(replace(snippet, runs=True)))
