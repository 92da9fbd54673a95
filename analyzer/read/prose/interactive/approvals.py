"""Orders to get a person's yes."""

from ..clauses import Clause, Statement, tags_of
from .evidence import (
    FAINT,
    NONE,
    SURE,
    WEAK,
    Evidence,
    addressee,
    after,
    by_whom,
    gates_an_action,
    is_go_word,
    speaks_to_person,
    strength,
)
from .gates import gate, stated_gate


def approval(clause: Clause, statement: Statement) -> Evidence:
    if (found := gate(clause, statement)) or clause.marker or clause.negated:
        return found
    if not clause.ordered or clause.says("requires"):
        return stated_gate(clause, statement)
    return max(
        _seeks_approval(clause, statement),
        _goes_on_a_word(clause),
        _gets_it_approved(clause),
        _submits_for_approval(clause, statement),
        _confirms(clause, statement),
        _shows_for_review(clause, statement),
    )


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


def _seeks_approval(clause: Clause, statement: Statement) -> Evidence:
    """ "Wait for approval", "get their sign-off"."""
    if "approval" not in tags_of(clause.object[:7]):
        return NONE
    if (
        clause.does("proceed", "jump")
        and clause.says("on", "with")
        and clause.has("the-user", "persons")
    ):
        return SURE
    if clause.says("only") and clause.says("on", "with") and not clause.does("obtain", "wait"):
        return NONE if clause.says("permission") else by_whom(clause, statement)
    if clause.does("wait") and not clause.has("others", "third-party"):
        return SURE
    seeks = (clause.does("wait", "obtain") and not clause.says("receive")) or (
        clause.does("stop") and clause.says("for")
    )
    return by_whom(clause, statement) if seeks else NONE


def _goes_on_a_word(clause: Clause) -> Evidence:
    """'Generate on "go"', "resume on the operator's reply"."""
    words = [token.text for token in clause.object[:8]]
    cue = clause.object[words.index("on") + 1 :][:3] if "on" in words else []
    if not cue or "based" in words:
        return NONE
    is_theirs = "persons" in tags_of(cue[:2]) and "answer" in cue[-1].tags
    return WEAK if is_go_word(cue[-1]) or (is_theirs and clause.does("jump", "begin")) else NONE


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
            else by_whom(clause, statement)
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
    is_gate = to_user and gates_an_action(statement) and not statement.sentence.block.children
    return WEAK if is_gate and not statement.uses("ask") else NONE
