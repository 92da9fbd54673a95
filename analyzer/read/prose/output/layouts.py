"""Drift that shows in a skill's templates, headings and tables, not in its sentences."""

import re
from collections.abc import Iterator

from ...document import Block, Role, Sentence
from ...wordlists import WORD, phrases
from ..passage import Passage
from .scope import caller_selects

_REMARK = re.compile(
    r"^[^\n]{0,80}?(?:\b(?:omit|only (?:include|if|when)|include only|skip if|if applicable)\b"
    r"|\b(?:remove|delete|skip|drop) (?:this|section)|[\[(]optional\b)[^\n]{0,200}"
    r"|^## if [^\n]{1,80}",
    re.I | re.M,
)
_REMARK_HINTS = (
    "mit",
    "nly",
    "kip ",
    "if applicable",
    "ptional",
    "this section",
    "this heading",
    "## If ",
)
_HEDGES = ("(if applicable)", "(if relevant)")
_PARTS = ("section", "sections", "heading", "column", "block")
_HEDGED_PART = re.compile(r"\W*section\b[^(]{1,80}\((?:optional|if |only |when )", re.I)


def template_remarks(passage: Passage) -> Iterator[tuple[Sentence, bool]]:
    """Remarks such as "(omit this section if empty)" in a template, and whether each is sure."""
    for block in passage.document.blocks:
        if block.kind == "heading" and _is_hedged_part(block):
            yield Sentence(block.at, block.text, block, block.plain), True
        elif block.kind == "code" and _may_have_remarks(block):
            for remark in _REMARK.finditer(block.text):
                sentence = Sentence(block.at.part(*remark.span()), remark[0], block, remark[0])
                yield sentence, _makes_optional(sentence, passage)


def _is_hedged_part(heading: Block) -> bool:
    """ "Section 4: Trends (optional)", or under "Output", "Trends (if relevant)"."""
    is_part = "output" in heading.topics and heading.text.lower().endswith(_HEDGES)
    return is_part or bool(_HEDGED_PART.match(heading.text))


def _may_have_remarks(block: Block) -> bool:
    is_own = block.role in (Role.TEMPLATE, Role.INSTRUCTION)
    is_text = block.language in ("", "markdown", "md")
    return is_own and is_text and any(hint in block.text for hint in _REMARK_HINTS)


def _makes_optional(sentence: Sentence, passage: Passage) -> bool:
    remark = passage.statement(sentence)
    line = sentence.text.lstrip().lower()
    if caller_selects(remark):
        return False
    if line.startswith(("[optional:", "[optional.", "## if ")) or "omit if" in line:
        return True
    if line.startswith("#"):  # a heading, or else a comment in code
        is_marked = sentence.block.role is Role.TEMPLATE and (
            "(optional" in line or "(only" in line
        )
        return is_marked or "(skip if" in line or remark.has("page-part")
    return "this line" in line or any(token.text in _PARTS for token in remark.tokens)


def tables_of_cases(passage: Passage) -> Iterator[Sentence]:
    """The head of a table such as "| Situation | Deliverable |"."""
    for block in passage.document.blocks:
        if block.kind != "row" or len(block.children) < 2 or block.role is not Role.INSTRUCTION:
            continue
        first, *others = map(_column_topics, block.text.strip("| \n").split("|")[:5])
        is_selected = any("--" in row.text or "`/" in row.text for row in block.children)
        if "case-column" in first and any("result-column" in c for c in others) and not is_selected:
            yield Sentence(block.at, block.text, block, block.plain)


def _column_topics(title: str) -> frozenset[str]:
    """The lists that hold the last word or two of a column's title."""
    words, known = WORD.findall(title[:60].lower())[-2:], phrases("words")
    phrased = {tag for _, tag in known.starting_at(words, 0)} if words else set()
    return known.tags(words[-1:]) | phrased
