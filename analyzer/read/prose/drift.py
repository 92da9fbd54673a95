"""Reads the sentences that let a result's shape, wording or place differ between runs."""

from collections.abc import Iterator
from typing import Literal

from ..facts import Fact
from .clauses import Clause, Statement, tags_of
from .facts import Drifts
from .passage import Passage, shorten

Kind = Literal["taste", "omits", "branches", "wording", "place", "prose", "scattered"]
_CUES = ("taste", "own-words", "somewhere", "adapt", "skip", "include", "sign-off", "form", "size")


def read_drift(passage: Passage) -> Iterator[Fact]:
    for statement in passage.having(*_CUES):
        if statement.uses(
            "deliver", "write", "adapt", "skip", "include", "substitute"
        ) or statement.has("sign-off", "own-words", "taste"):
            if found := _kind(statement, passage):
                sentence = statement.sentence
                yield Drifts(
                    at=sentence.at,
                    block=sentence.block,
                    kind=found[0],
                    subject=shorten(sentence.text),
                    doubtful=found[1],
                )


def _kind(statement: Statement, passage: Passage) -> tuple[Kind, bool] | None:
    """The kind of drift, and whether it is doubtful."""
    in_output = "output" in statement.sentence.block.topics
    of_result = in_output or statement.has("result")
    if (
        statement.has("own-words")
        and statement.has("decision")
        and not statement.has("the-user", "others")
    ):
        return (
            ("wording", False)
            if any(c.ordered and not c.negated for c in statement.clauses)
            else None
        )
    if (
        statement.has("sign-off")
        and statement.has("curt")
        and any(
            other.has("as-you-go") for other in [statement, *passage.neighbours(statement, 2, 0)]
        )
    ):
        return "scattered", False
    if statement.has("selected"):
        return None
    for clause in statement.clauses:
        if not clause.ordered or clause.negated:
            continue
        if (
            clause.does("write")
            and statement.has("somewhere")
            and clause.says("save", "write", "store", "put")
            and not statement.has("code")
        ):
            return "place", False
        if _omits_parts(clause, statement):
            return "omits", False
        if _by_taste(clause, statement):
            return "taste", not of_result and not clause.does("deliver")
        if (
            clause.does("deliver", "write")
            and clause.when("size")
            and (clause.has("form", "destination") or of_result)
        ):
            return "branches", not clause.has("destination")
        if (
            clause.does("deliver")
            and clause.has("result")
            and statement.has("prose-form")
            and not statement.has("machine-form")
            and not clause.conditions
        ):
            return "prose", False
    return None


def _omits_parts(clause: Clause, statement: Statement) -> bool:
    parts = tags_of(clause.object[:6]) & {"part"}
    if clause.does("skip") and clause.says("omit", "skip", "drop", "leave") and parts:
        return statement.has("irrelevant") and (
            clause.says("omit")
            or not clause.has("this")
            or "output" in statement.sentence.block.topics
        )
    return (
        clause.does("include")
        and bool(parts)
        and statement.has("irrelevant")
        and any(c.says("only", "only if", "only when") for c in statement.clauses)
    )


def _by_taste(clause: Clause, statement: Statement) -> bool:
    shape = bool(tags_of(clause.object[:6]) & {"shape"})
    if clause.does("adapt") and shape:
        return clause.says(
            "adapt", "adjust", "tailor", "scale", "vary", "match", "calibrate"
        ) or statement.has("taste")
    if not clause.does("deliver", "substitute"):
        return False
    if clause.has("shape") and clause.has("taste"):
        return True
    forms = [c for c in statement.clauses if c.has("form")]
    return (
        clause.does("deliver")
        and clause.has("form")
        and len(forms) > 1
        and forms[1].link == "OR"
        and not forms[1].conditions
    )
