"""Steps that are told from the person's side: "the user picks one", "once they have replied"."""

from ..clauses import Clause, Statement
from ..passage import Passage
from ..tokens import Token
from .evidence import FAINT, NONE, WEAK, Evidence, addressee, doer, strength

_PICKED = ("one", "ones", "whichever", "option", "options", "those")


def takes_a_turn(clause: Clause, statement: Statement, passage: Passage) -> Evidence:
    if statement.has("ui"):
        return NONE
    if clause.ordered:
        return _within_an_order(clause)
    who, deed = doer(clause)
    if not strength(who):
        return NONE
    if clause.marker:
        return _awaited(clause, statement, who, deed)
    if clause.says("can", "may") and _is_reason_to_pause(clause, statement):
        return min(strength(who), WEAK)
    if who == "them" or clause.link == "OPEN" or not responds(deed):
        return NONE
    if clause.has("obliged") and _chooses(deed):
        return min(strength(who), WEAK)
    is_a_step = not clause.says("can", "may", "might", "already")
    is_a_step = is_a_step and (who == "user" or clause.says("picks", "chooses", "selects"))
    return WEAK if is_a_step and _is_a_step(clause, statement, passage, deed) else NONE


def responds(deed: list[Token]) -> bool:
    """Whether the words after a person's name are an answer, a choice, a yes or a review."""
    return _chooses(deed) or any("approve" in t.does or "responding" in t.tags for t in deed[:3])


def _chooses(deed: list[Token]) -> bool:
    return any("choose" in token.does and not token.text.startswith("name") for token in deed[:3])


def _awaited(clause: Clause, statement: Statement, who: str, deed: list[Token]) -> Evidence:
    is_when = clause.marker == "TIME" or (clause.says("when") and statement.has("going-on"))
    if not is_when or clause.says("before", "while") or not responds(deed):
        return NONE
    is_held = statement.orders("wait") or statement.has("going-on")
    if is_held and (who != "them" or not statement.has("others", "audience", "helper-agent")):
        return WEAK
    if who == "them" or not _chooses(deed):
        return NONE
    only = any(other.says("only", "only after", "only once") for other in statement.clauses)
    return strength(who) if only else FAINT


def _is_reason_to_pause(clause: Clause, statement: Statement) -> bool:
    """ "Pause here so the user can look", "list them so the user can choose"."""
    index = statement.clauses.index(clause)
    gap = clause.sentence.text[: clause.tokens[0].start].rstrip()
    return gap.endswith((" so", " so that")) and any(
        earlier.orders("wait")
        or (earlier.orders("stop") and not earlier.object)
        or (earlier.orders("show") and clause.says("choose", "pick", "select"))
        for earlier in statement.clauses[:index]
    )


def _is_a_step(clause: Clause, statement: Statement, passage: Passage, deed: list[Token]) -> bool:
    """A numbered item, a link in a chain, a checkpoint, or what follows a proposal."""
    is_decision = _chooses(deed) or any("approve" in token.does for token in deed[:3])
    is_review = any(token.text.startswith("review") for token in deed[:2])
    if "→" in statement.sentence.text or statement.clauses[0].has("gate"):
        return is_decision or is_review
    if statement.sentence.block.marker[:1].isdigit():
        return _chooses(deed)
    before = [statement, *passage.neighbours(statement, 1, 0)]
    is_pick = clause.says("picks", "chooses", "selects") and len(before) > 1
    is_shown = any(other.orders("show", "propose", "offer") for other in before)
    return is_pick or (is_decision and is_shown and "rules" not in statement.sentence.block.topics)


def _within_an_order(clause: Clause) -> Evidence:
    """ "Book the one the user picks", "make sure the user agrees"."""
    tokens = clause.object[:16]
    if clause.has("making-sure") or clause.does("check"):
        skipped = [token.text for token in tokens[:2] if token.text in ("sure", "that")]
        who, deed = addressee(tokens[len(skipped) :])
        agrees = any("approve" in t.does or t.text == "reviewed" for t in deed[:2])
        return WEAK if who == "user" and (agrees or clause.has("satisfied")) else NONE
    for index, token in enumerate(tokens):
        if token.text in _PICKED:
            who, deed = addressee(tokens[index + 1 :])
            is_present = any(t.form == "s" and t.does & {"choose", "approve"} for t in deed[:1])
            if who == "user" and is_present:
                return WEAK
    return NONE
