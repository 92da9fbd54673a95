"""Tells a guard that is in force from one that is planned, withdrawn, quoted or a tool's own."""

import re

from ..document import Role, Sentence
from .clauses import parse
from .lexicon import says
from .passage import lead_in, neighbours

_STRUCK_OUT = re.compile(r"~~\S.*~~")
_NO_ARGUMENT = re.compile(r"\|\W*(?:none|default|no (?:flags?|arg\w*))\W*\|", re.I)
_SPOKEN_FOR_OTHERS = (Role.EXAMPLE, Role.ANTI_PATTERN, Role.TEMPLATE, Role.FOR_OTHERS)


def is_void(sentence: Sentence, flag: str | None) -> bool:
    block, lead = sentence.block, lead_in(sentence.block)
    if sentence.acts.get("mere-guard", 0) > max(sentence.acts.get(a, 0) for a in ("go-on", "halt")):
        return True
    if not flag and block.kind == "row" and _NO_ARGUMENT.search(block.plain) and _asks(sentence):
        return True  # in a table of modes, the row of the run with a person
    is_usage = block.kind == "code" and sentence.text.startswith("/")
    if (block.role in _SPOKEN_FOR_OTHERS and not is_usage) or _STRUCK_OUT.search(block.text[:2000]):
        return True
    if block.quoted and lead and not (lead.block.quoted or lead.may("waits")):
        return True
    near = [sentence, *neighbours(sentence, 1, 1), *filter(None, [lead])]
    if "planned" in block.topics or any(says(s.plain, "planned") for s in near):
        return True
    # The `-y` of `npm init -y`.
    option = rf"`[a-z][^`]* {re.escape(flag or '')}[ `]"
    return bool(flag) and any(s.does("run") and re.search(option, s.plain) for s in near)


def _asks(sentence: Sentence) -> bool:
    """Whether it asks, and has no second case."""
    clauses = parse(sentence).clauses
    has_a_case = any(c.marker or c.negated or c.says("nothing") for c in clauses)
    return not has_a_case and any(clause.does("ask", "wait") for clause in clauses)
