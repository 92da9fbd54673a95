"""Finds the code in a document, and judges whether the agent is told to run it."""

import re
from collections.abc import Iterator

from .code import orders, powershell
from .document import Block, Document, Role, Sentence, Snippet
from .markdown.lines import LIST_MARKER
from .markdown.sentences import PLAIN_TEXT
from .procedure import is_simple, is_step

_SHELLS = {"bash", "sh", "shell", "zsh", "console", "terminal", "shell-session", "shellscript", "!"}
_PYTHONS = {"python", "py", "python3"}
_INLINE = re.compile(r"`([^`]+)`")
_MORE_THAN_A_NAME = re.compile(r"[ /\\]|=\$|^\.")
_NOT_SHELL = r"[├└│→]|=>|\);\n|\w\(\w.*\{\n"
_GAP = re.compile("  +")
_TELLS_PERSON = r"(?i)\b(?:tell|instruct|show|give|remind) (?:the user|them)\b[^.]*$"
_NEAR = 400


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
    if language in _SHELLS or (not language and re.match(orders.COMMAND_LINE, block.text[:400])):
        language = "shell" if language or not re.search(_NOT_SHELL, block.text[:2000]) else ""
    elif language in ("text", "txt", "plaintext") and orders.starts_with_tool(block.text):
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
    is_prose = above.sentences and above.kind != "code"
    lead_in = _before(above.sentences[-1].plain).rstrip(":* ") if is_prose else ""
    is_a_reply = not block.language and orders.is_a_reply(lead_in, block.text)
    snippet.runs = not (is_a_reply or orders.withholds_fence(lead_in))
    # Python in a fence is mostly a pattern to write into the project, unless a step says to run it.
    if language == "python":
        snippet.runs &= bool(re.search(r"(?i)\b(?:run|execute)\b", lead_in))
    if snippet.runs:
        snippet.lead_in = _before(above.text) if above.kind != "code" else ""
        snippet.sequel = _prose_after(block, document)
        snippet.step = is_step(block, document)
    return snippet


def _inline(sentence: Sentence, document: Document) -> Iterator[Snippet]:
    block = sentence.block
    # Of tables and fences, only those that list steps give orders.
    may_order = block.kind == "paragraph" or (block.kind != "heading" and _is_listed(sentence))
    for match in _INLINE.finditer(sentence.text):
        at, text = sentence.at.part(*match.span(1)), match[1]
        if sentence.text[max(match.start() - 2, 0) : match.start()].lstrip() == "!":
            yield Snippet(at, text, "shell", "load-time", block, True, sentence)
            continue
        snippet = Snippet(at, text, "shell", "inline", block, False, sentence, step=False)
        if block.role is Role.INSTRUCTION and (
            _MORE_THAN_A_NAME.search(text) or orders.is_whole_command(text)
        ):
            before = _before(sentence.plain, match.start())[-120:]
            snippet.step = may_order and is_step(block, document)
            after = _after_code(sentence, match.end())
            if may_order and orders.is_ordered(before, text, after):
                snippet.runs = not _is_handed_over(block)
            elif orders.is_implied(before, text, after) and _implies_orders(block, text, document):
                snippet.runs = snippet.step = True
        if snippet.runs:
            start, end = at.start - block.at.start, at.end - block.at.start
            snippet.lead_in = _before(block.text, start)
            snippet.sequel = f"{_after(block.text, end)} {_prose_after(block, document)}"
        yield snippet


def _is_listed(sentence: Sentence) -> bool:
    """Whether it is in a table's step, or on a line of a fence that has a list marker."""
    block = sentence.block
    if block.kind == "row":
        return bool(block.marker)
    start = sentence.at.start - block.at.start
    line_start = block.text.rfind("\n", max(start - _NEAR, 0), start) + 1
    marker = LIST_MARKER.match(block.text, line_start)
    return bool(marker and marker[0].strip())


def _after_code(sentence: Sentence, end: int) -> str:
    """The next few words. A bold label's end is kept: "**`make`**: builds it" defines a term."""
    if label_end := re.match(r"(?:\*\*|__|</b>|</strong>):", sentence.text[end : end + 10]):
        return "**:" + sentence.plain[end + label_end.end() : end + 30]
    return _GAP.sub(" ", sentence.plain[end : end + 60])[:30]


def _is_handed_over(block: Block) -> bool:
    """Under "Tell the user what to do:" the items are the person's."""
    lead_in = _before(block.parent.plain).rstrip("* ") if block.parent else ""
    return lead_in.endswith(":") and bool(re.search(_TELLS_PERSON, lead_in))


def _implies_orders(block: Block, code: str, document: Document) -> bool:
    """In a step, and not a second mention of a command that stands in full nearby."""
    in_plain_table = block.kind == "row" and (block.marker or is_simple(document))
    if not (block.kind == "paragraph" or in_plain_table) or not is_step(block, document):
        return False
    near = document.blocks[max(block.index - 2, 0) : block.index + 3]
    mentions = sum(other.text[: _NEAR * 5].count(code) for other in near)
    return mentions < 2 and not _is_handed_over(block)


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
