"""Finds the code in a document, and judges whether the agent is told to run it."""

import re
from collections.abc import Iterator

from .document import Block, Document, Role, Section, Sentence, Snippet
from .markdown.roles import NUMBERING

_SHELLS = {"bash", "sh", "shell", "zsh", "console", "terminal", "shell-session", "!"}
_PYTHONS = {"python", "py", "python3"}
_INLINE = re.compile(r"(?:(?<!\S)(!))?`([^`]+)`")
_COMMAND_LINE = (
    r"\s*(?:\$ |#.*\n\s*)*(?:[A-Z_]+=\S+ )*(?:[A-Z_]+=[\"$]|"
    r"(?:[a-z.~]|\"?\$)[\w./~${}\"-]*(?: +[\w\"'$<.~/{\[-]|\s*$))"
)
_RUN_VERB = (
    r"(?i)\b(?:run|re-?run|execute|call|invoke|launch|start|use|try|with|via|using|output of|then)"
    r"\b[^`.;]{0,30}$|(?:^|:|→|—)[\s*]*$|\($"
)
_NEGATED = (
    r"(?i)\b(?:never|not|don't|avoid|instead of|rather than|without)\b"
    r"(?! (?:\w+ ){0,2}(?:installed|found|logged|authenticated|running|set|exist))[^.;:,]{0,50}$"
)
# The command is handed to a person, or written down for one.
_FOR_A_PERSON = (
    r"(?i)\b(?:(?:tell|ask|instruct|have|prompt|remind|direct|advise|show|give|guide)s? "
    r"(?:the )?(?:user|them|developer|operator|human)|(?:users?|they) (?:can|may|should|must|"
    r"needs? to|runs?|will)|suggest\w*|recommend(?:s|ing)?|print|display)\b[^.;]{0,80}$"
)
_NEAR = 400


def find_snippets(document: Document) -> list[Snippet]:
    found: list[Snippet] = []
    for block in document.blocks:
        if block.kind == "code":
            found.append(_fenced(block, document))
        elif "`" in block.text:
            for sentence in block.sentences:
                found += _inline(sentence, document)
    return found


def _fenced(block: Block, document: Document) -> Snippet:
    language = block.language
    if language in _SHELLS or (not language and re.match(_COMMAND_LINE, block.text[:400])):
        language = "shell"
    elif language in _PYTHONS:
        language = "python"
    if block.language == "!":
        return Snippet(block.at, block.text, language, "load-time", block, runs=True)
    snippet = Snippet(block.at, block.text, language, "fence", block, runs=False)
    if block.role is not Role.INSTRUCTION or language not in ("shell", "python"):
        return snippet
    above = block.parent or document.blocks[max(block.index - 1, 0)]
    lead_in = above.sentences[-1].text[-_NEAR:].rstrip(":* ") if above.sentences else ""
    snippet.runs = not re.search(_NEGATED, lead_in) and not re.search(_FOR_A_PERSON, lead_in)
    # Python in a fence is mostly a pattern to write into the project, unless a step says to run it.
    if language == "python":
        snippet.runs &= bool(re.search(r"(?i)\b(?:run|execute)\b", lead_in))
    if snippet.runs:
        snippet.lead_in = above.text[-_NEAR:] if above.kind != "code" else ""
        snippet.sequel = _prose_after(block, document)
        snippet.step = _is_step(block, document)
    return snippet


def _inline(sentence: Sentence, document: Document) -> Iterator[Snippet]:
    block = sentence.block
    for match in _INLINE.finditer(sentence.text):
        at, text = sentence.at.part(*match.span(2)), match[2]
        if match[1]:
            yield Snippet(at, text, "shell", "load-time", block, True, sentence)
            continue
        snippet = Snippet(at, text, "shell", "inline", block, False, sentence, step=False)
        if block.role is Role.INSTRUCTION and (" " in text or "/" in text or text[0] == "."):
            before = sentence.text[max(match.start() - 120, 0) : match.start()]
            snippet.step = block.kind == "paragraph" and _is_step(block, document)
            snippet.runs = block.kind == "paragraph" and _is_ordered(text, before)
        if snippet.runs:
            start, end = at.start - block.at.start, at.end - block.at.start
            snippet.lead_in = block.text[max(start - _NEAR, 0) : start]
            snippet.sequel = f"{block.text[end : end + _NEAR]} {_prose_after(block, document)}"
        yield snippet


def _is_ordered(code: str, before: str) -> bool:
    """Whether the words before some inline code tell the agent to run it."""
    # A path by itself is run only if the sentence says so.
    verb = _RUN_VERB if " " in code else r"(?i)\b(?:run|execute)\b[^`.;]{0,30}$"
    return (
        bool(re.search(verb, before))
        and bool(re.match(_COMMAND_LINE, code[:400]))
        and not re.search(_NEGATED, before)
        and not re.search(_FOR_A_PERSON, before)
    )


def _prose_after(block: Block, document: Document) -> str:
    texts = []
    for later in document.blocks[block.index + 1 : block.index + 5]:
        if later.kind == "code":
            break
        texts.append(later.text[:_NEAR])
    return " ".join(texts)


def _is_step(block: Block, document: Document) -> bool:
    """In a numbered step, under a heading that announces a procedure, or in a short skill."""
    if len(document.sections) <= _SHORT and len(document.source.text) < 2500:
        return True
    item: Block | None = block
    for _ in range(4):
        if item and item.marker[:1].isdigit():
            return True
        item = item.parent if item else None
    section: Section | None = block.section
    while section and section.parent:
        if NUMBERING.match(section.title):
            return True
        section = section.parent
    return "procedure" in block.topics


_SHORT = 6
