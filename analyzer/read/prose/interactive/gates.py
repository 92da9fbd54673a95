"""Approvals that a sentence makes a condition of the work, with no order to seek them."""

from ..clauses import Clause, Statement
from .evidence import (
    FAINT,
    NONE,
    SURE,
    WEAK,
    Evidence,
    addressee,
    after,
    by_whom,
    doer,
    gates_an_action,
    is_go_word,
    strength,
)
from .turns import responds


def gate(clause: Clause, statement: Statement) -> Evidence:
    """ "Never X without approval", "only after the user confirms", "until they are happy"."""
    if _is_second_term(clause, statement):
        return _gate(clause, statement, "until")
    return _gate(clause, statement, clause.tokens[0].text) if clause.marker else NONE


def stated_gate(clause: Clause, statement: Statement) -> Evidence:
    return _must_approve(clause, statement) or _needs_approval(clause, statement)


def _is_second_term(clause: Clause, statement: Statement) -> bool:
    """ "Until it is built and the user accepts it"."""
    if clause.link != "AND" or not clause.actor_is("the-user"):
        return False
    return statement.clauses[statement.clauses.index(clause) - 1].tokens[0].text == "until"


def _gate(clause: Clause, statement: Statement, word: str) -> Evidence:
    main = [other for other in statement.clauses if not other.marker]
    forbidden = any(other.negated or other.says("nothing", "no") for other in main)
    only = word.startswith("only") or any(other.says("only") for other in main)
    if only and word != "without" and _is_bare_yes(clause):
        return WEAK
    agrees = _agreement(clause, statement)
    match word.removeprefix("only "):
        case "without":
            return (
                _lacks_leave(clause, agrees) if forbidden and not statement.has("cannot") else NONE
            )
        case "until" | "till" | "pending":
            held = (
                word == "pending"
                or forbidden
                or statement.uses("revise", "wait", "stop")
                or statement.has("held")
            )
            return agrees or _any_response(clause, statement) if held else NONE
        case "after" | "once" | "upon":
            if only:
                return agrees or _any_response(clause, statement)
            if _is_bare_yes(clause) and word == "upon":
                return WEAK
            return agrees if clause.has("person", "persons", "them") else NONE
        case "if" | "when":
            return agrees if only else min(agrees, WEAK) if clause.has("the-user") else NONE
        case "before" | "unless":
            return min(agrees, WEAK) if forbidden else NONE
    return NONE


def _is_bare_yes(clause: Clause) -> bool:
    """ "Once approved", "after confirmation", 'after "yes"'."""
    last = clause.tokens[-1]
    is_yes = last.text in ("approved", "approval", "confirmation") or is_go_word(last)
    return is_yes and len(clause.tokens) <= 3 and clause.tokens[0].text != "before"


def _lacks_leave(clause: Clause, agrees: Evidence) -> Evidence:
    if clause.does("ask") and addressee(clause.object).who not in ("others", "oneself"):
        return SURE
    if clause.says("confirming") and len(clause.object) <= 1:
        return WEAK
    if clause.has("the-user") and (clause.does("confer", "ask-person") or clause.has("answer")):
        return SURE
    return agrees or (FAINT if clause.has("an-answer") else NONE)


def _any_response(clause: Clause, statement: Statement) -> Evidence:
    """ "Until the user has looked": whatever a person is to do, the run waits for it."""
    who, deed = doer(clause)
    if who == "them" and not (
        statement.has("person") or (responds(deed) and not statement.has("others"))
    ):
        return NONE
    if statement.has("ui", "audience") and not statement.orders("wait"):
        return NONE
    return (
        NONE if clause.does("want") and not clause.says("says", "say") else min(strength(who), WEAK)
    )


def _agreement(clause: Clause, statement: Statement) -> Evidence:
    """How surely a subordinate clause stands for a person's yes."""
    who, deed = doer(clause)
    if strength(who) and not clause.negated:
        gives_leave = clause.says("gives", "given", "give") and clause.has("approval")
        if (
            any("approve" in token.does for token in deed[:3])
            or clause.has("satisfied")
            or gives_leave
        ):
            return SURE if who == "user" or statement.has("the-user") else WEAK
        return NONE
    if after(clause, "by").who == "user" and (clause.has("signed-off") or clause.does("approve")):
        return SURE
    if clause.actor_is("speaker") and clause.has("giving-leave") and not clause.negated:
        return WEAK  # "until you approve it" is said to the person, and "until I approve" by them
    if clause.has("approval") and len(clause.tokens) <= 9 and not who:
        return by_whom(clause, statement)
    if clause.says("until") and statement.clauses[-1].tokens[-1].tags & {"signed-off", "satisfied"}:
        return WEAK if _holds_the_agent(statement) and not clause.has("third-party") else FAINT
    return FAINT if clause.says("approved") and not clause.actor else NONE


def _holds_the_agent(statement: Statement) -> bool:
    return statement.uses("proceed", "revise") or statement.clauses[0].says("nothing")


def _must_approve(clause: Clause, statement: Statement) -> Evidence:
    """ "The user must approve it", "the outline must be approved"."""
    who, deed = doer(clause)
    block = statement.sentence.block
    if who in ("user", "person") and any("approve" in token.does for token in deed[:3]):
        if clause.has("obliged"):
            return NONE if statement.has("ui") else strength(who)
        return NONE if who == "person" else WEAK if block.marker[:1].isdigit() else FAINT
    if (
        clause.has("obliged")
        and clause.does("approve")
        and (len(clause.actor) == 2 or statement.has("gate"))
        and not clause.has("others", "agent", "third-party")
    ):
        return FAINT if clause.says("confirm", "accept", "acknowledge") else WEAK
    return NONE


def _needs_approval(clause: Clause, statement: Statement) -> Evidence:
    """ "User approval required", "each change is confirmed by the user"."""
    block = statement.sentence.block
    if block.kind == "row" or statement.has("ui", "third-party") or clause.says("no"):
        return NONE
    is_due = clause.has("obliged") or (clause.says("to") and clause.says("be"))
    is_vetting = clause.does("approve") or (clause.has("signed-off") and is_due)
    if is_vetting and (who := after(clause, "by", "with").who):
        is_done = clause.says("was", "were", "already") or "self-check" in block.topics
        return WEAK if who == "user" and not is_done and not clause.says("a") else NONE
    if clause.tokens[0].text == "on" and "approval" in clause.tokens[-1].tags:
        return WEAK if clause.has("the-user", "persons") and clause.tokens[4:] == [] else NONE
    is_review = clause.says("review") and clause.has("the-user") and gates_an_action(statement)
    if clause.has("needed") and clause.has("the-user", "explicit") and not clause.has("others"):
        is_yes = clause.has("approval") and not clause.says("permission", "consent")
        return WEAK if is_yes or is_review else NONE
    return NONE
