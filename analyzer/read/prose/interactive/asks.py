"""Reads the points at which a skill needs a person: questions, approvals and hand-offs."""

from collections.abc import Iterator
from dataclasses import replace

from ...document import Role
from ...facts import Fact
from ..clauses import Clause, Statement
from ..facts import AskKind, Asks
from ..lexicon import content_words
from ..passage import Passage
from .approvals import approval, is_about_approval
from .circumstances import (
    condition_of,
    is_closing_offer,
    needs_company,
    subject_of,
    wants_missing_input,
)
from .evidence import FAINT, NONE, SURE, WEAK, Evidence
from .handoffs import handoff
from .question_lists import laid_out_questions
from .questions import question

_CUES = (
    "ask|ask-tool|clarifying|interviewing|conversing|browser-login",
    "addressing IF",
    "!confirm|!clarify|!offer",
    "!wait the-user|persons|person|them|answer|approval|code|show|tell|offer",
    "approval !jump|wait|!obtain|!show|!deliver|TIME|WITHOUT|UNLESS|the-user",
    "the-user !confer|!revise|!obtain|!ask-person|!tell|!guide|!let|!show",
    "the-user confirm|approve|choose|satisfied|WITHOUT|required",
    "person !confer|!obtain|!ask-person|!tell|!let|!refer|approve",
    "person|them TIME|obliged choose|approve|wait|held|NOT|satisfied",
    "their-wish|an-answer",
    "WITHOUT confirm",
    "obliged approve",
    "persons answer !obtain",
    "!begin code IF",
    "!refer question",
    "!by-hand own-host",
    "the-user TIME|obliged|by-hand|!guide",
    "them !tell|!let|approve",
    "them !obtain|!confer person",
    "options !show",
    "signed-off|satisfied TIME",
    "asked-for !revise|!show|!accept",
    "answer !obtain TIME",
    "!ask-person IF|supplied|retry",
)


def read_asks(passage: Passage) -> Iterator[Fact]:
    found = [
        pair for statement in _candidates(passage) if (pair := _in_statement(statement, passage))
    ]
    found += laid_out_questions(passage)
    enough = _enough_evidence(passage, sum(e == SURE and not ask.offer for e, ask in found))
    asked_in = {
        ask.block.section
        for evidence, ask in found
        if evidence >= WEAK and ask.block.kind != "heading"
    }
    for evidence, ask in found:
        # A heading, or "if the user approves", only echoes a question that is already counted.
        echoes = ask.block.kind == "heading" or (evidence == FAINT and ask.kind == "approval")
        if echoes and ask.block.section in asked_in:
            continue
        yield ask if evidence >= enough else replace(ask, doubtful=True)


def _candidates(passage: Passage) -> Iterator[Statement]:
    yield from passage.having(*_CUES)
    # A section on when to use a skill often goes on to say what to do in one such case.
    for block in passage.document.blocks:
        if block.role is Role.TRIGGER and " ask " in block.text:
            yield from (passage.statement(s) for s in block.sentences if s.text.startswith("If "))


def _enough_evidence(passage: Passage, sure: int) -> Evidence:
    """ "Ask what it is for" is advice in a guide to selling, and a question elsewhere."""
    is_advice = passage.count("audience") > 2 + passage.count("the-user")
    if is_advice:
        return WEAK if sure else SURE
    return FAINT if sure >= 2 else WEAK


def _is_advice(evidence: Evidence, statement: Statement, passage: Passage) -> bool:
    """In a section about customers or candidates, an unnamed listener is one of them."""
    is_unnamed = evidence < SURE or (
        statement.has("them", "audience") and not statement.has("as-needed", "supplied")
    )
    section = statement.sentence.block.section
    if (
        not is_unnamed
        or statement.has("the-user", "ask-tool")
        or passage.mentions(section, "the-user")
    ):
        return False
    return passage.mentions(section, "audience") and "procedure" not in section.topics


def _has_other_way(clause: Clause, statement: Statement) -> bool:
    """ "Ask for it, or mark it as unknown" needs nobody."""
    later = statement.clauses[statement.clauses.index(clause) + 1 :][:2]
    return any(
        other.does("grade")
        or other.has("assumption", "default")
        or other.says("assume", "pick", "estimate")
        for other in later
        if other.link == "OR" and other.ordered
    )


def _in_statement(statement: Statement, passage: Passage) -> tuple[Evidence, Asks] | None:
    best: tuple[Evidence, AskKind, Clause] | None = None
    for clause in statement.clauses:
        if not (
            clause.action or clause.marker or clause.has("ask-tool", "browser-login", "obliged")
        ):
            continue
        readings: tuple[tuple[Evidence, AskKind], ...] = (
            (handoff(clause, statement, passage), "handoff"),
            (approval(clause, statement), "approval"),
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
    if _has_other_way(clause, statement) or statement.has("untrusted-text"):
        return None
    if _is_advice(evidence, statement, passage):
        evidence = NONE
    elif statement.sentence.block.kind == "heading":
        evidence = WEAK if statement.has("the-user") or clause.says("for") else FAINT
        shows_menu = clause.has("options") and any(
            b.kind == "code" for b in statement.sentence.block.section.blocks[:3]
        )
        if shows_menu:
            evidence = WEAK
        elif not clause.does("ask", "wait") and not statement.has("the-user"):
            return None
    return evidence, _describe(kind, clause, statement, passage)


def _describe(kind: AskKind, clause: Clause, statement: Statement, passage: Passage) -> Asks:
    sentence, block = statement.sentence, statement.sentence.block
    tool = next(
        (t for t in statement.tokens if "ask-tool" in t.tags and t.text not in ("question", "ask")),
        None,
    )
    condition = condition_of(kind, clause, statement, passage)
    if_missing = bool(condition) and kind == "ask" and wants_missing_input(clause, statement)
    return Asks(
        at=sentence.at,
        block=block,
        condition=condition,
        kind=kind,
        subject=subject_of(clause, statement),
        words=content_words(f"{block.condition or ''} {sentence.text[:1000]}"),
        items=tuple(content_words(c.text[:200]) for c in block.children[:20] if c.marker),
        tool=sentence.text[tool.start : tool.end].strip("`") if tool else None,
        if_missing=if_missing,
        attended_only=needs_company(statement, passage),
        insists=statement.has("insisting"),
        offer=kind == "ask" and is_closing_offer(clause, statement, passage),
        destructive=statement.has("destructive"),
    )
