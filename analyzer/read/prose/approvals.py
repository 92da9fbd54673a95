"""The ways in which a clause holds the run until a person agrees."""

from .clauses import Clause, Statement, tags_of
from .evidence import (
    FAINT,
    NONE,
    SURE,
    WEAK,
    Evidence,
    actor_of,
    addressee,
    after,
    speaks_to_person,
)
from .passage import Passage


def approval(clause: Clause, statement: Statement, passage: Passage) -> Evidence:
    if clause.marker:
        return _gate(clause, statement)
    if clause.negated:
        return NONE
    if not clause.ordered:
        return _must_approve(clause, statement)
    return max(
        _seeks_approval(clause, statement),
        _confirms(clause, statement, passage),
        _shows_for_review(clause, statement),
    )


def is_about_approval(clause: Clause, statement: Statement) -> bool:
    """Whether a question that was found by other means asks for a yes."""
    text = statement.sentence.text.lower()
    return (
        clause.has("approval")
        or any(token.does & {"confirm"} or token.text == "approve" for token in clause.tokens)
        or any(opening in text for opening in ('"may i', '"shall i', '"proceed'))
    )


def _by_whom(clause: Clause, statement: Statement) -> Evidence:
    """An approval is the user's if it says so, and probably is if it names nobody else."""
    if clause.has("the-user") or (clause.has("persons", "explicit") and not clause.has("others")):
        return SURE
    if clause.has("others", "third-party"):
        return NONE
    return SURE if statement.has("the-user") else WEAK if clause.ordered else FAINT


def _seeks_approval(clause: Clause, statement: Statement) -> Evidence:
    sought = tags_of(clause.object[:7])
    if (
        clause.does("wait", "obtain", "stop")
        and "approval" in sought
        and not clause.says("requires")
    ):
        if clause.does("wait") and not clause.has("others", "third-party"):
            return SURE
        return (
            NONE if clause.does("stop") and not clause.says("for") else _by_whom(clause, statement)
        )
    words = [token.text for token in clause.object]
    if "for" in words and clause.does("show", "deliver", "ask-person"):
        purpose = clause.object[words.index("for") + 1 :][:3]
        if tags_of(purpose) & {"approval"}:
            return _by_whom(clause, statement)
        if any(token.text in ("review", "feedback") for token in purpose) and clause.does("show"):
            return WEAK if clause.has("draft") and not clause.says("human") else NONE
    if clause.does("let") and (named := addressee(clause.object)).who in ("user", "them"):
        agrees = any(token.does & {"approve"} for token in named.rest[:2])
        return (SURE if named.who == "user" else WEAK) if agrees else NONE
    return NONE


def _confirms(clause: Clause, statement: Statement, passage: Passage) -> Evidence:
    """ "Confirm" mostly means "verify". It means "ask" by the company that it keeps."""
    if not clause.does("confirm"):
        return NONE
    if after(clause, "with").who == "user":
        return SURE
    block = statement.sentence.block
    said = [
        statement.sentence.text[clause.tokens[0].start :],
        *(c.text for c in block.children[:2]),
    ]
    if max(map(speaks_to_person, said)) or (not clause.object and '?"' in said[0]):
        return SURE
    if len(clause.object) > 4 or clause.says("that", "is", "are", "exists", "by", "via", "with"):
        return NONE
    if any(token.form == "ed" or token.text.endswith("ed") for token in clause.object[-1:]):
        return NONE  # "confirm the push succeeded"
    gates = any(c.says("before") and c.does("proceed", "change") for c in statement.clauses)
    if clause.when("unclear") or (
        not clause.object and (gates or statement.has("the-user", "persons")) and not block.children
    ):
        return SURE
    if not clause.object or clause.has("answer"):
        return NONE if block.children or "quote" in statement.tags else FAINT
    return WEAK if gates or clause.says("first") else NONE


def _shows_for_review(clause: Clause, statement: Statement) -> Evidence:
    if clause.does("revise") and clause.says("feedback") and not statement.has("others"):
        return WEAK if clause.has("persons", "the-user") else FAINT
    if clause.does("show") and "user" in (addressee(clause.object).who, after(clause, "to").who):
        gates = any(c.says("before") and c.does("change") for c in statement.clauses)
        return (
            FAINT
            if gates and clause.has("draft") and not statement.sentence.block.children
            else NONE
        )
    return NONE


def _gate(clause: Clause, statement: Statement) -> Evidence:
    """ "Never X without approval", "only after the user confirms", "until they are happy"."""
    others = [other for other in statement.clauses if not other.marker]
    forbidden = any(o.negated or o.tokens[0].text in ("nothing", "no") for o in others)
    only = clause.tokens[0].text.startswith("only") or any(o.says("only") for o in others)
    word = clause.tokens[0].text.removeprefix("only ")
    agrees = _agreement(clause, statement)
    if clause.marker == "WITHOUT":
        asking = clause.does("ask", "confirm") or (
            clause.does("confer", "ask-person") and clause.has("the-user")
        )
        if not forbidden:
            return NONE
        if asking and addressee(clause.object).who not in ("others", "oneself"):
            return SURE if clause.does("ask") or clause.has("the-user") else NONE
        if any(o.tokens[0].text in ("cannot", "can't") for o in others):
            return NONE
        return agrees or (SURE if clause.has("the-user") and clause.has("answer") else NONE)
    if word in ("until", "till", "pending"):
        return (
            agrees if forbidden or any(o.does("revise", "wait", "stop") for o in others) else NONE
        )
    if word in ("after", "once", "upon"):
        return agrees if only or clause.has("the-user") else NONE
    if word in ("if", "when"):
        return agrees if only else min(agrees, FAINT) if clause.has("the-user") else NONE
    return min(agrees, WEAK) if forbidden and word in ("before", "unless") else NONE


def _agreement(clause: Clause, statement: Statement) -> Evidence:
    """How surely a subordinate clause stands for a person's yes."""
    who = actor_of(clause)
    if who in ("user", "person", "them") and not clause.negated:
        if (
            clause.does("approve")
            or clause.has("satisfied")
            or (clause.says("gives", "given") and clause.has("approval"))
        ):
            return SURE if who != "them" or statement.has("the-user") else WEAK
        return NONE
    if clause.has("approval") and len(clause.tokens) <= 8 and not who:
        return _by_whom(clause, statement)
    if clause.says("until") and clause.tokens[-1].tags & {"signed-off", "satisfied"}:
        return (
            WEAK if statement.uses("proceed", "revise") and not clause.has("third-party") else FAINT
        )
    if clause.action and clause.action.text == "approved" and not clause.actor:
        return FAINT
    return NONE


def _must_approve(clause: Clause, statement: Statement) -> Evidence:
    who = actor_of(clause)
    if who == "user" and clause.does("approve"):
        if clause.says("must", "needs to", "has to", "should"):
            return SURE
        return WEAK if statement.sentence.block.marker[:1].isdigit() else FAINT
    if (
        clause.action
        and clause.action.text in ("requires", "require", "needs")
        and statement.sentence.block.kind != "row"
    ):
        return (
            min(_by_whom(clause, statement), WEAK if clause.says("user") else FAINT)
            if clause.has("approval") and clause.has("the-user", "explicit")
            else NONE
        )
    return NONE
