"""Finds the flag, keyword or variable that a caller must pass for a guard to apply."""

import re

from .clauses import Clause, Statement, parse
from .nearby import lead_in, neighbours
from .tokens import Token

_BEFORE_A_FLAG = frozenset({"with", "given", "if", "when", "under", "unless", "pass", "passing"})
# "/tidy notes --yes", or "/tidy quick"
_USAGE = re.compile(r"/[\w:-]+ (?:.*?(?P<option>--[\w=-]+).*|(?P<word>[a-z]+))")
_KEYWORD = re.compile(r"[a-z][\w-]*")
_CI = ("ci", "$ci")


def flag_for(statement: Statement, declared: str | None) -> str | None:
    sentence, block = statement.sentence, statement.sentence.block
    is_alone = sentence.does("alone") and not sentence.does("halt")
    if flag := flag_in(statement, as_a_case=is_alone):
        is_one_of_two = is_alone and any(case.link == "OR" for case in statement.clauses[:3])
        return None if is_one_of_two else flag  # "With `--ci`, or when nobody answers"
    # A flag holds for the rest of its paragraph, and for what is under its title or lead-in.
    has_own_case = is_alone and any(
        c.marker == "IF" and not c.says("it", "so") for c in statement.clauses[:1]
    )
    above = [lead_in(block), *block.section.blocks[0].sentences[:1] * bool(block.section.title)]
    for other in filter(None, [*([] if has_own_case else neighbours(sentence, 2, 0)), *above]):
        if not other.does("run") and (flag := flag_in(parse(other))):
            return flag
    return None if is_alone or statement.has("called") else _keyword(statement) or declared


def flag_in(statement: Statement, as_a_case: bool = False) -> str | None:
    """A sentence's first flag. `as_a_case` leaves out the `-q` of "if nobody answers, use `-q`"."""
    tokens = statement.tokens
    for index, token in enumerate(tokens):
        if flag := _as_flag(token, statement):
            before = {other.text for other in tokens[max(index - 4, 0) : index]}
            is_a_case = index < 2 or not before.isdisjoint(_BEFORE_A_FLAG)
            if not as_a_case or (is_a_case and ": " not in flag):  # "reply with `sent: 0`"
                return flag
    return None


def waiving_flag(statement: Statement) -> str | None:
    """The flag of "ask, unless `--quick` is passed", or of "if `--yes` is absent, confirm"."""
    # In "if `--output` is absent, ask", the flag is the answer, which is another matter.
    is_approval = statement.sentence.does("approval")
    for clause in statement.clauses:
        if clause.marker == "UNLESS" or (is_approval and _supposes_a_lack(clause)):
            for token in clause.tokens:
                flag = _as_flag(token, statement)
                if flag and (flag[0] == "-" or token.text in _CI):
                    return flag
    return None


def _supposes_a_lack(clause: Clause) -> bool:
    if clause.marker == "WITHOUT":
        return clause.tokens[1:2] != [] and "flag" in clause.tokens[1].tags
    return clause.marker == "IF" and clause.has("lack")


def _as_flag(token: Token, statement: Statement) -> str | None:
    written = _written(token, statement)
    if "code" in token.tags and token.text in _CI:
        return "CI=true"
    if usage := _USAGE.fullmatch(written):
        return usage["option"] or usage["word"]
    return written if "flag" in token.tags else None


def _keyword(statement: Statement) -> str | None:
    """The word that turns a mode on, as in "If the first argument is `autopilot`"."""
    likely = (
        token
        for clause in statement.clauses
        for token in clause.tokens
        if clause.marker == "IF"
        or clause.has("argument")
        or clause.says("keyword", "word", "command")
        or (token in statement.tokens[:2] and not clause.ordered)
    )
    words = (t for t in likely if "code" in t.tags and _KEYWORD.fullmatch(t.text))
    return next((_written(token, statement) for token in words), None)


def _written(token: Token, statement: Statement) -> str:
    return statement.sentence.plain[token.start : token.end].strip("`")
