"""The keys that a step's Python or JavaScript reads, where the code is not otherwise analysed."""

import re
from collections.abc import Iterator

from ..document import Document, Role, Snippet
from ..snippets import is_step
from .facts import UsesVariable
from .vocabulary import is_secret

_LANGUAGES = ("python", "javascript", "js", "typescript", "ts", "node")
_READ = r"""(?:environ\[["']|process\.env\.)([A-Z][A-Z0-9_]+)\b(?!\s*(?:=[^=]|\|\||\?\?))"""
_FOR_THE_PROJECT = (
    r"(?i)\b(?:add|create|write|implement|generate|scaffold|define|example)\b|\.\w{2}`"
)
_TESTS = r"\bif \(?(?:!|not )|\bKeyError\b"


def read_sample_keys(document: Document) -> Iterator[UsesVariable]:
    for snippet in document.snippets:
        if snippet.runs or snippet.language not in _LANGUAGES or ".env" not in snippet.text:
            continue
        if _is_carried_out(snippet, document):
            for read in re.finditer(_READ, snippet.text):
                if is_secret(read[1]):
                    at = snippet.at.part(*read.span())
                    yield UsesVariable(at=at, block=snippet.block, snippet=snippet, name=read[1])


def _is_carried_out(snippet: Snippet, document: Document) -> bool:
    """A step's own work, as opposed to a file that the step adds to the project."""
    block = snippet.block
    above = document.blocks[max(block.index - 1, 0)]
    lead_in = above.text[-300:]
    if above.kind == "heading" and not re.match(r"(?i)\W*(?:step|phase)\b", above.text):
        return False  # one of a gallery of patterns
    is_file = re.match(r"\s*(?://|#) *\S+\.\w{2,3}\s", snippet.text) or "export " in snippet.text
    if block.role is not Role.INSTRUCTION or is_file or re.search(_TESTS, snippet.text):
        return False
    return is_step(block, document) and not re.search(_FOR_THE_PROJECT, lead_in)
