"""The ways of getting an answer from a person without the word "ask"."""

from ..clauses import Clause, Statement, tags_of
from ..passage import Passage
from .approvals import gates_an_action
from .evidence import FAINT, NONE, SURE, WEAK, Evidence, addressee, after, doer, spoken, strength


def draws_out(clause: Clause, statement: Statement, passage: Passage) -> Evidence:
    """For an order that is not negated."""
    return max(
        _questions(clause, statement),
        _lets_choose(clause, statement),
        _says_a_question(clause, statement),
        _confers(clause, statement),
        _obtains(clause, statement),
        _offers(clause, statement),
        _presents_options(clause, statement, passage),
        _waits(clause, statement),
    )


def _questions(clause: Clause, statement: Statement) -> Evidence:
    """ "Interview the user", "prompt for the name", "walk them through the questions"."""
    who, rest = addressee(clause.object)
    following = rest[0].text if rest else ""
    if clause.does("ask-person"):
        if (
            not who
            and clause.says("prompt")
            and (following == "for" or not rest)
            and clause.conditions
        ):
            return SURE
        if not who and clause.says("prompt") and following == "for" and not statement.has("code"):
            return (
                SURE
                if statement.has("supplied")
                else WEAK
                if clause.link == "COLON" and not statement.has("audience")
                else FAINT
            )
        return WEAK if not who and clause.says("probe") and clause.conditions else strength(who)
    if clause.does("guide") and following == "through":
        return min(
            strength(who),
            SURE
            if statement.has("question", "conversing", "attended-manner")
            else WEAK
            if statement.sentence.block.children
            else FAINT,
        )
    holds_interview = clause.does("run", "guide", "substitute", "conduct", "begin")
    if (holds_interview and clause.has("interviewing")) or statement.has("conversing"):
        return (
            NONE
            if statement.has("others") or not (holds_interview or clause.has("conversing"))
            else WEAK
        )
    return NONE


def _lets_choose(clause: Clause, statement: Statement) -> Evidence:
    """ "Let the user pick", "get them to name it", "give the user a choice"."""
    who, rest = addressee(clause.object)
    sure = SURE if who == "them" and statement.has("the-user") else strength(who)
    if clause.says("give", "offer") and tags_of(rest[:3]) & {"options", "chance"}:
        return sure
    invites = clause.does("let") or (
        clause.says("get", "need") and rest[:1] and rest[0].text == "to"
    )
    answers = any(t.does & {"choose", "supply", "tell"} or t.text == "say" for t in rest[:2])
    return sure if invites and answers else NONE


def _says_a_question(clause: Clause, statement: Statement) -> Evidence:
    if clause.does("begin") and clause.says("with") and '?"' in statement.sentence.text:
        return WEAK if "procedure" in statement.sentence.block.topics else FAINT
    if clause.says("put", "pose") and clause.has("question") and not statement.has("others"):
        return WEAK
    if not clause.does("show", "report", "tell", "begin") or spoken(clause, statement) != SURE:
        return NONE
    return SURE if "user" in (addressee(clause.object).who, after(clause, "to").who) else WEAK


def _confers(clause: Clause, statement: Statement) -> Evidence:
    """ "Check with the user", "go back to the user", "clarify before starting"."""
    if clause.does("confer", "revise") and (who := after(clause, "with").who):
        return SURE if who == "them" and statement.has("the-user") else strength(who)
    if clause.does("refer"):
        return min(strength(after(clause, "to", "past").who), SURE if clause.says("put") else WEAK)
    if clause.does("check") and clause.has("their-wish"):
        return WEAK
    if not clause.does("clarify") or statement.has("others"):
        return NONE
    if statement.has("unclear"):
        return SURE if statement.has("the-user") or clause.conditions else WEAK
    return (
        WEAK
        if gates_an_action(statement) or "?" in statement.sentence.text or statement.has("question")
        else NONE
    )


def _obtains(clause: Clause, statement: Statement) -> Evidence:
    """ "Get the date from the user", "request clarification", "collect their answers"."""
    if not clause.does("obtain") or clause.says("needs", "requires"):
        return NONE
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
    is_request = clause.says("request") and is_needed and bool(clause.object)
    return (
        WEAK
        if of_user or is_request or (clause.says("answers") and gates_an_action(statement))
        else NONE
    )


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
    lists_choices = clause.has("options", "answer", "edits") or statement.has("picking")
    return (
        WEAK
        if lists_choices and not statement.has("others") and not clause.says("alternatives")
        else NONE
    )


def _presents_options(clause: Clause, statement: Statement, passage: Passage) -> Evidence:
    if not clause.says("present", "show", "display") or "options" not in tags_of(clause.object[:8]):
        return NONE
    who = addressee(clause.object).who or after(clause, "to").who
    if who in ("user", "others"):
        return strength(who)
    nearby = [statement, *passage.neighbours(statement, 0, 2)]
    shows_menu = any(child.kind == "code" for child in statement.sentence.block.children[:1])
    return (
        WEAK
        if shows_menu or statement.orders("stop") or any(other.has("picking") for other in nearby)
        else FAINT
    )


def _waits(clause: Clause, statement: Statement) -> Evidence:
    """ "Wait for their answer", or "show it, and wait"."""
    awaited = tags_of(clause.object[:8])
    if not clause.does("wait") or "others" in awaited:
        return NONE
    if awaited & {"the-user", "persons"} or ("quote" in awaited and clause.says("for")):
        return SURE
    if clause.says("pause") and not clause.object and statement.uses("show") and clause.conditions:
        return WEAK
    if not clause.object and clause.link in ("AND", "COMMA") and clause.says("wait"):
        has_spoken = statement.uses("show", "tell", "offer") and not statement.uses("run", "retry")
        return WEAK if has_spoken else FAINT
    names_a_reply = (
        bool(awaited & {"answer", "them", "person"})
        and not clause.says("review")
        and clause.says("for", "await", "on")
    )
    return WEAK if names_a_reply and not clause.has("code") else NONE


def person_answers(clause: Clause, statement: Statement) -> Evidence:
    """ "The user picks one" as a step, "once they have replied", "start by asking the user"."""
    words = [token.text for token in clause.tokens]
    if "by" in words and "asking" in words[words.index("by") + 1 :][:1]:
        asked = addressee(clause.tokens[words.index("by") + 2 :]).who
        return NONE if clause.negated else min(strength(asked), WEAK)
    if (
        clause.marker != "WITHOUT"
        and not clause.negated
        and clause.does("confer")
        and clause.action
        and clause.action.form == "ing"
    ):
        return (
            min(strength(after(clause, "with").who), WEAK) if clause.marker != "INSTEAD" else NONE
        )
    who, deed = doer(clause)
    chooses = any(
        "choose" in token.does and not token.text.startswith("name") for token in deed[:3]
    )
    if not chooses or clause.negated or who not in ("user", "person"):
        return NONE
    if clause.marker:
        only = any(other.says("only", "only after", "only once") for other in statement.clauses)
        waits = clause.marker == "TIME" and not clause.says("before", "while")
        return NONE if not waits else strength(who) if only else FAINT
    if clause.has("obliged") and clause.link != "OPEN":
        return min(strength(who), WEAK)
    in_a_chain = clause.link == "COLON" and "→" in statement.sentence.text
    is_step = statement.sentence.block.marker[:1].isdigit() or in_a_chain
    return (
        WEAK
        if is_step and who == "user" and clause.link != "OPEN" and not statement.has("ui")
        else NONE
    )
