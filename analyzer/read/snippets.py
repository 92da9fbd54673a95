"""Finds the code in a document, and judges whether the agent is told to run it."""

import re
from collections.abc import Iterator

from .code import orders
from .document import Block, Document, Role, Sentence, Snippet
from .procedure import SHORT_SKILL, is_step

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
        if block.kind == "code":
            found.append(_fenced(block, document))
        elif "`" in block.text:
            for sentence in block.sentences:
                found += _inline(sentence, document)
    return found


def _fenced(block: Block, document: Document) -> Snippet:
    language = block.language
    if language in _SHELLS or (not language and re.match(orders.COMMAND_LINE, block.text[:400])):
        language = "shell" if language or not re.search(_NOT_SHELL, block.text[:2000]) else ""
    elif language in ("text", "txt", "plaintext") and orders.starts_with_tool(block.text):
        language = "shell"
    elif language in _PYTHONS:
        language = "python"
    if block.language == "!":
        return Snippet(block.at, block.text, language, "load-time", block, runs=True)
    snippet = Snippet(block.at, block.text, language, "fence", block, runs=False)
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
    for match in _INLINE.finditer(sentence.text):
        at, text = sentence.at.part(*match.span(1)), match[1]
        if sentence.text[max(match.start() - 2, 0) : match.start()].lstrip() == "!":
            yield Snippet(at, text, "shell", "load-time", block, True, sentence)
            continue
        snippet = Snippet(at, text, "shell", "inline", block, False, sentence, step=False)
        if block.role is Role.INSTRUCTION and (
            _MORE_THAN_A_NAME.search(text) or orders.is_whole_command(text)
        ):
            before = _before(sentence.text, match.start())[-120:]
            snippet.step = block.kind == "paragraph" and is_step(block, document)
            after = sentence.text[match.end() : match.end() + 30]
            if block.kind == "paragraph" and orders.is_ordered(before, text, after):
                snippet.runs = not _is_handed_over(block)
            elif orders.is_implied(before, text, after) and _implies_orders(block, text, document):
                snippet.runs = snippet.step = True
        if snippet.runs:
            start, end = at.start - block.at.start, at.end - block.at.start
            snippet.lead_in = _before(block.text, start)
            snippet.sequel = f"{_after(block.text, end)} {_prose_after(block, document)}"
        yield snippet


def _is_handed_over(block: Block) -> bool:
    """Under "Tell the user what to do:" the items are the person's."""
    lead_in = block.parent.text[-_NEAR:].rstrip("* ") if block.parent else ""
    return lead_in.endswith(":") and bool(re.search(_TELLS_PERSON, lead_in))


def _implies_orders(block: Block, code: str, document: Document) -> bool:
    """In a step, and not a second mention of a command that stands in full nearby."""
    in_short_table = block.kind == "row" and len(document.source.text) < SHORT_SKILL
    if not (block.kind == "paragraph" or in_short_table) or not is_step(block, document):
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
