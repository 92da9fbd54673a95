"""Finds the code in a document, and judges whether the agent is told to run it."""

import re
from collections.abc import Iterator

from .code import powershell
from .code.command_shapes import (
    is_plainly_command,
    is_whole_command,
    may_be_command,
    starts_with_tool,
)
from .document import Block, Document, Role, Sentence, Snippet
from .markdown.sentences import PLAIN_TEXT, holds_steps
from .procedure import is_step
from .prose.clauses import parse
from .prose.nearby import lead_in

_SHELLS = {"bash", "sh", "shell", "zsh", "console", "terminal", "shell-session", "shellscript", "!"}
_PYTHONS = {"python", "py", "python3"}
_INLINE = re.compile(r"`([^`]+)`")
_SERIES = re.compile(r"(?:`[^` ][^`]*`(?:,|,? (?:and then|and|then)) )+$")
_MORE_THAN_A_NAME = re.compile(r"[ /\\]|=\$|^\.")
_NOT_SHELL = r"[├└│→]|=>|\);\n|\w\(\w.*\{\n"
_GAP = re.compile("  +")
_NEAR = 400
_SPOKEN_OF = (
    *("the", "a", "an", "any", "every", "each", "no"),
    *("to", "for", "by", "like", "than", "before", "after"),
)
"""After one of these a command is named, as in "pass the paths to `git commit`", and not given."""


def find_snippets(document: Document) -> list[Snippet]:
    found: list[Snippet] = []
    for block in document.blocks:
        has_prose = block.kind != "code"
        if block.kind == "code":
            found.append(fence := _fenced(block, block.text, _language(block), document))
            has_prose = fence.language in PLAIN_TEXT
            if block.language in powershell.LANGUAGES:
                calls = powershell.plain_calls(block.text)
                found += [_fenced(block, calls, "shell", document)] if calls.strip() else []
        if has_prose and "`" in block.text:
            for sentence in block.sentences:
                found += _inline(sentence, document)
    return found


def _language(block: Block) -> str:
    language = block.language
    if language in _SHELLS or (not language and may_be_command(block.text)):
        language = "shell" if language or not re.search(_NOT_SHELL, block.text[:2000]) else ""
    elif language in ("text", "txt", "plaintext") and starts_with_tool(block.text):
        language = "shell"
    elif language in _PYTHONS:
        language = "python"
    return language


def _fenced(block: Block, text: str, language: str, document: Document) -> Snippet:
    if block.language == "!":
        return Snippet(block.at, text, language, "load-time", block, runs=True)
    snippet = Snippet(block.at, text, language, "fence", block, runs=False)
    if block.role is not Role.INSTRUCTION or language not in ("shell", "python"):
        return snippet
    above = block.parent or document.blocks[max(block.index - 1, 0)]
    lead = above.sentences[-1] if above.sentences and above.kind != "code" else None
    if language == "python":  # mostly a pattern to write into the project
        snippet.runs = lead is not None and lead.may("run") and parse(lead).uses("run")
    else:
        is_a_reply = lead and lead.does("format") and not block.language
        snippet.runs = not (_only_shows(lead) or (is_a_reply and not starts_with_tool(text)))
    if snippet.runs:
        snippet.lead_in = _before(above.text) if above.kind != "code" else ""
        snippet.sequel = _prose_after(block, document)
        snippet.step = is_step(block, document)
    return snippet


def _inline(sentence: Sentence, document: Document) -> Iterator[Snippet]:
    block = sentence.block
    for match in _INLINE.finditer(sentence.text):
        at, text = sentence.at.part(*match.span(1)), match[1]
        if sentence.text[max(match.start() - 2, 0) : match.start()].lstrip() == "!":
            yield Snippet(at, text, "shell", "load-time", block, True, sentence)
            continue
        snippet = Snippet(at, text, "shell", "inline", block, False, sentence, step=False)
        may_run = _MORE_THAN_A_NAME.search(text) or is_whole_command(text)
        if may_run and block.role is Role.INSTRUCTION:
            snippet.runs = _is_ordered(text, match.start(), sentence, document)
            # Of tables and fences, only those that list steps are part of a procedure.
            is_listed = block.marker or (block.kind == "code" and holds_steps(block))
            may_be_step = block.kind == "paragraph" or is_listed or snippet.runs
            snippet.step = bool(may_be_step) and is_step(block, document)
        if snippet.runs:
            start, end = at.start - block.at.start, at.end - block.at.start
            snippet.lead_in = _before(block.text, start)
            snippet.sequel = f"{_after(block.text, end)} {_prose_after(block, document)}"
        yield snippet


def _is_ordered(code: str, offset: int, sentence: Sentence, document: Document) -> bool:
    """Whether the sentence tells the agent to run this piece of inline code."""
    block = sentence.block
    if not sentence.may("run") or sentence.plain.rstrip().endswith("?") or not may_be_command(code):
        return False
    if _only_shows(sentence) or _only_shows(lead_in(block)):
        return False
    if block.kind == "heading" or (block.kind == "code" and not holds_steps(block)):
        return False
    # A path, or a program that we do not know, needs the verb.
    is_known = is_plainly_command(code) or is_whole_command(code)
    if not sentence.does("run") and not (is_known and is_step(block, document)):
        return False
    clause = parse(sentence).clause_at(offset)
    if clause is None or clause.marker in ("INSTEAD", "WITHOUT"):
        return False
    if not clause.marker and clause.denies(offset):
        return False
    if any(token.end == offset - 1 and token.text in _SPOKEN_OF for token in clause.tokens):
        return False
    if is_known:
        return True
    if series := _SERIES.search(sentence.text, max(offset - _NEAR, 0), offset):
        offset = series.start()  # "Run `a` and `b`": the verb of the first is that of all
        clause = parse(sentence).clause_at(offset) or clause
    first = next((token for token in clause.tokens if "code" in token.tags), clause.tokens[0])
    return first.start == offset and (clause.does("run") or " " in code)


def _only_shows(sentence: Sentence | None) -> bool:
    return sentence is not None and sentence.does("show") and not sentence.does("run")


def _before(text: str, end: int | None = None) -> str:
    """The prose up to an offset. A wrapped line's indentation is not counted in its length."""
    end = len(text) if end is None else end
    return _GAP.sub(" ", text[max(end - 2 * _NEAR, 0) : end])[-_NEAR:]


def _after(text: str, start: int = 0) -> str:
    return _GAP.sub(" ", text[start : start + 2 * _NEAR])[:_NEAR]


def _prose_after(block: Block, document: Document) -> str:
    texts = []
    for later in document.blocks[block.index + 1 : block.index + 5]:
        if later.kind == "code":
            break
        texts.append(_after(later.text))
    return " ".join(texts)
