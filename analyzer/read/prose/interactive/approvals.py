"""The ways in which a clause holds the run until a person agrees."""

from ...wordlists import WORD
from ..clauses import Clause, Statement, tags_of
from ..lexicon import lexicon
from ..tokens import Token
from .evidence import (
    FAINT,
    NONE,
    SURE,
    WEAK,
    Evidence,
    addressee,
    after,
    doer,
    speaks_to_person,
    strength,
)
from .turns import responds


def approval(clause: Clause, statement: Statement) -> Evidence:
    if clause.marker:
        return _gate(clause, statement, clause.tokens[0].text)
    if _is_second_term(clause, statement):
        return _gate(clause, statement, "until")
    if clause.negated:
        return NONE
    if not clause.ordered:
        return _must_approve(clause, statement) or _needs_approval(clause, statement)
    return max(
        _needs_approval(clause, statement) if clause.says("requires") else NONE,
        _seeks_approval(clause, statement),
        _goes_on_a_word(clause),
        _gets_it_approved(clause),
        _submits_for_approval(clause, statement),
        _confirms(clause, statement),
        _shows_for_review(clause, statement),
    )


def _is_second_term(clause: Clause, statement: Statement) -> bool:
    """ "Until it is shown and the user has approved it"."""
    if clause.link != "AND" or not clause.actor_is("the-user"):
        return False
    return statement.clauses[statement.clauses.index(clause) - 1].tokens[0].text == "until"


def is_about_approval(clause: Clause, statement: Statement) -> bool:
    """Whether a question that was found by other means asks for a yes."""
    text = statement.sentence.text.lower()
    return (
        clause.has("approval")
        or clause.says("exitplanmode")
        or (
            len(clause.object) <= 2
            and clause.does("ask")
            and any(
                c.says("before") and c.has("risky-act", "destructive") for c in statement.clauses
            )
        )
        or (clause.says("review") and gates_an_action(statement))
        or any("confirm" in token.does or token.text == "approve" for token in clause.tokens)
        or any(opening in text for opening in ('"may i', '"shall i', '"proceed', "yes/no", "y/n"))
    )


def gates_an_action(statement: Statement) -> bool:
    return any(
        c.says("before") and c.does("proceed", "change", "derive") for c in statement.clauses
    )


def _by_whom(clause: Clause, statement: Statement) -> Evidence:
    """An approval is the user's if it says so, and probably is if it names nobody else."""
    if clause.has("the-user") or (clause.has("persons", "explicit") and not clause.has("others")):
        return SURE
    if clause.has("others", "third-party"):
        return NONE
    if statement.has("the-user"):
        return SURE
    return WEAK if clause.ordered or clause.has("person") else FAINT


def _seeks_approval(clause: Clause, statement: Statement) -> Evidence:
    """ "Wait for approval", "get their sign-off"."""
    if "approval" not in tags_of(clause.object[:7]) or clause.says("requires"):
        return NONE
    if (
        clause.does("proceed", "jump")
        and clause.says("on", "with")
        and clause.has("the-user", "persons")
    ):
        return SURE
    if clause.says("only") and clause.says("on", "with") and not clause.does("obtain", "wait"):
        return NONE if clause.says("permission") else _by_whom(clause, statement)
    if clause.does("wait") and not clause.has("others", "third-party"):
        return SURE
    seeks = (clause.does("wait", "obtain") and not clause.says("receive")) or (
        clause.does("stop") and clause.says("for")
    )
    return _by_whom(clause, statement) if seeks else NONE


def _goes_on_a_word(clause: Clause) -> Evidence:
    """'Generate on "go"', "resume on the operator's reply"."""
    words = [token.text for token in clause.object[:8]]
    cue = clause.object[words.index("on") + 1 :][:3] if "on" in words else []
    if not cue or "based" in words:
        return NONE
    is_theirs = "persons" in tags_of(cue[:2]) and "answer" in cue[-1].tags
    return WEAK if _is_go_word(cue[-1]) or (is_theirs and clause.does("jump", "begin")) else NONE


def _gets_it_approved(clause: Clause) -> Evidence:
    """ "Get the figures signed off"."""
    is_got = clause.says("get") and "signed-off" in tags_of(clause.object[1:6])
    return WEAK if is_got and not clause.has("others", "third-party", "code") else NONE


def _submits_for_approval(clause: Clause, statement: Statement) -> Evidence:
    """ "Present the plan for approval", "have the user confirm it"."""
    if clause.does("let") and (named := addressee(clause.object)).who:
        return strength(named.who) if any("approve" in t.does for t in named.rest[:2]) else NONE
    tokens = clause.object + clause.tail
    words = [token.text for token in tokens]
    if "for" not in words or not clause.does("show", "deliver", "ask-person", "supply"):
        return NONE
    purpose = tokens[words.index("for") + 1 :][:4]
    if (named := addressee(purpose)).who and any(
        t.does & {"approve", "choose"} for t in named.rest
    ):
        return strength(named.who)
    if "approval" in tags_of(purpose):
        return (
            SURE
            if clause.has("draft") and not clause.has("third-party")
            else _by_whom(clause, statement)
        )
    if any(token.text == "selection" for token in purpose[:2]):
        return WEAK
    to_review = any(token.text in ("review", "feedback", "validation") for token in purpose)
    return (
        WEAK if to_review and clause.has("draft", "the-user") and not clause.says("human") else NONE
    )


def _confirms(clause: Clause, statement: Statement) -> Evidence:
    """ "Confirm" mostly means "verify". It means "ask" by the company that it keeps."""
    if not clause.does("confirm"):
        return NONE
    if found := strength(after(clause, "with").who):
        return found
    block = statement.sentence.block
    rest = statement.sentence.text[clause.tokens[0].start :]
    said = [rest, *(child.text for child in block.children[:2])]
    if (
        any(map(speaks_to_person, said))
        or (clause.has("intent") and "?" in rest)
        or (not clause.object and '?"' in rest)
    ):
        return SURE
    if _verifies(clause) or any(
        c.link == "OR" and c.says("challenge", "refute", "reject") for c in statement.clauses
    ):
        return NONE
    if clause.when("unclear"):
        return SURE
    if not clause.object:
        if (
            block.children
            or statement.has("quote")
            or (rest.partition(":")[0].strip("* ").lower() == "confirm" and ":" in rest)
        ):
            return NONE
        return SURE if gates_an_action(statement) or statement.has("the-user", "persons") else FAINT
    if gates_an_action(statement) or clause.says("first"):
        return WEAK
    return FAINT if clause.has("answer", "intent") else NONE


def _verifies(clause: Clause) -> bool:
    """ "Confirm that it exists" and "confirm the push succeeded" need nobody."""
    states_a_fact = clause.says("that", "is", "are", "exists", "by", "via", "with", "no")
    return states_a_fact or len(clause.object) > 4 or clause.tokens[-1].text.endswith("ed")


def _shows_for_review(clause: Clause, statement: Statement) -> Evidence:
    if clause.does("accept", "revise") and clause.says("corrections"):
        return WEAK
    if clause.does("revise") and clause.says("feedback", "edits") and not statement.has("others"):
        return WEAK if clause.has("persons", "the-user") else FAINT
    to_user = clause.does("show") and "user" in (
        addressee(clause.object).who,
        after(clause, "to").who,
    )
    is_gate = (
        to_user
        and gates_an_action(statement)
        and not clause.says("list", "which")
        and not statement.sentence.block.children
    )
    return WEAK if is_gate and not statement.uses("ask") else NONE


def _gate(clause: Clause, statement: Statement, word: str) -> Evidence:
    """ "Never X without approval", "only after the user confirms", "until they are happy"."""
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
    is_yes = last.text in ("approved", "approval", "confirmation") or _is_go_word(last)
    return is_yes and len(clause.tokens) <= 3 and clause.tokens[0].text != "before"


def _is_go_word(token: Token) -> bool:
    """A quoted "yes" or "go"."""
    said = WORD.findall(token.text) if "quote" in token.tags else []
    return len(said) == 1 and "go-word" in lexicon().words.tags(said)


def _lacks_leave(clause: Clause, agrees: Evidence) -> Evidence:
    if clause.does("ask") and addressee(clause.object).who not in ("others", "oneself"):
        return SURE
    if [token.text for token in clause.tokens[1:]] == ["a", "yes"]:
        return WEAK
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
        return _by_whom(clause, statement)
    if clause.says("until") and statement.clauses[-1].tokens[-1].tags & {"signed-off", "satisfied"}:
        return WEAK if _holds_the_agent(statement) and not clause.has("third-party") else FAINT
    return FAINT if clause.says("approved") and not clause.actor else NONE


def _holds_the_agent(statement: Statement) -> bool:
    return statement.uses("proceed", "revise") or statement.clauses[0].says("nothing")


def _must_approve(clause: Clause, statement: Statement) -> Evidence:
    """ "The user must approve it", or "publishing requires the user's consent"."""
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
    is_review = is_review or (clause.says("decision") and len(clause.tokens) == 3)
    if clause.has("needed") and clause.has("the-user", "explicit") and not clause.has("others"):
        is_yes = clause.has("approval") and not clause.says("permission", "consent")
        return WEAK if is_yes or is_review else NONE
    return NONE
