"""Reads what a skill says to do when there is nobody to ask."""

import re
from collections.abc import Iterator

from ..facts import Fact
from .clauses import Clause, Statement
from .control import ends_run
from .facts import DeclaresMode, Guard
from .passage import Passage
from .tokens import content_words

_STEP_NUMBER = re.compile(r"\b(?:steps?|phases?) (\d+[a-z]?(?:\.\d+)?)", re.I)
_ASKING = ("ask", "ask-person", "wait", "confirm")
_WAYS_ON = ("proceed", "substitute", "guess", "skip", "derive")
_GENERIC = content_words(
    "ask asking question prompt confirmation interactive approval gate step phase every all any "
    "clarifying blocking input entirely kind follow-up"
)


def read_guards(passage: Passage) -> Iterator[Fact]:
    flags = _declared_flags(passage)
    if flags:
        statement, flag = flags[0]
        yield DeclaresMode(at=statement.sentence.at, block=statement.sentence.block, flag=flag)
    declared = flags[0][1] if flags else None
    cued = passage.having("unattended", "flag", "called", "ask-tool")
    for statement in cued:
        if _states_absence(statement):
            scope = [
                statement,
                *passage.neighbours(statement, 0, 3),
                *passage.introduced_by(statement),
            ]
            if guard := _guard(statement, scope, declared):
                yield guard
    for section in passage.document.sections:
        if "unattended" in section.topics and section.blocks:
            scope = [s for block in section.blocks[:20] for s in passage.within(block)]
            if scope and (guard := _guard(scope[0], scope, declared)):
                guard.general = not guard.steps
                yield guard


def _flag_in(statement: Statement) -> str | None:
    token = next((token for token in statement.tokens if "flag" in token.tags), None)
    return statement.sentence.text[token.start : token.end].strip("`") if token else None


def _declared_flags(passage: Passage) -> list[tuple[Statement, str]]:
    return [
        (statement, flag)
        for statement in passage.having("flag")
        if statement.has("unattended") or "unattended" in statement.sentence.block.topics
        if (flag := _flag_in(statement))
    ]


def _states_absence(statement: Statement) -> bool:
    if statement.has("insisting"):
        return False
    if statement.has("ask-tool") and not statement.has("unattended", "flag"):
        return any(c.marker == "IF" and c.has("lack", "failure") for c in statement.clauses)
    return statement.has("unattended", "flag") or any(
        c.has("called") and c.marker for c in statement.clauses
    )


def _waives(clause: Clause) -> bool:
    """ "Never ask", "skip the confirmation", "no prompts", "without asking"."""
    if clause.does(*_ASKING) or clause.has("ask-tool"):
        return (
            clause.negated
            or clause.marker in ("WITHOUT", "INSTEAD")
            or clause.says("nothing", "no")
        )
    if not clause.has("question", "approval"):
        return False
    return (
        (clause.does("skip") and not clause.negated)
        or clause.marker == "WITHOUT"
        or clause.says("no")
    )


def _guard(statement: Statement, scope: list[Statement], declared: str | None) -> Guard | None:
    clauses = [clause for other in scope[:40] for clause in other.clauses]
    waivers = [clause for clause in clauses if _waives(clause) and clause.marker != "IF"]
    goes_on = any(c.orders(*_WAYS_ON) or c.has("assumption", "default") for c in clauses)
    stops = any(ends_run(c) or (c.orders("report") and c.has("failure")) for c in clauses)
    flag = _flag_in(statement)
    automatic = statement.has("nobody") or not (flag or declared)
    if not waivers and (not (goes_on or stops) or _still_asks(statement)):
        return None
    if not waivers and not _is_conditional(statement):
        return None
    callers = _callers(statement)
    steps = tuple(_STEP_NUMBER.findall(" ".join(c.text for c in clauses if c.does("skip"))))
    local = any(clause.has("this") for clause in waivers) or bool(callers)
    named = frozenset[str]().union(*(_topic(clause) for clause in waivers))
    blanket = any(not _topic(clause) for clause in waivers) or (
        not waivers
        and any(c.has("assumption", "default") for c in clauses)
        and statement.has("all", "question", "nobody")
    )
    return Guard(
        at=statement.sentence.at,
        block=statement.sentence.block,
        flag=None if automatic or callers else flag or declared,
        callers=callers,
        general=blanket and not local and not steps,
        approvals_only=bool(waivers) and all(_of_approvals(clause) for clause in waivers),
        steps=steps,
        words=named,
        stops=stops
        and not goes_on
        and not any(
            c.orders("deliver", "change", "show") and not c.has("failure") and not c.does("report")
            for c in clauses
        )
        and not flag,
    )


def _still_asks(statement: Statement) -> bool:
    """Putting the question in chat, for want of an ask tool, is still a question."""
    return (
        statement.has("ask-tool", "options")
        and statement.has("in-chat", "options")
        and not statement.has("nobody")
    )


def _is_conditional(statement: Statement) -> bool:
    cues = ("unattended", "flag", "called", "ask-tool")
    if "unattended" in statement.sentence.block.topics:
        return True
    first = statement.clauses[0] if statement.clauses else None
    return any(
        c.when(*cues) or (c.marker == "IF" and c.has(*cues)) for c in statement.clauses
    ) or bool(first and first.has(*cues))


def _callers(statement: Statement) -> tuple[str, ...]:
    if statement.has("unattended", "flag"):
        return ()
    return tuple(
        token.text.lstrip("/")
        for clause in statement.clauses
        if clause.has("called")
        for token in clause.tokens
        if "code" in token.tags or "-" in token.text
    )


def _topic(waiver: Clause) -> frozenset[str]:
    """What a waiver is limited to, as in "skip the colour question"."""
    if waiver.has("all") and not waiver.says("about", "which", "whether"):
        return frozenset()
    return content_words(" ".join(token.text for token in waiver.object[:5])) - _GENERIC


def _of_approvals(waiver: Clause) -> bool:
    return (waiver.has("approval") or waiver.does("confirm")) and not waiver.says(
        "questions", "prompts", "question"
    )
