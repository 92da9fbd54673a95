"""Reads what a skill says to do when there is nobody to ask."""

import re
from collections.abc import Iterator

from ...document import Role
from ...facts import Fact
from ..clauses import Clause, Statement
from ..control import ends_run
from ..facts import AskKind, Guard
from ..lexicon import content_words
from ..passage import Passage
from .unattended import declared_mode, flag_in, sets_a_case, unattended_cases

_STEP_NUMBER = re.compile(r"\b(?:steps?|phases?) (\d+[a-z]?(?:\.\d+)?)", re.I)
_DEFAULT = re.compile("^Default")
_ASKING = ("ask", "ask-person", "wait", "confirm")
_WAYS_ON = ("proceed", "substitute", "guess", "skip", "derive")
_CUES = (
    "unattended|nobody|by-program|called|no-answer",
    "ask-tool IF",
    "flag question|approval|ask|default|assumption|!proceed|!skip",
)


def read_guards(passage: Passage) -> Iterator[Fact]:
    mode = declared_mode(passage)
    if mode:
        yield mode
    declared = mode.flag if mode else None
    # A flag alone may be a guard, but only in a skill that asks something.
    for statement in passage.having(*_CUES, *(["flag colon"] if passage.count("ask IF") else [])):
        if cases := unattended_cases(statement):
            scope = [
                statement,
                *_continuation(statement, passage),
                *passage.introduced_by(statement),
            ]
            has_way_on = _asks_otherwise(statement, passage) or _follows_ask(statement, passage)
            if guard := _guard(statement, cases, scope, declared, has_way_on):
                yield guard
    ways_on = passage.having("not-blocking", "IF unspecified default|!substitute|!guess|!proceed")
    ways_on += [s for s in passage.having("default", pattern=_DEFAULT) if s not in ways_on]
    yield from filter(None, (_way_on(statement, passage) for statement in ways_on))
    yield from filter(
        None, map(_unless_flag, passage.having("UNLESS flag|any_flag ask|confirm|wait|approval"))
    )
    for section in passage.document.sections:
        if "unattended" in section.topics and section.blocks and section.role is Role.INSTRUCTION:
            scope = [s for block in section.blocks[:20] for s in passage.within(block)]
            if scope and (guard := _guard(scope[0], scope[0].clauses, scope, declared)):
                yield guard


def _unless_flag(statement: Statement) -> Guard | None:
    """ "Confirm the style, unless `--quick` is passed": any flag will do here."""
    exceptions = (token for c in statement.clauses if c.marker == "UNLESS" for token in c.tokens)
    flag = next((token.text for token in exceptions if token.text.startswith("--")), None)
    sentence = statement.sentence
    return Guard(at=sentence.at, block=sentence.block, flag=flag, own_block=True) if flag else None


def _way_on(statement: Statement, passage: Passage) -> Guard | None:
    """After a question: "Don't block on it", or "If unspecified, use the first"."""
    follows_question = any(earlier.orders("ask") for earlier in passage.neighbours(statement, 1, 0))
    defaults = statement.sentence.text.startswith("Default") or any(
        c.orders(*_WAYS_ON) and c.when("unspecified") for c in statement.clauses
    )
    refuses_to_block = any(c.negated and c.has("not-blocking") for c in statement.clauses)
    if (follows_question and defaults) or refuses_to_block:
        return Guard(
            at=statement.sentence.at, block=statement.sentence.block, own_block=not refuses_to_block
        )
    return None


def _asks_otherwise(statement: Statement, passage: Passage) -> bool:
    """Before "Otherwise ask", whatever is said of the unattended case is its way on."""
    nearby = [statement, *passage.neighbours(statement, 0, 1)]
    return any(c.says("otherwise") and c.does(*_ASKING) for other in nearby for c in other.clauses)


def _follows_ask(statement: Statement, passage: Passage) -> bool:
    """In "Ask. If you cannot, audit everything", any order is the way on."""
    is_the_case = any(c.conditions and c.when("nobody", "no-answer") for c in statement.clauses)
    return is_the_case and any(other.orders("ask") for other in passage.neighbours(statement, 1, 0))


def _continuation(statement: Statement, passage: Passage) -> Iterator[Statement]:
    """The sentences after a guard's first, up to one that turns to another case."""
    for following in passage.neighbours(statement, 0, 3):
        if following.has("attended") or (
            following.tokens[:1] and following.tokens[0].text == "otherwise"
        ):
            return
        yield following


def _waives(clause: Clause) -> bool:
    """ "Never ask", "skip the confirmation", "no prompts", "without asking"."""
    if clause.marker == "IF":
        return False
    if clause.does(*_ASKING) or clause.has("ask-tool"):
        return (
            clause.negated
            or clause.marker in ("WITHOUT", "INSTEAD")
            or clause.says("nothing", "no")
        )
    if not clause.has("question", "approval"):
        return False
    if clause.negated:
        return not clause.does("skip") and clause.has("question")
    return clause.does("skip") or clause.marker == "WITHOUT" or clause.says("no", "counts")


def _guard(
    statement: Statement,
    cases: list[Clause],
    scope: list[Statement],
    declared: str | None,
    has_way_on: bool = False,
) -> Guard | None:
    clauses = [clause for other in scope[:40] for clause in other.clauses]
    waivers = [clause for clause in clauses if _waives(clause)]
    orders = [c for c in clauses if c.ordered and not c.negated and not c.does(*_ASKING)]
    stops = any(ends_run(c) or (c.does("report") and c.has("failure")) for c in orders)
    goes_on = any(c.does(*_WAYS_ON) or (c.does("change", "show") and not stops) for c in orders)
    goes_on = goes_on or (has_way_on and not stops)
    assumes = any(
        c.has("assumption", "default") and (c.ordered or len(c.tokens) <= 6) for c in clauses
    )
    if not waivers and not (sets_a_case(statement, cases) and (goes_on or assumes or stops)):
        return None
    in_case = any(
        waiver in cases or not set(waiver.conditions).isdisjoint(cases) for waiver in waivers
    )
    if not (
        in_case
        or sets_a_case(statement, cases)
        or statement.clauses[0] in cases
        or any(case.has("flag") for case in cases)
    ):
        return None
    if any(other.has("in-chat") for other in scope) and not statement.has("nobody", "unattended"):
        return None  # a question put in chat, for want of an ask tool, is still a question
    flag = flag_in(statement)
    by_itself = any(case.has("nobody", "by-program", "no-answer", "self-evident") for case in cases)
    callers = () if by_itself or flag or statement.has("unattended") else _callers(cases)
    if any(case.has("called") for case in cases) and not (callers or by_itself or flag):
        return None
    steps = tuple(_STEP_NUMBER.findall(" ".join(c.text for c in orders if c.does("skip"))))
    is_local = (
        callers or any(c.has("this") for c in waivers) or any(c.has("no-answer") for c in cases)
    )
    is_blanket = any(not _topic(waiver) for waiver in waivers) or (
        not waivers
        and (any(c.has("assumption", "question") or c.says("defaults") for c in clauses))
    )
    return Guard(
        at=statement.sentence.at,
        block=statement.sentence.block,
        flag=None if by_itself or callers else flag or declared,
        callers=callers,
        general=is_blanket and not is_local,
        approvals_only=bool(waivers) and all(map(_of_approvals, waivers)),
        steps=steps,
        words=frozenset[str]().union(*map(_topic, waivers)),
        stops=stops and not (goes_on or assumes) and not (flag and not by_itself and waivers),
        stops_at=() if flag or any(map(_of_approvals, waivers)) else _stops_at(scope),
    )


def _stops_at(scope: list[Statement]) -> tuple[AskKind, ...]:
    """A policy may use defaults for questions, and still stop where a step needs approval."""
    kinds: list[AskKind] = []
    for statement in scope[:40]:
        if any(map(ends_run, statement.clauses)) and not statement.has("destructive"):
            if statement.has("approval") or statement.uses("confirm"):
                kinds.append("approval")
            if statement.has("person") and any(c.says("act", "hand") for c in statement.clauses):
                kinds.append("handoff")
    return tuple(kinds)


def _callers(cases: list[Clause]) -> tuple[str, ...]:
    named = (token for case in cases if case.has("called") for token in case.tokens)
    return tuple(t.text.lstrip("/") for t in named if "code" in t.tags or "-" in t.text)


def _topic(waiver: Clause) -> frozenset[str]:
    """What a waiver is limited to, as in "skip the colour question"."""
    if waiver.has("all") and not waiver.says("about", "which", "whether"):
        return frozenset()
    general = {"question", "approval", "step", "all", "clarifying", "answer", "ask-tool", "manner"}
    return content_words(" ".join(t.text for t in waiver.object[:5] if t.tags.isdisjoint(general)))


def _of_approvals(waiver: Clause) -> bool:
    asks_yes = waiver.has("approval") or waiver.does("confirm")
    return asks_yes and not waiver.says("questions", "question")
