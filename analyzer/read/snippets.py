"""Finds the code in a document, and judges whether the agent is told to run it."""

import re
from collections.abc import Iterator

from .document import Block, Document, Role, Sentence, Snippet

_SHELLS = {"bash", "sh", "shell", "zsh", "console", "terminal", "shell-session", "!"}
_PYTHONS = {"python", "py", "python3"}
_INLINE = re.compile(r"(?:(?<!\S)(!))?`([^`]+)`")
_COMMAND_LINE = re.compile(
    r"\s*(?:\$ |#.*\n\s*)*(?:[A-Z_]+=\S+ )*[a-z.~$][\w./~${}-]*(?: +[\w\"'$<./-]|\s*$)"
)
_RUN_VERB = re.compile(
    r"\b(?:run|re-?run|execute|call|invoke|launch|start|use|try|with|via|using|output of)"
    r"\b[^`.;]{0,30}$"
    r"|(?:^|:|→)[\s*]*$",
    re.I,
)
_NEGATED = re.compile(
    r"\b(?:never|not|don't|avoid|instead of|rather than|without|user|users|they|them)"
    r"\b[^.;:,]{0,50}$",
    re.I,
)


def find_snippets(document: Document) -> list[Snippet]:
    found: list[Snippet] = []
    for block in document.blocks:
        if block.kind == "code":
            found.append(_fenced(block))
        elif "`" in block.text:
            for sentence in block.sentences:
                found += _inline(sentence)
    return found


def _fenced(block: Block) -> Snippet:
    language = block.language
    if language in _SHELLS or (not language and _COMMAND_LINE.match(block.text[:400])):
        language = "shell"
    elif language in _PYTHONS:
        language = "python"
    if block.language == "!":
        return Snippet(block.at, block.text, language, "load-time", block, runs=True)
    lead_in = block.parent.sentences[-1].text if block.parent and block.parent.sentences else ""
    runs = block.role is Role.INSTRUCTION and not _NEGATED.search(lead_in[-120:].rstrip(":* "))
    # Python in a fence is mostly a pattern to write into the project, unless a step says to run it.
    if language != "shell":
        runs = runs and bool(re.search(r"\b(?:run|execute)\b", lead_in, re.I))
    return Snippet(block.at, block.text, language, "fence", block, runs)


def _inline(sentence: Sentence) -> Iterator[Snippet]:
    block = sentence.block
    for match in _INLINE.finditer(sentence.text):
        at = sentence.at.part(*match.span(2))
        if match[1]:
            yield Snippet(at, match[2], "shell", "load-time", block, True, sentence)
            continue
        before = sentence.text[max(match.start() - 120, 0) : match.start()]
        runs = (
            block.role is Role.INSTRUCTION
            and block.kind == "paragraph"
            and (" " in match[2] or "/" in match[2])
            and bool(_COMMAND_LINE.match(match[2][:400]))
            and bool(_RUN_VERB.search(before))
            and not _NEGATED.search(before)
        )
        yield Snippet(at, match[2], "shell", "inline", block, runs, sentence)
