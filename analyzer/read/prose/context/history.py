"""Reads the sentences that draw on earlier turns of a conversation."""

from ..clauses import Clause, Statement
from ..facts import Assumes
from ..phrases import MOST_CLAUSES, is_command, texts
from ..tokens import Token
from .things import around, assumed, opens_skill, quoted

CUES = ("conversation|earlier-turns", "both-of-us talked|ago|past", "ago second-person|the-user")
_SOURCES = ("from", "over", "through", "on", "during", "across")


def history(statement: Statement) -> Assumes | None:
    if (
        any(c.actor_is("audience") for c in statement.clauses)
        or statement.has("the-product")
        or statement.sentence.block.kind == "row"
    ):
        return None
    for clause in statement.clauses[:MOST_CLAUSES]:
        if (
            clause.negated
            or clause.conditions
            or clause.marker
            or "no" in texts(clause.tokens, 0, 3)
        ):
            continue
        if (index := _earlier_turns(clause, statement)) is not None:
            has_other_source = (
                statement.has("supplied", "or-not")
                or statement.uses("guess")
                or any(other.link == "OR" for other in statement.clauses)
            )
            name = quoted(statement, around(clause.tokens, index))
            return assumed(statement, "conversation", name, doubtful=has_other_source)
    return None


def _earlier_turns(clause: Clause, statement: Statement) -> int | None:
    """The index of the token at which a clause turns to the past."""
    if clause.has("earlier-turns"):
        return clause.find("earlier-turns")
    is_opening = opens_skill(statement)
    is_told = is_opening or any(map(is_command, statement.clauses))
    for index, token in enumerate(clause.tokens if is_told else ()):
        if "both-of-us" in token.tags and _did_together(clause.tokens[index + 1 : index + 9]):
            return index
        if token.text in ("you", "you've", "user") and _did_before(clause, index, is_opening):
            return index
    if clause.has("conversation") and (_dates_work(clause) or _is_source(clause, is_opening)):
        return clause.find("conversation")
    return None


def _did_together(rest: list[Token]) -> bool:
    """ "We agreed", "we just tracked down", but not the author's "we tested this"."""
    if any("talked" in token.tags for token in rest[:4]):
        return True
    if texts(rest, 0, 1) == ["been"] and texts(rest, 1, 2) and rest[1].text.endswith("ing"):
        return True
    return any(map(_is_past, rest[:4])) and any("ago" in token.tags for token in rest)


def _did_before(clause: Clause, index: int, is_opening: bool) -> bool:
    """ "The fix you just made" means an earlier turn only where no step comes before it."""
    rest = clause.tokens[index + 1 : index + 6]
    is_dated = any("ago" in token.tags for token in rest) and any(map(_is_past, rest[:2]))
    return index > 1 and is_dated and is_opening and not clause.says("step")


def _dates_work(clause: Clause) -> bool:
    """ "The work done in this session", "each mistake in our chat"."""
    index = clause.find("conversation")
    before = clause.tokens[max(index - 4, 0) : index]
    if not before or before[-1].text not in ("in", "during", "from", "throughout"):
        return False
    is_ours = clause.tokens[index].text in ("this", "our", "today's")
    is_dated = (
        any(_is_past(t) and "ready" not in t.tags for t in before[:-1])
        or clause.tokens[index].text == "our"
    )
    is_asked = clause.sentence.text.endswith("?") or clause.says("already", "any")
    return is_ours and is_dated and is_command(clause) and not is_asked


def _is_past(token: Token) -> bool:
    return token.form == "ed" or token.text.endswith("ed") or "past" in token.tags


def _is_source(clause: Clause, is_opening: bool) -> bool:
    """ "Summarize this chat" reads from it. "Show it in this chat" writes to it."""
    index = clause.find("conversation")
    before = texts(clause.tokens, index - 2, index)
    if before[-1:] == ["as"]:
        return False
    is_place = not {"in", "to", "into", "for", "of"}.isdisjoint(before)
    if (
        is_place
        and clause.does("show", "deliver", "write")
        and not clause.says("summarize", "summarise")
    ):
        return False
    if any(
        word.endswith("'s") and word != "today's" for word in texts(clause.tokens, index - 4, index)
    ) and not clause.says("this", "current"):
        return False  # somebody's other conversations
    if any("code" in token.tags for token in clause.tokens[index + 2 : index + 4]):
        return False  # it is kept in a file
    if is_opening and (clause.has("recall") or not set(before).isdisjoint(_SOURCES)):
        return True
    is_order = clause.ordered or (not clause.link and "recall" in clause.tokens[0].tags)
    return is_order and clause.has("recall")
