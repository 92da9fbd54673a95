"""The ways in which a clause hands part of the work to a person."""

from .clauses import Clause, Statement
from .control import ends_run
from .evidence import NONE, SURE, WEAK, Evidence, actor_of, addressee, strength
from .passage import Passage
from .tokens import Token


def handoff(clause: Clause, statement: Statement, passage: Passage) -> Evidence:
    if clause.negated:
        return NONE
    found = (
        _tells_to_act(clause, statement, passage)
        if clause.ordered
        else _person_acts(clause, statement)
    )
    return NONE if found and _is_last_word(clause, statement, passage) else found


def _acts(tokens: list[Token]) -> bool:
    return any("act" in token.does and not token.form for token in tokens[:2])


def _tells_to_act(clause: Clause, statement: Statement, passage: Passage) -> Evidence:
    who, rest = addressee(clause.object)
    to = bool(rest) and rest[0].text == "to"
    if clause.does("ask", "tell", "guide", "ask-person") and to and _acts(rest[1:]):
        return SURE if who == "them" and statement.has("the-user") else strength(who)
    if clause.does("tell") and who == "user" and not rest:
        steps = [s.clauses[0] for s in passage.introduced_by(statement) if s.clauses]
        return (
            WEAK
            if any(step.says("open", "click", "press") and step.ordered for step in steps)
            else NONE
        )
    if clause.says("have") and clause.does("let") and _acts(rest):
        return strength(who)
    if clause.does("wait") and clause.says("to"):
        awaited = addressee(clause.object[1:])
        return strength(awaited.who) if _acts(awaited.rest[1:]) else NONE
    return NONE


def _person_acts(clause: Clause, statement: Statement) -> Evidence:
    if clause.has("browser-login") and statement.has("browser") and not clause.marker:
        return SURE if clause.has("browser") or statement.has("code") else NONE
    if actor_of(clause) != "user" or not clause.does("act"):
        return NONE
    if clause.marker == "TIME":
        return WEAK if clause.says("after", "once", "until") else NONE
    return (
        SURE if not clause.marker and clause.says("must", "needs to", "need to", "has to") else NONE
    )


def _is_last_word(clause: Clause, statement: Statement, passage: Passage) -> bool:
    """Saying what to do and then stopping is a loud exit: nothing waits for the person."""
    nearby = [statement, *passage.neighbours(statement, 1, 2)]
    if any(ends_run(other) for other in statement.clauses) and not statement.has("resuming"):
        return True
    if any(other.uses("wait", "retry") or other.has("resuming") for other in nearby):
        return False
    if "closing" in statement.sentence.block.topics:
        return True
    return any(ends_run(c) for other in nearby if other.uses("stop") for c in other.clauses)
