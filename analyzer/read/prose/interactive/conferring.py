"""Work that is done together with a person: "agree it with the user", "clarify the goal"."""

from ..clauses import Clause, Statement, tags_of
from ..tokens import Token
from .evidence import NONE, SURE, WEAK, Evidence, addressee, after, gates_an_action, strength

_CLARIFIED = ("what", "which", "whether", "who", "anything", "any")


def confers(clause: Clause, statement: Statement) -> Evidence:
    if clause.marker in ("WITHOUT", "INSTEAD", "IF", "UNLESS") and not clause.ordered:
        return NONE
    if clause.auxiliary and clause.does("run"):  # "it should be run past the author"
        return min(strength(after(clause, "past").who), WEAK)
    found = max(_with_a_person(clause, statement), _converses(clause, statement))
    if found or not clause.ordered:
        return found
    return max(
        _refers(clause),
        _finds_out_wish(clause, statement),
        _clarifies(clause, statement),
        _settles(clause, statement),
    )


def _with_a_person(clause: Clause, statement: Statement) -> Evidence:
    who, rest = after(clause, "with")
    if clause.does("confer", "revise") and (who == "user" or (who and not _goes_on(rest))):
        found = SURE if who == "them" and statement.has("the-user") else strength(who)
        if clause.ordered:
            return found
        # "By checking with the user", "it is agreed with the user".
        is_told = clause.action and (clause.action.form == "ing" or clause.auxiliary)
        return min(found, WEAK) if is_told and who == "user" else NONE
    # Whatever an order has the agent do with the user, the user has to be there for it.
    verb = clause.action if clause.ordered else None if clause.action else clause.tokens[0]
    if verb is None or "not-conferring" in verb.tags or "with-user" in verb.tags:
        return NONE
    tokens = clause.tokens + clause.tail
    index = next((i for i, token in enumerate(tokens) if "with-user" in token.tags), None)
    if index is None or not (clause.ordered or index == 1):
        return NONE
    who, rest = addressee(tokens[index + 1 :])
    return NONE if _goes_on(rest) and not clause.does("derive") else min(strength(who), WEAK)


def _goes_on(rest: list[Token]) -> bool:
    """Whether a person's name is only the start of a thing's, as in "with the owner column"."""
    is_plain = bool(rest) and rest[0].kind == "WORD" and "joining" not in rest[0].tags
    return is_plain and rest[0].text not in (*_CLARIFIED, "how", "the")


def _converses(clause: Clause, statement: Statement) -> Evidence:
    """ "Run a short interview", "keep asking", "go one question at a time"."""
    if not clause.ordered or statement.has("audience", "helper-agent"):
        return NONE
    if clause.action and clause.action.form:  # a summary of the skill, whose steps follow
        return NONE
    holds = clause.does("run", "guide", "substitute", "conduct", "begin")
    if clause.has("interviewing") and holds:
        return WEAK
    if clause.says("clarifying"):
        return WEAK if clause.does("begin") and clause.has("question") else NONE
    in_passing = holds and statement.has("conversing") and not statement.has("clarifying")
    return WEAK if clause.has("conversing") or in_passing else NONE


def _refers(clause: Clause) -> Evidence:
    """ "Go back to the user", "run it past the author"."""
    if clause.does("run") and clause.says("it", "them", "this"):
        return min(strength(after(clause, "by", "past").who), WEAK)
    if not clause.does("refer"):
        return NONE
    return min(strength(after(clause, "to", "past").who), SURE if clause.says("put") else WEAK)


def _finds_out_wish(clause: Clause, statement: Statement) -> Evidence:
    """ "Check whether they want a PDF", "see if the user would rather wait"."""
    if not clause.does("check"):
        return NONE
    later = statement.clauses[statement.clauses.index(clause) + 1 :][:1]
    complement = [c for c in later if c.link == "NONE" and not clause.object]
    return WEAK if any(c.has("their-wish") for c in (clause, *complement)) else NONE


def _clarifies(clause: Clause, statement: Statement) -> Evidence:
    """To clarify a text is to edit it. To clarify a goal is to ask."""
    if not clause.does("clarify") or clause.actor:
        return NONE
    if statement.has("unclear"):
        return SURE if statement.has("the-user") or clause.conditions else WEAK
    is_open = not clause.link and (
        "intent" in tags_of(clause.object[:3])
        or any(token.text in _CLARIFIED for token in clause.object[:1])
        or (not clause.object and bool(statement.sentence.block.children))
    )
    is_asking = "?" in statement.sentence.text or clause.has("question")
    return WEAK if is_open or is_asking or gates_an_action(statement) else NONE


def _settles(clause: Clause, statement: Statement) -> Evidence:
    """ "Agree on the scope first", "go over it together"."""
    if statement.has("audience", "third-party", "helper-agent") or clause.action is None:
        return NONE
    if "settling" in clause.action.tags:
        is_joint = clause.says("first") or statement.has("with-user")
        return WEAK if is_joint or gates_an_action(statement) else NONE
    return WEAK if "talking" in clause.action.tags and clause.says("together") else NONE
