"""The ways of getting an answer from a person without the word "ask"."""

from itertools import pairwise

from ..clauses import Clause, Statement, tags_of
from ..passage import Passage
from .evidence import (
    FAINT,
    NONE,
    SURE,
    WEAK,
    Evidence,
    addressee,
    after,
    gates_an_action,
    spoken,
    strength,
)
from .handoffs import starts_new_run


def draws_out(clause: Clause, statement: Statement, passage: Passage) -> Evidence:
    """For an order that is not negated."""
    return max(
        _questions(clause, statement),
        _lets_choose(clause, statement),
        _says_a_question(clause, statement),
        _obtains(clause, statement),
        _offers(clause, statement),
        _presents_options(clause, statement, passage),
        _waits(clause, statement),
    )


def _questions(clause: Clause, statement: Statement) -> Evidence:
    """ "Interview the user", "prompt for the name", "walk them through the set-up"."""
    who, rest = addressee(clause.object)
    if clause.does("ask-person"):
        return strength(who) if who else _prompts(clause, statement)
    if clause.does("guide") and rest and rest[0].text == "through":
        if statement.has("question", "conversing", "attended-manner"):
            return strength(who)
        is_a_task = statement.sentence.block.children or clause.has("setting-up")
        return min(strength(who), WEAK if is_a_task else FAINT)
    return NONE


def _prompts(clause: Clause, statement: Statement) -> Evidence:
    """For a verb such as "prompt" that names nobody."""
    if not clause.says("prompt"):
        digs_deeper = clause.says("probe") and not clause.has("service", "code")
        return WEAK if digs_deeper and clause.conditions else NONE
    is_for = [token.text for token in clause.object[:1]] == ["for"]
    if not clause.object and spoken(clause, statement) == SURE:
        return SURE
    if clause.conditions and (is_for or not clause.object):
        return SURE
    if not is_for or statement.has("code"):
        return NONE
    if statement.has("supplied", "absence"):
        return SURE
    is_label = clause.link == "COLON" and statement.sentence.block.marker == "-"
    return FAINT if statement.has("audience", "ui") or clause.actor or is_label else WEAK


def _lets_choose(clause: Clause, statement: Statement) -> Evidence:
    """ "Let the user pick", "get them to name it", "give the user a choice"."""
    who, rest = addressee(clause.object)
    sure = SURE if who == "them" and statement.has("person") else strength(who)
    if clause.says("give", "offer") and tags_of(rest[:3]) & {"options", "chance"}:
        return sure
    has_to = bool(rest) and rest[0].text == "to"
    if not rest[has_to:] or not (clause.does("let") or (clause.says("get", "need") and has_to)):
        return NONE
    deed = rest[has_to:][:2]
    if any(token.does & {"choose", "supply", "tell"} or token.text == "say" for token in deed):
        return sure
    if "no-deed" in deed[0].tags or statement.has("ui", "audience"):
        return NONE
    # "Let them run" is said of things. To be invited, or to respond, takes a person.
    is_person = who != "them" or statement.has("person") or clause.says("invite", "encourage")
    if any(map(starts_new_run, statement.clauses)):
        return NONE
    return min(sure, WEAK) if is_person or "responding" in deed[0].tags else NONE


def _says_a_question(clause: Clause, statement: Statement) -> Evidence:
    if clause.does("begin") and clause.says("with") and '?"' in statement.sentence.text:
        return WEAK if "procedure" in statement.sentence.block.topics else FAINT
    if clause.says("put", "pose") and clause.has("question") and not statement.has("audience"):
        return WEAK
    if not clause.does("show", "report", "tell", "begin") or spoken(clause, statement) != SURE:
        return NONE
    return SURE if "user" in (addressee(clause.object).who, after(clause, "to").who) else WEAK


def _obtains(clause: Clause, statement: Statement) -> Evidence:
    """ "Get the date from the user", "request clarification", "collect their answers"."""
    if clause.says("invite") and "asked-for" in tags_of(clause.object[:2]):
        return WEAK
    if not clause.does("obtain") or clause.says("needs", "requires"):
        return NONE
    if clause.has("from-you") and clause.says("i", "i'll"):
        return WEAK
    if who := after(clause, "from").who:
        return SURE if who == "them" and statement.has("person") else strength(who)
    sought = tags_of(clause.object[:4])
    if "clarifying" in sought or clause.has("their-wish"):
        return SURE
    of_user = (
        bool(sought & {"the-user", "persons"})
        and not clause.says("their")
        and bool(sought & {"asked-for", "answer"})
    )
    is_needed = clause.when("lack", "unclear") or gates_an_action(statement)
    if clause.says("request") and clause.object and not clause.has("code"):
        is_missing = is_needed or "absence" in sought or statement.orders("wait")
        is_held_by_user = clause.conditions and sought & {"detail", "credential"}
        return WEAK if is_missing or of_user or is_held_by_user else NONE
    # After something was shown, or before going on, feedback can only come from a person.
    is_reply = "asked-for" in sought and (gates_an_action(statement) or statement.uses("show"))
    is_reply = is_reply and not clause.says("from", "input") and clause.says("get", "seek")
    is_drawn_out = clause.has("eliciting") or (clause.says("answers") and is_needed)
    return WEAK if of_user or ((is_reply or is_drawn_out) and not clause.has("others")) else NONE


def _offers(clause: Clause, statement: Statement) -> Evidence:
    who = addressee(clause.object).who or after(clause, "to").who
    if not clause.does("offer") or who == "others":
        return NONE
    offers_to_act = bool(clause.object) and clause.object[0].text == "to"
    shows_menu = clause.has("options") and bool(statement.sentence.block.children)
    if (
        offers_to_act
        or (shows_menu and not statement.has("audience"))
        or who == "user"
        or spoken(clause, statement) == SURE
    ):
        return SURE
    is_a_list = (
        statement.sentence.block.children[1:]
        or sum("quote" in t.tags for t in statement.tokens) > 1
    )
    lists_choices = clause.has("options", "answer", "edits") or statement.has("picking")
    lists_choices = lists_choices or (bool(is_a_list) and bool(clause.conditions))
    return (
        WEAK
        if lists_choices and not statement.has("audience") and not clause.says("alternatives")
        else NONE
    )


def _presents_options(clause: Clause, statement: Statement, passage: Passage) -> Evidence:
    if not clause.says("present", "show", "display") or "options" not in tags_of(clause.object[:8]):
        return NONE
    who = addressee(clause.object).who or after(clause, "to").who
    if who in ("user", "others"):
        return strength(who)
    nearby = [statement, *passage.neighbours(statement, 0, 2)]
    below = statement.sentence.block.children[:1]
    shows_menu = any(child.kind == "code" or child.marker == "1." for child in below)
    return (
        WEAK
        if shows_menu or statement.orders("stop") or any(other.has("picking") for other in nearby)
        else FAINT
    )


def _waits(clause: Clause, statement: Statement) -> Evidence:
    """ "Wait for their answer", or "show it, and wait"."""
    awaited = tags_of(clause.object[:8])
    if not clause.does("wait") or "others" in awaited or clause.says("its"):
        return NONE
    if clause.says("turn"):
        return WEAK if statement.has("the-user") or statement.uses("show", "ask") else FAINT
    if clause.says("told") or (clause.says("for") and clause.says("accept", "approve", "yes")):
        return WEAK
    is_theirs = "persons" in awaited and (
        not clause.says("their") or bool(awaited & {"answer", "approval", "go-word"})
    )
    if "the-user" in awaited or is_theirs or ("quote" in awaited and clause.says("for")):
        return SURE
    if clause.says("pause") and not clause.object and statement.uses("show") and clause.conditions:
        return WEAK
    if clause.says("pause", "halt") and _is_for_a_reply(clause, statement):
        return WEAK
    if not clause.object and clause.link in ("AND", "COMMA") and clause.says("wait"):
        has_spoken = statement.uses("show", "tell", "offer", "propose")
        has_spoken = has_spoken or statement.has("the-user", "quote")
        return WEAK if has_spoken and not statement.uses("run", "retry") else FAINT
    names_a_reply = (
        bool(awaited & {"answer", "them", "person"})
        and not clause.says("review")
        and clause.says("for", "await", "on")
    )
    return WEAK if names_a_reply and not clause.has("code") else NONE


def _is_for_a_reply(clause: Clause, statement: Statement) -> bool:
    """ "Pause after each part for feedback"."""
    later = [token for token in statement.tokens[:60] if token.start > clause.tokens[0].start]
    return any(
        first.text == "for" and not second.tags.isdisjoint(("asked-for", "approval"))
        for first, second in pairwise(later)
    )
