"""Reads the points at which a skill needs a person: questions, approvals and hand-offs."""

import re
from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

from ...document import Role
from ...facts import Fact
from ...procedure import is_step
from ..clauses import Clause, Statement
from ..facts import AskKind, Asks
from ..lexicon import content_words
from ..passage import Passage
from ..phrases import MOST_CLAUSES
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
    "!ask-person IF|supplied|retry|absence|them|prompting-for",
    "with-user|eliciting|settling",
    "talking together",
    "!wait asked-for",
    "!obtain asked-for|detail IF|TIME|show|absence",
    "persons answer !revise",
    "the-user responding|approve TIME|gate|making-sure|colon",
    "speaker giving-leave TIME",
    "approval|signed-off|satisfied only",
    "explicit approval needed",
    "!let them|person",
    "!run the-user|person anaphor",
    "!show picking",
    "person|them approve|choose TIME|only",
    "!wait go-word|approve",
    "!begin ask-person person",
    "!obtain credential IF",
    "them !confer check",
    "!obtain signed-off",
    "from-you obtain",
    "!let asked-for",
    "persons answer !jump|!begin",
    "the-user|them reporting-back",
    "them responding|approve going-on|wait",
    "person obtain|confer|run MODAL past-or-with",
    "signed-off TIME NOT|lack",
)
# What makes a clause worth reading though it has no known verb.
_TELLING = ("ask-tool", "browser-login", "obliged", "needed", "with-user", "person", "persons")
_IN_THE_RUN = ("procedure", "inputs", "questions", "to-request", "failure")
_ON_A_WORD = re.compile(r'\b(?:on|after|once)\b[^"]{1,12}"\w+\W?"')
_ECHO_REACH = 6


class _Reading(NamedTuple):
    evidence: Evidence
    ask: Asks
    echoes: bool = False
    """A heading, or "if the user approves", may only echo a question that is already counted."""


def read_asks(passage: Passage) -> Iterator[Fact]:
    found = list(filter(None, (_in_statement(s, passage) for s in _candidates(passage))))
    found += [_Reading(evidence, ask) for evidence, ask in laid_out_questions(passage)]
    enough = _enough_evidence(passage, sum(r.evidence == SURE and not r.ask.offer for r in found))
    asked = [r.ask.block for r in found if r.evidence >= WEAK and not r.echoes]
    sections = {block.section for block in asked}
    just_after = {block.index + distance for block in asked for distance in range(_ECHO_REACH)}
    for evidence, ask, echoes in found:
        follows = ask.block.index in just_after and ask.block.kind != "heading"
        if not (echoes and (ask.block.section in sections or follows)):
            is_firm = evidence == SURE or (evidence >= enough and _is_in_the_run(ask, passage))
            yield ask if is_firm else replace(ask, doubtful=True)


def _is_in_the_run(ask: Asks, passage: Passage) -> bool:
    """Among principles, concepts and tips, two in five of the weaker readings are wrong."""
    if ask.if_missing or ask.destructive or not ask.block.topics.isdisjoint(_IN_THE_RUN):
        return True
    is_a_case = (ask.condition or "").startswith("if ") and ask.block.kind == "paragraph"
    return is_a_case or is_step(ask.block, passage.document)


def _candidates(passage: Passage) -> Iterator[Statement]:
    cued = passage.having(*_CUES) + passage.having("go-word code", pattern=_ON_A_WORD)
    yield from dict.fromkeys(cued)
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


def _in_statement(statement: Statement, passage: Passage) -> _Reading | None:
    best: tuple[Evidence, AskKind, Clause] | None = None
    for clause in statement.clauses[: 2 * MOST_CLAUSES]:
        if not (clause.action or clause.marker or clause.has(*_TELLING)):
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
    is_presupposed = kind != "handoff" and _presupposes(clause, statement)
    if is_presupposed and statement.sentence.block.kind == "row":
        return None
    if _is_advice(evidence, statement, passage) or (evidence < SURE and statement.rambles):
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
    echoes = (
        statement.sentence.block.kind == "heading"
        or is_presupposed
        or (kind == "approval" and evidence == FAINT)
    )
    return _Reading(evidence, _describe(kind, clause, statement, passage), echoes)


def _presupposes(clause: Clause, statement: Statement) -> bool:
    """ "Once the user agrees, go on" takes a question for granted, and does not put it."""
    opens = clause.tokens[0].text in ("if", "when", "once", "after", "upon")
    return opens and not statement.has("only") and not statement.uses("wait")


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
