"""When a question is asked, and how to quote it."""

import re

from ...markdown.roles import NUMBERING
from ..clauses import Clause, Statement
from ..facts import AskKind
from ..passage import Passage, shorten

_QUOTED_QUESTION = re.compile(r'(?:^|[\s(*])"([A-Za-z][^"]{10,300}\?)[^"]{0,200}"')
_SHORT = 40  # a subject shorter than this says too little without what follows it


def subject_of(clause: Clause, statement: Statement) -> str:
    """The instruction without its opening condition, or the question that it quotes."""
    sentence, block = statement.sentence, statement.sentence.block
    introduced = (
        block.children[0].text if block.children and block.sentences[-1] is sentence else ""
    )
    if quoted := _QUOTED_QUESTION.search(
        f"{sentence.text[clause.tokens[0].start :][:600]} {introduced[:600]}"
    ):
        return shorten(quoted[1])
    opens_late = clause.ordered and not (clause.marker or clause.actor)
    text = sentence.text[clause.tokens[0].start :] if opens_late else sentence.text
    if len(text) < _SHORT and introduced:
        return shorten(f"{text.rstrip(':* ')}: {introduced}")
    return shorten(text if len(text) > _SHORT else sentence.text)


def condition_of(
    kind: AskKind, clause: Clause, statement: Statement, passage: Passage
) -> str | None:
    block = statement.sentence.block
    if clause.marker == "IF" and clause.does("approve") and not clause.says("for"):
        return None  # "if the user approves" is the gate itself
    if stated := clause.condition or passage.inherited_condition(statement):
        return stated
    for earlier in statement.clauses[: statement.clauses.index(clause)][:4]:
        opens = earlier.link in ("", "COLON") and earlier.tokens[0].text == "for"
        if opens and not earlier.has("each"):
            return "f" + earlier.text[1:]
    if _is_last_resort(statement, passage):
        return "when the request does not answer it"
    if (
        statement.has("absence", "unclear", "as-needed")
        or (statement.sentence.block.kind == "row" and not statement.sentence.block.marker)
        or _is_alternative(clause, statement)
    ):
        return "when something is missing or unclear"
    if kind == "ask" and (statement.has("manner-of-asking") or "rules" in block.topics):
        return "whenever it has a question"
    if (
        before := next(
            (c for c in statement.clauses if c.says("before") and c.has("risky-act")), None
        )
    ) and "rules" in block.topics:
        return before.text
    if kind == "approval" and _is_standing_rule(clause, statement):
        return "when that action is needed"
    return None


def _is_standing_rule(clause: Clause, statement: Statement) -> bool:
    """An approval that holds for some kind of action, and is no step of the run."""
    if clause.marker and not _gates_the_work(statement):
        return True
    block = statement.sentence.block
    is_numbered = block.marker[:1].isdigit() or NUMBERING.match(block.section.title)
    if clause.ordered and (clause.says("always") or is_numbered):
        return False
    return "rules" in block.topics or ("self-check" in block.topics and block.text[:1] == "[")


def _is_last_resort(statement: Statement, passage: Passage) -> bool:
    """ "Skip this if it is already given", or a late entry in a list of places to look."""
    after = passage.neighbours(statement, 0, 1)
    if any(s.has("already-given") and s.uses("skip") for s in (statement, *after)):
        return True
    leading = passage.leading(statement)
    block = statement.sentence.block
    is_late = block.parent is not None and block.parent.children[0] is not block
    return statement.has("last-resort") or (
        is_late and bool(leading and leading.has("by-priority"))
    )


def _is_alternative(clause: Clause, statement: Statement) -> bool:
    later = statement.clauses[statement.clauses.index(clause) + 1 :][:1]
    return clause.link == "OR" or any(
        c.link == "OR" and (c.ordered or c.has("source")) for c in later
    )


def _gates_the_work(statement: Statement) -> bool:
    """Whether a prohibition holds up the run itself, and not some action that it may not need."""
    return any(
        c.does("proceed", "write", "revise", "wait") for c in statement.clauses if not c.marker
    )


def wants_missing_input(clause: Clause, statement: Statement) -> bool:
    is_missing = (
        clause.when("lack") or statement.has("absence") or _is_alternative(clause, statement)
    )
    return (is_missing or any(c.says("or") for c in statement.clauses)) and not clause.when(
        "failure", "unclear"
    )


def needs_company(statement: Statement, passage: Passage) -> bool:
    """Whether the question is kept to runs that have a person."""
    leading = passage.leading(statement)
    stated = [statement, *passage.neighbours(statement, 2, 0), *([leading] if leading else [])]
    return "attended" in statement.sentence.block.topics or any(
        other.has("attended") and not other.has("insisting") for other in stated
    )


def is_closing_offer(clause: Clause, statement: Statement, passage: Passage) -> bool:
    """An offer of more work once the result is delivered, as opposed to one on the way to it."""
    block = statement.sentence.block
    if not clause.does("offer") or clause.when("lack", "failure") or statement.uses("wait"):
        return False
    if any(c.says("before") for c in statement.clauses) or statement.has("ask-tool"):
        return False
    if not block.topics.isdisjoint(("closing", "output")) or statement.tokens[0].text == "after":
        return True
    later = passage.document.blocks[block.index + 1 : block.index + 60]
    return not any(b.kind == "heading" and NUMBERING.match(b.text) for b in later)
