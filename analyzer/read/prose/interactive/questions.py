"""The ways in which a clause asks a person, by that word or with an ask tool."""

from ...wordlists import WORD
from ..clauses import Clause, Statement, tags_of
from ..lexicon import lexicon
from ..passage import Passage
from ..tokens import Token
from .choices import draws_out
from .conferring import confers
from .evidence import (
    FAINT,
    NONE,
    SURE,
    WEAK,
    Evidence,
    addressee,
    after,
    doer,
    gates_an_action,
    spoken,
    strength,
)
from .turns import takes_a_turn

_QUESTION_WORDS = ("whether", "which", "if", "what", "where", "how", "who", "when", "why", "about")
_AUXILIARIES = ("is", "are", "was", "does", "do", "did", "can", "could", "would", "will", "has")
_NEEDS_HELP = ("lack", "unclear", "failure")


def question(clause: Clause, statement: Statement, passage: Passage) -> Evidence:
    if clause.has("ask-tool"):
        return _ask_tool(clause, statement)
    if clause.negated:
        return NONE
    if clause.ordered and clause.does("ask"):
        return _ask(clause, statement, passage)
    if clause.ordered and (found := draws_out(clause, statement, passage)):
        return found
    return max(
        _by_asking(clause, statement, passage),
        _is_asked(clause),
        confers(clause, statement),
        takes_a_turn(clause, statement, passage),
    )


def _by_asking(clause: Clause, statement: Statement, passage: Passage) -> Evidence:
    """ "Start by asking who it is for", "begin by interviewing the author"."""
    if not clause.says("by"):
        return NONE
    index = [token.text for token in clause.tokens].index("by") + 1
    verb = clause.tokens[index] if clause.tokens[index:] else None
    if verb is None or verb.form != "ing" or verb.does.isdisjoint(("ask", "ask-person")):
        return NONE
    who, _ = addressee(clause.tokens[index + 1 :])
    if who or "ask" not in verb.does:
        return min(strength(who), WEAK)
    is_told = clause.orders("begin") or statement.has("the-user")
    is_bare = not clause.tokens[index + 1 :] and not statement.has("the-user")
    return WEAK if is_told and (spoken(clause, statement) or not is_bare) else NONE


def _is_asked(clause: Clause) -> Evidence:
    """ "The user is asked which one", "the date should be requested from the user"."""
    if clause.marker or not (clause.auxiliary and clause.action and clause.action.form == "ed"):
        return NONE
    if clause.does("ask") and not clause.has("ui") and not clause.says("has", "was"):
        return min(strength(doer(clause).who), WEAK)
    is_sought = clause.does("obtain") and (clause.has("obliged") or clause.says("should", "shall"))
    return strength(after(clause, "from").who) if is_sought else NONE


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
        or (clause is statement.clauses[0] and not clause.action and "?" in statement.sentence.text)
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
    words = [token.text for token in rest]
    # Only a person can settle a choice, whatever it is between.
    is_a_choice = words[:1] == ["which"] or words[:2] in (["whether", "to"], ["whether", "they"])
    if statement.has("audience") and not (speaks_of_user or in_need or is_a_choice):
        return NONE if "for-others" in block.topics or len(rest) > 1 else WEAK
    if is_a_choice and (clause.says("to", "they", "we") or not statement.has("each")):
        return SURE if speaks_of_user or in_need or clause.says("to") else WEAK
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
    if words in (["first"], ["every", "time"], ["each", "time"]):
        return SURE
    if words[0] == "of":  # "ask of each clause who pays"
        return NONE
    if words[0].strip('"') == "why" or (statement.has("audience") and not speaks_of_user):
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
            is_counted = words[0][0].isdigit() or "counting" in rest[0].tags
            if is_counted or gates_an_action(statement) or clause.says("questionnaire"):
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
    said = statement.sentence.text[(clause.action or clause.tokens[0]).end :]
    has_question = "?" in said or statement.sentence.block.children
    if not has_question:
        in_place_of_guess = any(other.forbids("guess") for other in statement.clauses)
        if prompted or in_place_of_guess or clause.link in ("AND", "OR") or clause.conditions:
            return SURE
        # With nothing after it, "ask" introduces no question for the agent to put to itself.
        is_last = clause is statement.clauses[-1] and statement.sentence.text.endswith(".")
        is_bare = is_last and clause.link != "COLON" and not clause.object
        return WEAK if is_bare or (clause.says("always") and " or " in said) else NONE
    if not addressed and " I " in said[:300]:  # "Did I miss a case?"
        return NONE
    if addressed:
        return SURE if prompted else NONE if statement.has("each") and '"' not in said else WEAK
    if _is_a_prompt(said):
        return WEAK
    if statement.has("each") or "self-check" in statement.sentence.block.topics:
        return NONE
    if prompted or any(
        s.has("their-answer") for s in [statement, *passage.neighbours(statement, 0, 1)]
    ):
        return SURE
    block = statement.sentence.block
    is_intake = gates_an_action(statement) and sum("?" in b.text for b in block.children) > 2
    if is_intake or (clause.link in ("COMMA", "COLON") and _is_after_if(clause)):
        return WEAK
    if any(other.uses("show") for other in [statement, *passage.neighbours(statement, 1, 0)]):
        return WEAK  # the question follows something that was shown to somebody
    is_step = (
        "procedure" in block.topics
        and block.marker[:1].isdigit()
        and clause is statement.clauses[0]
    )
    return WEAK if (is_step and not clause.object) or "failure" in block.topics else FAINT


def _is_a_prompt(said: str) -> bool:
    """ "Reuse or rebuild?" and "Apply it?" are prompts. "Is it a bug?" is food for thought."""
    words = WORD.findall(said[:200].lower())
    if not words or len(words) > 11 or words[0] in (*_QUESTION_WORDS, *_AUXILIARIES):
        return False
    return "or" in words or "change" in lexicon().verbs.tags(words[:1])


def _is_after_if(clause: Clause) -> bool:
    return any(case.marker == "IF" or case.has("lack") or case.action for case in clause.conditions)
