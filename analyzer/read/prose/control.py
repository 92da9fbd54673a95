"""Reads jumps, loops and exits."""

from collections.abc import Iterator

from ..facts import Fact
from .clauses import Clause, Statement
from .facts import Exits, Jumps, Repeats
from .passage import Passage, shorten

_WHOLE_RUN = {"here", "now", "immediately", "early", "there", "with", "execution", "and"}
_RUN_NOUNS = {"run", "job", "skill", "workflow", "task"}


def read_control(passage: Passage) -> Iterator[Fact]:
    for statement in passage.having("step !jump"):
        if statement.uses("jump"):
            yield from filter(None, map(_jump, statement.clauses))
    for statement in passage.having("!stop"):
        for clause in statement.clauses:
            if ends_run(clause) and not statement.uses("ask", "wait"):
                yield Exits(
                    at=clause.at,
                    block=clause.sentence.block,
                    condition=clause.condition or passage.inherited_condition(statement),
                    failure=clause.when("failure", "lack"),
                )
    for statement in passage.having("!retry", "retry endless"):
        if again := statement.orders("retry") or _keeps_trying(statement):
            yield _repeat(passage, statement, again)


def ends_run(clause: Clause) -> bool:
    """ "Stop here" ends the run; "stop the server" does not."""
    if not clause.orders("stop") or clause.action is None or clause.action.form:
        return False
    words = [token.text for token in clause.object[:2]]
    if clause.action.text in ("end", "error", "fail") and not clause.conditions:
        return False
    if clause.action.text in ("error", "fail") and not words and clause.link in ("", "COLON"):
        return False  # a label, as in "FAIL: the key is in the source"
    return not words or words[0] in _WHOLE_RUN or words[-1] in _RUN_NOUNS


def _jump(clause: Clause) -> Jumps | None:
    if not clause.orders("jump"):
        return None
    words = [token.text for token in clause.object[:6]]
    for index, word in enumerate(words[:-1]):
        if word in ("step", "steps", "phase", "stage") and words[index + 1][0].isdigit():
            if {"to", "from", "at"}.isdisjoint(words[:index]) and not clause.does("retry"):
                return None
            return Jumps(
                at=clause.at,
                block=clause.sentence.block,
                condition=clause.condition,
                target=words[index + 1].partition("-")[0],
                word="step" if word.startswith("step") else "phase",
            )
    return None


def _keeps_trying(statement: Statement) -> Clause | None:
    return next(
        (
            c
            for c in statement.clauses
            if c.says("keep")
            and c.says("trying", "retrying", "polling")
            and c.ordered
            and not c.negated
        ),
        None,
    )


def _repeat(passage: Passage, statement: Statement, clause: Clause) -> Repeats:
    nearby = [statement, *passage.neighbours(statement, 2, 2), *passage.introduced_by(statement)]
    bounded = any(
        other.has("bound") or any(token.text.isdigit() for token in other.tokens)
        for other in nearby
    )
    retries = clause.says("retry", "retrying", "try", "trying", "poll", "polling")
    open_ended = statement.has("endless") or any(c.says("until") for c in statement.clauses)
    return Repeats(
        at=statement.sentence.at,
        block=clause.sentence.block,
        condition=clause.condition,
        subject=shorten(statement.sentence.text),
        unbounded=retries and open_ended and not bounded,
    )
