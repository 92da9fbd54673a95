"""The ways in which a clause puts a question or a choice to a person."""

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
    strength,
)
from .passage import Passage

_QUESTION_WORDS = ("whether", "which", "if", "what", "where", "how", "who", "when", "why", "about")
_NEEDS_HELP = ("lack", "unclear", "failure")


def question(clause: Clause, statement: Statement, passage: Passage) -> Evidence:
    if clause.has("ask-tool"):
        return _ask_tool(clause, statement)
    if not clause.ordered:
        return _person_answers(clause, statement) or _described_asking(clause, statement)
    if clause.negated:
        return NONE
    if clause.does("ask"):
        return _ask(clause, statement, passage)
    return max(
        _ask_person(clause, statement, passage),
        _confer(clause, statement),
        _offer_choice(clause, statement, passage),
        _wait_for_answer(clause),
    )


def _ask_tool(clause: Clause, statement: Statement) -> Evidence:
    index = clause.find("ask-tool")
    before = [token.text for token in clause.tokens[max(index - 2, 0) : index]]
    ruled_out = clause.negated or clause.marker in ("WITHOUT", "INSTEAD", "IF", "UNLESS")
    if (
        ruled_out
        or (statement.sentence.block.kind == "row" and not clause.ordered)
        or "no" in before
        or "not" in before
    ):
        return NONE
    if (
        any(other.negated and other.ordered for other in statement.clauses[:1])
        and not clause.ordered
    ):
        return NONE
    if not (clause.ordered or clause.conditions or {"via", "using", "with"}.intersection(before)):
        return FAINT if len(statement.tokens) > 1 else NONE
    is_subject = clause.tokens[index] in clause.actor and (clause.action or clause.auxiliary)
    return NONE if is_subject and "via" not in before else SURE


def _ask(clause: Clause, statement: Statement, passage: Passage) -> Evidence:
    who, rest = addressee(clause.object)
    if who in ("oneself", "others") or tags_of(rest[:3]) & {"oneself"}:
        return NONE
    if who == "user":
        return SURE
    block = statement.sentence.block
    speaks_of_user = statement.has("the-user") or any(
        other.has("the-user") for other in passage.neighbours(statement, 2, 1)
    )
    in_need = statement.has("unclear", "supplied", "absence") or clause.when(*_NEEDS_HELP)
    if who:
        return SURE if speaks_of_user or (in_need and who == "person") else WEAK
    if clause.actor and not clause.auxiliary and clause.action and not clause.action.form:
        return NONE  # "the ask" and "ask discipline" are nouns
    if statement.has("others") and not speaks_of_user and not in_need:
        return NONE if "for-others" in block.topics or len(rest) > 1 else WEAK
    words = [token.text for token in rest]
    spoken = _spoken(clause, statement, passage)
    if spoken == SURE or tags_of(rest[:6]) & {"approval", "clarifying"}:
        return SURE
    if not words or "quote" in rest[0].tags:
        return _bare_ask(clause, statement, passage, spoken, in_need or speaks_of_user)
    if in_need or speaks_of_user or statement.has("them"):
        return SURE
    if words[0] in _QUESTION_WORDS or tags_of(rest[:5]) & {"detail"}:
        if words[0] not in (*_QUESTION_WORDS, "for"):
            return FAINT if words[0] != "these" else NONE
        return NONE if statement.has("each") or "self-check" in block.topics else WEAK
    if words[0] in ("for", "to", "once"):
        return WEAK if "procedure" in block.topics or clause.conditions else FAINT
    return NONE


def _bare_ask(
    clause: Clause, statement: Statement, passage: Passage, spoken: Evidence, prompted: bool
) -> Evidence:
    """ "Ask:" and a question is as often a test that the agent puts to itself."""
    following = [
        other for other in statement.clauses if other.tokens[0].start > clause.tokens[0].start
    ]
    if (
        following
        and following[0].marker in ("TIME", "IF", "INSTEAD")
        and following[0].link == "NONE"
    ):
        return SURE  # "ask before writing", "ask if it is missing"
    has_question = "?" in statement.sentence.text or statement.sentence.block.children
    if not has_question:
        return SURE if prompted or clause.link in ("AND", "OR") or clause.conditions else NONE
    if spoken:
        return SURE if prompted else FAINT if statement.has("each") else WEAK
    if statement.has("each") or "self-check" in statement.sentence.block.topics:
        return NONE
    return SURE if prompted else FAINT


def _spoken(clause: Clause, statement: Statement, passage: Passage) -> Evidence:
    """How surely the words that a clause quotes or introduces are put to a person."""
    sentence = statement.sentence
    said = [sentence.text[clause.tokens[0].start :]]
    if sentence.block.sentences[-1] is sentence:
        said += [child.text for child in sentence.block.children[:6]]
    return max(map(speaks_to_person, said))


def _ask_person(clause: Clause, statement: Statement, passage: Passage) -> Evidence:
    who, rest = addressee(clause.object)
    words = [token.text for token in rest]
    if clause.does("ask-person"):
        if not who and clause.says("prompt") and words[:1] == ["for"] and not statement.has("code"):
            return SURE if clause.when("lack") or statement.has("supplied") else WEAK
        if not who and clause.says("probe") and clause.conditions:
            return WEAK
        return strength(who)
    if clause.does("let") and any(token.does & {"choose", "supply"} for token in rest[:2]):
        return strength(who)
    if clause.does("guide") and "through" in words[:2]:
        return (
            strength(who) if statement.has("question", "conversing") else min(strength(who), FAINT)
        )
    if clause.does("run", "guide", "substitute", "conduct") and clause.has(
        "interviewing", "conversing"
    ):
        return NONE if clause.has("others") else WEAK
    if clause.does("show", "report", "tell") and _spoken(clause, statement, passage) == SURE:
        return SURE if who == "user" or after(clause, "to").who == "user" else WEAK
    if clause.says("put") and clause.does("show"):
        return strength(after(clause, "to").who)
    return NONE


def _confer(clause: Clause, statement: Statement) -> Evidence:
    if clause.does("confer", "revise") and (found := strength(after(clause, "with").who)):
        return found
    if clause.does("obtain"):
        source = after(clause, "from")
        if source.who == "them" and statement.has("person"):
            return SURE
        if found := strength(source.who):
            return found
        if clause.says("request") and clause.when("lack", "unclear") and clause.object:
            return WEAK
        if [token.text for token in clause.object[:1]] == ["user"] and clause.has("asked-for"):
            return WEAK
        if tags_of(clause.object[:3]) & {"clarifying"} and not clause.says("needs", "requires"):
            return SURE
    if clause.does("clarify") and not statement.has("others"):
        if statement.has("unclear") and (statement.has("the-user") or clause.conditions):
            return SURE
        return WEAK if statement.has("unclear") or _before_acting(statement) else NONE
    if clause.says("escalate", "defer"):
        return WEAK if after(clause, "to").who == "user" else NONE
    return NONE


def _before_acting(statement: Statement) -> bool:
    return any(c.says("before") and c.does("proceed", "change") for c in statement.clauses)


def _offer_choice(clause: Clause, statement: Statement, passage: Passage) -> Evidence:
    if not clause.does("offer", "show"):
        return NONE
    who = addressee(clause.object).who or after(clause, "to").who
    if who == "others":
        return NONE
    if clause.does("offer"):
        if _spoken(clause, statement, passage) == SURE or who == "user":
            return SURE
        if clause.object[:1] and clause.object[0].text == "to":
            return SURE
        return (
            WEAK
            if clause.has("options", "answer", "edits") and not statement.has("others")
            else NONE
        )
    if not tags_of(clause.object[:8]) & {"options"} or not clause.says("present", "show", "give"):
        return NONE
    chosen = any(s.has("picking") for s in [statement, *passage.neighbours(statement, 0, 2)])
    return SURE if who == "user" else WEAK if chosen else FAINT


def _wait_for_answer(clause: Clause) -> Evidence:
    if not clause.does("wait"):
        return NONE
    awaited = tags_of(clause.object[:8])
    if "others" in awaited:
        return NONE
    if awaited & {"the-user", "persons"}:
        return SURE
    if not clause.object and clause.link == "AND":
        return FAINT
    return WEAK if awaited & {"answer", "them", "person"} and clause.says("for") else NONE


def _person_answers(clause: Clause, statement: Statement) -> Evidence:
    """ "The user picks one" as a step, or "once the user replies"."""
    if (
        not clause.does("choose")
        or clause.says("names", "named")
        or clause.negated
        or actor_of(clause) != "user"
    ):
        return NONE
    if clause.marker == "TIME" and not clause.says("before", "while"):
        return SURE if any(c.says("only") for c in statement.clauses) else FAINT
    is_step = statement.sentence.block.marker[:1].isdigit() or clause.says("must")
    return WEAK if not clause.marker and is_step else NONE


def _described_asking(clause: Clause, statement: Statement) -> Evidence:
    """ "Start by asking the user", and "the user is asked"."""
    words = [token.text for token in clause.tokens]
    if "asking" in words and not clause.negated and clause.marker in ("", "TIME"):
        index = words.index("asking")
        if words[max(index - 1, 0)] == "by":
            return WEAK if addressee(clause.tokens[index + 1 :]).who == "user" else NONE
    return NONE
