"""Steps that are told from the person's side: "the user picks one", "once they have replied"."""

from ..clauses import Clause, Statement
from ..passage import Passage
from ..tokens import Token
from .evidence import NONE, WEAK, Evidence, addressee, doer, strength

_PICKED = ("one", "ones", "whichever", "option", "options", "those")


def takes_a_turn(clause: Clause, statement: Statement, passage: Passage) -> Evidence:
    if statement.has("ui"):
        return NONE
    if clause.ordered and clause.has("making-sure"):
        return _makes_sure(clause)
    if not clause.marker and _acts_on_a_pick(clause.tokens[:20]):
        return WEAK
    who, deed = doer(clause)
    if clause.ordered or not strength(who):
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
    if not _chooses(deed) or (who == "them" and not clause.says("chosen", "picked", "answered")):
        return NONE
    return strength(who) if statement.has("only") else min(strength(who), WEAK)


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
    if any("reporting-back" in token.tags for token in deed[:2]):
        return True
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


def _makes_sure(clause: Clause) -> Evidence:
    """ "Make sure the user agrees"."""
    skipped = sum(token.text in ("sure", "that") for token in clause.object[:2])
    who, deed = addressee(clause.object[skipped:])
    agrees = any("approve" in token.does or token.text == "reviewed" for token in deed[:2])
    return WEAK if who == "user" and (agrees or clause.has("satisfied")) else NONE


def _acts_on_a_pick(tokens: list[Token]) -> bool:
    """ "Book the one the user picks", "insert only those they approve"."""
    for index, token in enumerate(tokens):
        who, deed = addressee(tokens[index + 1 :]) if token.text in _PICKED else ("", [])
        if deed and strength(who) and deed[0].does & {"choose", "approve"}:
            return deed[0].form == "s" or (who == "them" and "approve" in deed[0].does)
    return False
