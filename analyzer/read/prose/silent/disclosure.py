"""Whether the result is to mention a failure or a gap, or expressly not to."""

import re

from ..clauses import Clause, Statement, tags_of
from ..passage import Passage

_SLOT_FOR_SHORTFALL = re.compile(
    r"^[\W\d]{1,12}(?:\w+ ){0,2}"
    r"(?:skipped|assumptions|not checked|caveats|limitations|data gaps)\b",
    re.I | re.M,
)
_MARK = re.compile("error|skipped|unavailable")
_SETS_DOWN = ("add", "append", "put", "set", "write", "prefix", "include")


def hushes(statement: Statement) -> bool:
    if not statement.has("quietly", "mute"):
        return False
    forbidden = any(c.negated and c.says("silently", "quietly") for c in statement.clauses)
    return not forbidden and any(map(_orders_silence, statement.clauses))


def _orders_silence(clause: Clause) -> bool:
    if clause.action and clause.action.form == "s":  # says what a tool does
        return False
    if clause.has("mute"):
        return clause.ordered or clause.marker == "WITHOUT"
    opens_with_it = "quietly" in clause.tokens[0].tags and clause.says("no", "not", "no need to")
    return clause.has("quietly") and (clause.ordered or opens_with_it or clause.marker == "WITHOUT")


def orders_report(statement: Statement) -> bool:
    return any(map(_tells, statement.clauses))


def _tells(clause: Clause) -> bool:
    if not clause.ordered or clause.negated or clause.has("quietly", "mute"):
        return False
    if clause.action and clause.action.form and not clause.has("shortfall", "failure", "marked"):
        return False  # in "logs expire", the word is a noun
    if clause.does("disclose"):  # "mark the build verified" tells of no trouble
        return not clause.has("success") or clause.has("lack", "failure", "marked")
    return (
        clause.does("reply")
        and clause.has("code", "quote", "failure", "lack")
        and not clause.has("stand-in")
    )


def reports(statement: Statement) -> bool:
    return any(_tells(clause) or _leaves_a_mark(clause) for clause in statement.clauses)


def _leaves_a_mark(clause: Clause) -> bool:
    if clause.marker == "IF" or clause.has("quietly"):
        return False
    if clause.orders("fill") and clause.says("make") and clause.says("assumptions"):
        return clause.says("explicit", "stated", "labeled", "labelled")
    if clause.says("where") and clause.has("lack") and not clause.ordered:
        return False
    if clause.has("code", "quote") and clause.link != "" and clause.says(*_SETS_DOWN):
        return True
    if any("code" in token.tags and _MARK.search(token.text) for token in clause.tokens):
        return True
    describes = not clause.ordered and clause.does("disclose") and _has_a_teller(clause)
    # In "unknown sizes are estimated", the word names the gap and is no mark for it.
    names_gap = "gap" in clause.tokens[0].tags and not clause.ordered
    is_marked = "marked" in tags_of(clause.tokens[names_gap:])
    return not clause.negated and (is_marked or describes)


def _has_a_teller(clause: Clause) -> bool:
    """ "The script lists them" tells. In "the git log" and "bad log lines", the word is a noun."""
    if not clause.actor or not clause.action:
        return False
    return bool(clause.auxiliary or (clause.action.form and clause.object))


def reports_shortfalls(passage: Passage) -> bool:
    """Whether the skill has a standing place or order for what was skipped or assumed."""
    for statement in passage.having("!disclose shortfall"):
        for clause in statement.clauses:
            if clause.orders("disclose") and clause.has("shortfall") and clause.has("all", "each"):
                return True
    if any(
        s.has("shortfall") and s.has("standing-report") for s in passage.having("standing-report")
    ):
        return True
    return any(
        _SLOT_FOR_SHORTFALL.search(block.text)
        for block in passage.document.blocks
        if "output" in block.topics
    )
