"""Tells a guard that is in force from one that is planned, quoted, forbidden or a tool's own."""

import re

from ..document import Role, Sentence
from .clauses import Statement
from .lexicon import says
from .nearby import lead_in, neighbours

_STRUCK_OUT = re.compile(r"~~\S.*~~")
_NO_ARGUMENT = re.compile(r"\|\W*(?:none|default|no (?:flags?|arg\w*))\W*\||\(default\)", re.I)
_QUOTATION = re.compile(r'"[^"]*"')
_SPOKEN_FOR_OTHERS = (Role.EXAMPLE, Role.ANTI_PATTERN, Role.TEMPLATE, Role.FOR_OTHERS)
_WAYS_ON = ("proceed", "continue", "carry", "assume", "guess", "fall", "default", "pick", "choose")


def is_false_guard(statement: Statement, flag: str | None) -> bool:
    sentence = statement.sentence
    if sentence.acts.get("mere-guard", 0) > max(sentence.acts.get(a, 0) for a in ("go-on", "halt")):
        return True
    near = [sentence, *neighbours(sentence, 1, 1), *filter(None, [lead_in(sentence.block)])]
    # The `-y` of `npm init -y`.
    option = rf"`[a-z][^`]* {re.escape(flag or '')}[ `]"
    return (
        _is_only_shown(sentence)
        or _is_the_attended_mode(statement)
        or (not sentence.does("halt") and _forbids_going_on(statement))
        or "not-in-force" in sentence.block.topics
        or any(says(other.plain, "planned") for other in near)
        or (bool(flag) and any(s.does("run") and re.search(option, s.plain) for s in near))
    )


def _is_only_shown(sentence: Sentence) -> bool:
    block, lead = sentence.block, lead_in(sentence.block)
    is_usage = block.kind == "code" and sentence.text.startswith("/")
    if (block.role in _SPOKEN_FOR_OTHERS and not is_usage) or _STRUCK_OUT.search(block.text[:2000]):
        return True
    if block.quoted and lead and not (lead.block.quoted or lead.may("waits")):
        return True
    # The case and the order are both inside the quotation marks.
    unquoted = _QUOTATION.sub("", sentence.plain)
    return len(unquoted) * 2 < len(sentence.plain) and len(unquoted.split()) < 5


def _is_the_attended_mode(statement: Statement) -> bool:
    """Whether it is the default row in a table of modes, and states no case."""
    block = statement.sentence.block
    if block.kind != "row" or statement.has("flag") or not _NO_ARGUMENT.search(block.plain):
        return False
    return not any(c.marker or c.negated or c.says("nothing") for c in statement.clauses)


def _forbids_going_on(statement: Statement) -> bool:
    """Whether its only orders are like "If nobody answers, do not carry on"."""
    orders = [clause for clause in statement.clauses if clause.ordered]
    return bool(orders) and all(
        order.negated and order.action is not None and order.action.text.startswith(_WAYS_ON)
        for order in orders
    )
