"""Reads the points at which a skill needs a person: questions, approvals and hand-offs."""

import re
from collections.abc import Iterator
from dataclasses import replace

from ...load.source import Span
from ..document import Block, Role
from ..facts import Fact
from ..markdown.roles import NUMBERING
from .approvals import approval, is_about_approval
from .clauses import Clause, Statement
from .evidence import FAINT, NONE, SURE, WEAK, Evidence, speaks_to_person
from .facts import AskKind, Asks
from .handoffs import handoff
from .passage import Passage, shorten
from .questions import question
from .tokens import content_words, lexicon

_CUES = (
    *("ask", "confirm", "clarify", "wait", "offer", "person", "persons", "them", "ask-tool"),
    *("approval", "options", "clarifying", "interviewing", "conversing", "browser-login", "revise"),
    *("ask-person", "addressing", "quote"),
)
_CALL = re.compile(r"^[ \t]*(\w+)[ \t]*[(:]", re.M)
_QUESTION_LINE = re.compile(r"^[^\n?]{0,300}\?[^\n]{0,30}$", re.M)


def read_asks(passage: Passage) -> Iterator[Fact]:
    found = [
        pair for statement in passage.having(*_CUES) if (pair := _in_statement(statement, passage))
    ]
    found += _in_layout(passage)
    enough = _enough_evidence(passage, sum(e == SURE and not ask.offer for e, ask in found))
    for evidence, ask in found:
        yield ask if evidence >= enough else replace(ask, doubtful=True)


def _enough_evidence(passage: Passage, sure: int) -> Evidence:
    """ "Ask what it is for" is advice in a guide to selling, and a question elsewhere."""
    is_advice = len(passage.having("audience")) > 2 + len(passage.having("the-user"))
    if is_advice:
        return SURE if sure < 3 else WEAK
    return FAINT if sure >= 2 else WEAK


def _is_closing_offer(clause: Clause, statement: Statement, passage: Passage) -> bool:
    """An offer of more work once the result is delivered, as opposed to one on the way to it."""
    block = statement.sentence.block
    if not clause.does("offer") or clause.when("lack", "failure") or statement.uses("wait"):
        return False
    if any(c.says("before") for c in statement.clauses) or statement.has("ask-tool"):
        return False
    if not block.topics.isdisjoint(("closing", "output")) or statement.tokens[0].text == "after":
        return True
    later = passage.document.blocks[block.index + 1 : block.index + 60]
    return not any(b.kind == "heading" and NUMBERING.match(b.text) for b in later)


def _has_other_way(clause: Clause, statement: Statement) -> bool:
    """ "Ask for it, or mark it as unknown" needs nobody."""
    later = statement.clauses[statement.clauses.index(clause) + 1 :][:1]
    return any(c.link == "OR" and c.ordered and c.does("grade", "guess") for c in later)


def _in_statement(statement: Statement, passage: Passage) -> tuple[Evidence, Asks] | None:
    best: tuple[Evidence, AskKind, Clause] | None = None
    for clause in statement.clauses:
        readings: tuple[tuple[Evidence, AskKind], ...] = (
            (handoff(clause, statement, passage), "handoff"),
            (approval(clause, statement, passage), "approval"),
            (question(clause, statement, passage), "ask"),
        )
        for evidence, kind in readings:
            if evidence > (best[0] if best else NONE):
                best = evidence, kind, clause
    if best is None:
        return None
    evidence, kind, clause = best
    if kind == "ask" and is_about_approval(clause, statement):
        kind = "approval"
    if _has_other_way(clause, statement):
        return None
    if statement.sentence.block.kind == "heading":
        evidence = min(evidence, WEAK) if statement.has("the-user") or clause.says("for") else FAINT
        if not clause.does("ask", "wait", "confer"):
            return None
    return evidence, _describe(kind, clause, statement, passage)


def _describe(kind: AskKind, clause: Clause, statement: Statement, passage: Passage) -> Asks:
    sentence, block = statement.sentence, statement.sentence.block
    tool = next(
        (t for t in statement.tokens if {"ask-tool", "code"} <= t.tags or _is_tool_word(t.text)),
        None,
    )
    condition = _condition(clause, statement, passage)
    if_missing = bool(condition) and kind == "ask" and _wants_missing_input(clause, statement)
    context = f"{block.condition or ''} {sentence.text}"
    return Asks(
        at=sentence.at,
        block=block,
        condition=condition,
        kind=kind,
        subject=shorten(sentence.text[_subject_start(clause, statement) :]),
        words=content_words(context),
        tool=sentence.text[tool.start : tool.end].strip("`") if tool else None,
        if_missing=if_missing,
        attended_only=_needs_company(clause, statement, passage),
        insists=statement.has("insisting"),
        offer=kind == "ask" and _is_closing_offer(clause, statement, passage),
        destructive=statement.has("destructive"),
    )


def _is_tool_word(word: str) -> bool:
    return "ask-tool" in lexicon().words.single.get(word, ())


def _subject_start(clause: Clause, statement: Statement) -> int:
    """The subject leaves out an opening condition, which the finding states by itself."""
    if clause.marker or not clause.ordered or clause.actor:
        return 0
    return (
        clause.tokens[0].start if len(statement.sentence.text) - clause.tokens[0].start > 24 else 0
    )


def _condition(clause: Clause, statement: Statement, passage: Passage) -> str | None:
    if clause.marker == "IF" and clause.has(
        "satisfied"
    ):  # "if the user approves" is the gate itself
        return None
    if stated := clause.condition or passage.inherited_condition(statement):
        return stated
    is_alternative = clause.link == "OR" or any(
        c.link == "OR" and c.ordered for c in statement.clauses
    )
    if (
        statement.has("absence", "unclear", "as-needed")
        or is_alternative
        or (clause.has("clarifying") and not clause.ordered)
    ):
        return "when something is missing or unclear"
    if (
        clause.marker in ("WITHOUT", "UNLESS")
        and "procedure" not in statement.sentence.block.topics
    ):
        return "when that action is needed"
    return None


def _wants_missing_input(clause: Clause, statement: Statement) -> bool:
    return (
        clause.when("lack")
        or statement.has("absence")
        or any(c.link == "OR" or c.says("or") for c in statement.clauses)
    ) and not clause.when("failure", "unclear")


def _needs_company(clause: Clause, statement: Statement, passage: Passage) -> bool:
    block = statement.sentence.block
    leading = passage.leading(statement)
    stated = [statement, *passage.neighbours(statement, 2, 0), *([leading] if leading else [])]
    return "attended" in block.topics or any(
        other.has("attended") and not other.has("insisting") for other in stated
    )


def _in_layout(passage: Passage) -> Iterator[tuple[Evidence, Asks]]:
    """Questions with no word for asking: a list of them, a prompt in a fence, or a tool call."""
    for section in passage.document.sections:
        if section.role is Role.INSTRUCTION and "questions" in section.topics:
            asked = [b for b in section.blocks if b.kind == "paragraph" and _is_question(b)]
            if "self-check" not in section.topics and (evidence := _for_a_person(asked)):
                yield evidence, _plain(asked[0], asked[0].at, "ask", listed=True)
    for block in passage.document.blocks:
        if block.role not in (Role.INSTRUCTION, Role.TEMPLATE):
            continue
        if block.kind == "code":
            yield from _in_fence(block)
        elif "?" in block.text and block.role is Role.INSTRUCTION and block.kind == "paragraph":
            opening = block.text.lstrip("*_> ")[:1]
            if (block.quoted or opening == '"') and speaks_to_person(block.text) == SURE:
                yield WEAK, _plain(block, block.at, "ask")
        if block.marker == "1." and block.text.endswith("?") and "self-check" not in block.topics:
            run = passage.document.blocks[block.index : block.index + 4]
            if _for_a_person([b for b in run if b.marker and _is_question(b)]) == SURE:
                yield FAINT, _plain(block, block.at, "ask")
    for statement in passage.having("quote"):
        quotes = (t for t in statement.tokens if "quote" in t.tags and "may i " in t.text[:8])
        if any(quotes) and not any(clause.negated for clause in statement.clauses):
            yield WEAK, _plain(statement.sentence.block, statement.sentence.at, "approval")
    for statement in passage.having("understand"):
        block = statement.sentence.block
        if (
            block.children
            and block.sentences[-1] is statement.sentence
            and statement.orders("understand")
        ):
            below = [b for child in block.children[:12] for b in (child, *child.children[:6])]
            if evidence := _for_a_person([b for b in below if "?" in b.text]):
                yield evidence, _plain(block, statement.sentence.at, "ask", listed=True)


def _is_question(block: Block) -> bool:
    return block.role is Role.INSTRUCTION and "?" in block.text


def _for_a_person(asked: list[Block]) -> Evidence:
    if len(asked) < 2:
        return NONE
    personal = sum(bool(speaks_to_person(block.text)) for block in asked)
    return SURE if personal >= 2 else WEAK if personal else NONE


def _in_fence(block: Block) -> Iterator[tuple[Evidence, Asks]]:
    if block.language not in ("", "text", "markdown", "md", "yaml", "json", "txt"):
        return
    for call in _CALL.finditer(block.text):
        if _is_tool_word(call[1].lower()):
            yield SURE, replace(_plain(block, block.at.part(*call.span(1)), "ask"), tool=call[1])
            return
    for line in _QUESTION_LINE.finditer(block.text) if "?" in block.text else ():
        if speaks_to_person(line[0]) == SURE:
            is_gate = "y/n" in line[0].lower() or "yes/no" in line[0].lower()
            yield WEAK, _plain(block, block.at.part(*line.span()), "approval" if is_gate else "ask")
            return


def _plain(block: Block, at: Span, kind: AskKind, listed: bool = False) -> Asks:
    return Asks(
        at=at,
        block=block,
        condition="when the request does not answer them" if listed else None,
        kind=kind,
        subject=shorten(at.text),
        words=content_words(at.text[:600]),
        attended_only="attended" in block.topics,
        offer=not block.topics.isdisjoint(("closing", "output")) and "y/n" not in at.text.lower(),
    )
