"""The ways in which a clause asks a person, by that word or with an ask tool."""

from ..clauses import Clause, Statement, tags_of
from ..passage import Passage
from ..tokens import Token
from .approvals import gates_an_action
from .choices import draws_out, person_answers
from .evidence import FAINT, NONE, SURE, WEAK, Evidence, addressee, spoken

_QUESTION_WORDS = ("whether", "which", "if", "what", "where", "how", "who", "when", "why", "about")
_NEEDS_HELP = ("lack", "unclear", "failure")


def question(clause: Clause, statement: Statement, passage: Passage) -> Evidence:
    if clause.has("ask-tool"):
        return _ask_tool(clause, statement)
    if not clause.ordered:
        return person_answers(clause, statement)
    if clause.negated:
        return NONE
    if clause.does("ask"):
        return _ask(clause, statement, passage)
    return draws_out(clause, statement, passage) or person_answers(clause, statement)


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
    if clause.does("include"):
        return NONE  # adding the tool to something that the skill writes
    in_a_list = (
        not clause.action
        and any(other.ordered for other in statement.clauses[:3])
        and clause.says("call")
    )
    if not (
        clause.ordered
        or in_a_list
        or clause.conditions
        or {"via", "using", "with"}.intersection(before)
    ):
        return FAINT if len(statement.tokens) > 1 else NONE
    is_subject = clause.tokens[index] in clause.actor and (clause.action or clause.auxiliary)
    return NONE if is_subject and "via" not in before else SURE


def _ask(clause: Clause, statement: Statement, passage: Passage) -> Evidence:
    who, rest = addressee(clause.object)
    if who in ("oneself", "others") or tags_of(rest[:3]) & {"oneself"}:
        return NONE
    # As in "Agent asks:".
    is_scripted = clause.actor_is("agent") and clause.says("agent", "claude", "i'll")
    if who == "user" or is_scripted or statement.sentence.text.startswith("<ask"):
        return SURE
    block = statement.sentence.block
    speaks_of_user = statement.has("the-user") or any(
        other.has("the-user") for other in passage.neighbours(statement, 2, 1)
    )
    in_need = statement.has("unclear", "supplied", "absence", "as-needed") or clause.when(
        *_NEEDS_HELP
    )

    if (
        who in ("them", "")
        and not statement.has("the-user")
        and any(s.has("helper-agent") for s in [statement, *passage.neighbours(statement, 2, 0)])
    ):
        return NONE
    if who:
        return SURE if speaks_of_user or (in_need and who == "person") else WEAK
    if clause.actor and not clause.auxiliary and clause.action and not clause.action.form:
        return NONE  # "the ask" and "ask discipline" are nouns
    if statement.has("others") and not speaks_of_user and not in_need:
        return NONE if "for-others" in block.topics or len(rest) > 1 else WEAK
    words = [token.text for token in rest]
    addressed = spoken(clause, statement)
    if addressed == SURE or tags_of(rest[:6]) & {"approval", "clarifying"}:
        return SURE
    if not words or "quote" in rest[0].tags:
        return _bare_ask(
            clause,
            statement,
            passage,
            addressed,
            in_need or statement.has("the-user") or (speaks_of_user and bool(addressed)),
        )
    if words[0] == "why" or (statement.has("audience") and not speaks_of_user):
        return FAINT
    if (
        (in_need and not statement.has("reasoning"))
        or speaks_of_user
        or statement.has("their-wish", "one-by-one")
    ):
        return SURE
    if addressed:
        return WEAK
    return _by_what_is_asked(clause, statement, rest)


def _by_what_is_asked(clause: Clause, statement: Statement, rest: list[Token]) -> Evidence:
    """Nothing says who is asked, so only the words after the verb are left to go by."""
    block, words = statement.sentence.block, [token.text for token in rest]
    if words[0] in _QUESTION_WORDS or tags_of(rest[:5]) & {"detail"}:
        if words[0] not in (*_QUESTION_WORDS, "for"):
            if gates_an_action(statement) or clause.says("questionnaire"):
                return WEAK
            return NONE if words[0] == "these" else FAINT
        return NONE if statement.has("each") or "self-check" in block.topics else WEAK
    if words[0] in ("for", "to", "once"):
        return (
            WEAK if "procedure" in block.topics or clause.conditions or block.condition else FAINT
        )
    return NONE


def _bare_ask(
    clause: Clause, statement: Statement, passage: Passage, addressed: Evidence, prompted: bool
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
        in_place_of_guess = any(other.forbids("guess") for other in statement.clauses)
        is_an_act = (
            prompted or in_place_of_guess or clause.link in ("AND", "OR") or clause.conditions
        )
        return SURE if is_an_act else NONE
    if addressed:
        return SURE if prompted else NONE if statement.has("each") else WEAK
    if statement.has("each") or "self-check" in statement.sentence.block.topics:
        return NONE
    if prompted or any(
        s.has("their-answer") for s in [statement, *passage.neighbours(statement, 0, 1)]
    ):
        return SURE
    block = statement.sentence.block
    if any(other.uses("show") for other in [statement, *passage.neighbours(statement, 1, 0)]):
        return WEAK  # the question follows something that was shown to somebody
    is_step = (
        "procedure" in block.topics
        and block.marker[:1].isdigit()
        and clause is statement.clauses[0]
    )
    return WEAK if (is_step and not clause.object) or "failure" in block.topics else FAINT
