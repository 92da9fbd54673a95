"""Parts of a result that are there on some runs only.

A reader of orders returns None if it does not apply, else whether the result is surely meant.
"""

import re
from collections.abc import Iterator
from itertools import pairwise

from ...document import Block, Role, Sentence
from ..clauses import Clause, Statement, tags_of
from ..passage import Passage
from .latitude import of_result

_TEMPLATE_REMARK = re.compile(
    r"^[^\n]{0,80}?\b(?:omit|only include|include only|only if|skip if|if applicable)\b"
    r"[^\n]{0,200}",
    re.I | re.M,
)
_REMARK_HINTS = ("mit", "nly", "kip if", "if applicable")
_OF_A_PAGE = ("section", "heading", "subsection", "column")


def drops_empty_parts(statement: Statement) -> bool:
    """ "Empty sections are left out", or "don't include sections with no findings"."""
    return statement.has("irrelevant") and any(
        _bans_empty_sections(clause) or _parts_are_left_out(clause, statement)
        for clause in statement.clauses
    )


def _parts_are_left_out(clause: Clause, statement: Statement) -> bool:
    is_passive = bool(clause.auxiliary) and not (clause.negated or clause.ordered)
    if not (is_passive and clause.does("skip") and "part" in tags_of(clause.actor[:3])):
        return False
    topics = statement.sentence.block.topics
    return clause.says("sections", "headings", "keys") or "output" in topics


def _bans_empty_sections(clause: Clause) -> bool:
    names_them = any(token.text in ("sections", "headings") for token in clause.object[:2])
    return clause.forbids("include", "show") and names_them and clause.has("irrelevant")


def is_optional_item(statement: Statement, passage: Passage) -> bool:
    """An entry such as "a chart, if it helps" in the list of what the result holds."""
    block = statement.sentence.block
    if not (statement.has("to-taste") and block.marker) or any(
        c.ordered for c in statement.clauses
    ):
        return False
    leading = passage.leading(statement)
    announced = leading is not None and leading.orders("deliver", "include") is not None
    return announced or "output" in block.topics


def adds_extras(order: Clause, statement: Statement) -> bool | None:
    """ "Include examples when helpful", or "when there are several, also produce a total"."""
    if not order.conditions or order.has("code") or order.when("failure", "lack", "as-needed"):
        return None
    if order.says("also") and order.says("produce", "output", "present", "return"):
        return None if order.when("the-user") else True
    if not order.does("include", "show") or order.link == "OPEN":
        return None
    if "output" in statement.sentence.block.topics and order.when("helpful", "to-taste"):
        return True
    trails = order.conditions[0].tokens[0].start > order.tokens[0].start
    is_part = trails and of_result(statement) and not statement.has("code", "if-present")
    is_part = is_part and "output" in statement.sentence.block.topics
    return True if order.says("include") and (is_part or order.when("to-taste")) else None


def varies_sections(order: Clause, statement: Statement) -> bool | None:
    """Sections that are there on some runs only."""
    if (order.action and order.action.form) or (order.says("leave") and order.has("code")):
        return None
    if order.does("include") and order.says("only") and order.says("those"):
        return True if statement.has("part") and order.has("irrelevant") else None
    in_output = "output" in statement.sentence.block.topics
    parts = [token.text for token in order.object[:6] if "part" in token.tags]
    if order.does("include", "show") and order.says("only") and order.conditions:
        is_this_part = order.says("this") and order.says("block", "line", "table", "paragraph")
        if is_this_part and not order.when("the-user"):
            return True
    if not parts or not (in_output or parts[0].startswith(_OF_A_PAGE)):
        return None
    if (order.does("skip") or order.says("remove")) and (
        statement.has("irrelevant") or order.conditions
    ):
        if order.says("omit", "drop", "leave", "remove"):
            return True
        return in_output if order.says("sections") or in_output else None
    only = any(clause.says("only", "only if", "only when") for clause in statement.clauses)
    if order.does("include", "show") and (order.conditions or (only and _picks(statement))):
        adds_section = order.says("a", "an") and order.says("section") and not order.has("code")
        return only or in_output or adds_section or order.says("optional")
    return None


def _picks(statement: Statement) -> bool:
    return statement.has("irrelevant") or any(c.says("that", "where") for c in statement.clauses)


def template_remarks(passage: Passage) -> Iterator[tuple[Sentence, bool]]:
    """Remarks such as "(omit this section if empty)" inside a template."""
    for block in passage.document.blocks:
        if block.kind == "code" and _may_have_remarks(block):
            for remark in _TEMPLATE_REMARK.finditer(block.text):
                sentence = Sentence(block.at.part(*remark.span()), remark[0], block)
                yield sentence, _names_part(passage.statement(sentence))


def _may_have_remarks(block: Block) -> bool:
    is_own = block.role in (Role.TEMPLATE, Role.INSTRUCTION)
    is_text = block.language in ("", "markdown", "md")
    return is_own and is_text and any(hint in block.text for hint in _REMARK_HINTS)


def _names_part(remark: Statement) -> bool:
    words = [token.text for token in remark.tokens]
    is_empty = (
        ("omit", "if") in pairwise(words) and remark.has("irrelevant") and not remark.has("code")
    )
    return is_empty or not {"section", "sections", "column", "block"}.isdisjoint(words)
