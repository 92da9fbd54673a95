"""Describes what a skill says to do with nobody to ask: when, for which waits, and what then."""

import re
from collections.abc import Iterator

from ..document import Sentence
from ..facts import Fact
from .clauses import Clause, Statement
from .facts import DeclaresMode, FalseGuard, Guard, WayOn
from .lexicon import content_words
from .passage import Passage, lead_in, neighbours
from .tokens import Token

_STEPS = re.compile(
    r"(\w+ +)?\b(?:steps?|phases?) +(\d\w*(?:\.\d+)?(?:(?:,| and| or) +\d\w*(?:\.\d+)?)*)", re.I
)
_ONWARD = ("to", "at", "from")
_BEFORE_A_FLAG = frozenset({"with", "given", "if", "when", "under", "unless", "pass", "passing"})
_CI = ("ci", "$ci")


def read_guards(passage: Passage) -> Iterator[Fact]:
    mode = _declared_mode(passage)
    if mode:
        yield mode
    for sentence in passage.that_may("go-on", "halt", "mere-guard", "mode"):
        if sentence.does("go-on", "halt") and not sentence.does("mere-guard"):
            yield _guard(sentence, passage, mode.flag if mode else None)
        elif sentence.does("mere-guard", "mode") or sentence.may("go-on"):
            yield FalseGuard(at=sentence.at, block=sentence.block)
    yield from _defaults_of_questions(passage)


def _declared_mode(passage: Passage) -> DeclaresMode | None:
    for sentence in passage.that_do("mode"):
        if flag := flag_in(passage.statement(sentence)):
            return DeclaresMode(at=sentence.at, block=sentence.block, flag=flag)
    return None


def _guard(sentence: Sentence, passage: Passage, declared: str | None) -> Guard:
    statement = passage.statement(sentence)
    then = _way_on(sentence, sentence.does("go-on"))
    if then == "halt":
        return described(statement, None, then)
    is_alone = sentence.does("alone") and not sentence.does("halt")
    flag = flag_in(statement, as_a_case=is_alone)
    if is_alone and flag and any(case.link == "OR" for case in statement.clauses[:3]):
        return described(statement, None, then)  # "With `--ci`, or when nobody answers"
    # A flag in the title or the lead-in holds for all that stands under it.
    block = sentence.block
    above = [lead_in(block), *block.section.blocks[0].sentences[:1] * bool(block.section.title)]
    above += [] if is_alone else reversed(neighbours(sentence, 2, 0))
    for other in filter(None, above):
        flag = flag or flag_in(passage.statement(other))
    if not (flag or is_alone or statement.has("called")):
        flag = _lone_word(statement) or declared
    guard = described(statement, flag, then)
    guard.says_when = bool(flag or guard.callers or sentence.may("alone"))
    return guard


def _way_on(sentence: Sentence, goes_on: bool) -> WayOn:
    if not goes_on:
        return "halt"
    if sentence.does("declines"):
        return "decline"
    return "defaults" if sentence.does("vague") else "proceed"


def described(statement: Statement, flag: str | None, then: WayOn) -> Guard:
    sentence = statement.sentence
    named = [m[2] for m in _STEPS.finditer(sentence.plain) if (m[1] or "").strip() not in _ONWARD]
    callers = (
        t for c in statement.clauses if c.has("called") for t in c.tokens if "code" in t.tags
    )
    return Guard(
        at=sentence.at,
        block=sentence.block,
        sentence=sentence,
        flag=flag,
        callers=() if flag else tuple(token.text.lstrip("/") for token in callers),
        general=sentence.does("every"),
        approvals_only=sentence.does("of-approval"),
        steps=tuple(re.findall(r"\d[\w.]*", " ".join(named))),
        words=content_words(sentence.plain[:600]),
        then=then,
        skips=any(map(_skips_work, statement.clauses)),
    )


def _skips_work(clause: Clause) -> bool:
    leaves_out = clause.orders("skip") and clause.says("skip", "omit")
    is_wait = any(token.does & {"ask", "wait"} for token in clause.object)
    is_wait |= clause.says("question", "questions", "confirmation", "approval")
    leaves_out |= clause.says("instead") or (clause.negated and clause.does("run"))
    return leaves_out and not is_wait


def flag_in(statement: Statement, as_a_case: bool = False) -> str | None:
    """`as_a_case` leaves out a flag that is part of the way on: "if nobody answers, use `-q`"."""
    tokens = statement.tokens
    for index, token in enumerate(tokens):
        before = {other.text for other in tokens[max(index - 4, 0) : index]}
        is_a_case = index < 2 or not before.isdisjoint(_BEFORE_A_FLAG)
        if (is_a_case or not as_a_case) and (flag := _as_flag(token, statement)):
            return flag
    return None


def _as_flag(token: Token, statement: Statement) -> str | None:
    written = statement.sentence.plain[token.start : token.end].strip("`")
    if "code" in token.tags and token.text in _CI:
        return "CI=true"
    if written.startswith("/") and (option := re.search(r"--[\w=-]+", written)):
        return option[0]  # a usage line
    return written if "flag" in token.tags else None


def _lone_word(statement: Statement) -> str | None:
    """ "If the first argument is `autopilot`"."""
    cases = (t for clause in statement.clauses if clause.marker == "IF" for t in clause.tokens)
    words = (t for t in cases if "code" in t.tags and t.text.isidentifier())
    return next((statement.sentence.plain[t.start : t.end].strip("`") for t in words), None)


def _defaults_of_questions(passage: Passage) -> Iterator[Guard]:
    """ "Ask for the tempo. If unspecified, use 90." needs nobody."""
    for sentence in passage.that_do("absence"):
        before = [] if sentence.unattended else neighbours(sentence, 1, 0)
        follows_question = any(earlier.does("ask") and not earlier.may("if") for earlier in before)
        if follows_question and not sentence.may("waits", "fail", "halt"):
            yield Guard(at=sentence.at, block=sentence.block, sentence=sentence, says_when=False)
