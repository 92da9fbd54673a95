"""Reads the sentences that test for something before it is used, or say what to do without it."""

import re
from collections.abc import Iterator

from ...facts import Checks, Fact
from ..clauses import Clause, Statement
from ..lexicon import content_words
from ..passage import Passage
from .things import VARIABLE, proper_names

_KINDS = frozenset({"credential", "service", "server", "conversation", "editor", "folder"})
_KIND_OF = {"secret": "credential", "signed-in": "credential", "clipboard": "editor"}
_KIND_OF |= {"in-editor": "editor"}
_KIND_OF |= {"login": "credential", "server-product": "server", "hook-up": "service"}
_KIND_OF |= {"own-folder": "folder", "earlier-turns": "conversation", "connected": "service"}
_THINGS = "credential|service|server|secret|signed-in|login|server-product|variable-word"
# What is assumed may be in another file, so tests of access are read in every file.
_ALWAYS = (
    "!check service|secret|signed-in",
    "IF|UNLESS service|secret|signed-in absence|available|failure",
)
_CUES = (
    f"!check|looks-for {_THINGS}",
    "!check code absence|available|running",
    f"IF|UNLESS|WITHOUT {_THINGS}|conversation|earlier-turns|editor|in-editor|clipboard|own-folder",
    "IF|UNLESS absence|available|running code|anaphor|absence",
    "absence|failure credential|service|secret|signed-in",
    "out-of-reach",
)
_NAMES_VARIABLE = re.compile(r"[`$][A-Z][A-Z_]{2}|variable")
_VARIABLE_HINT = r"_(?:TOKEN|KEY|SECRET|PASSWORD|PAT|URL|ID)\b"
_UNNAMED = ("code", "anaphor", "out-of-reach", "variable-word")
_SHORT = 7
_STATES = ("absence", "available", "failure", "signed-in", "running", "out-of-reach")


def read_preconditions(passage: Passage, thorough: bool) -> Iterator[Fact]:
    """Where the prose assumes nothing, only tests of variables and of access can matter."""
    thorough = thorough or bool(re.search(_VARIABLE_HINT, passage.document.source.plain))
    statements = passage.having(*(_CUES if thorough else _ALWAYS))
    if not thorough:
        statements += passage.having("!check|IF|UNLESS absence|available", pattern=_NAMES_VARIABLE)
    for statement in {statement.sentence: statement for statement in statements}.values():
        if _is_advice_on_errors(statement):
            continue
        is_about_thing = statement.has(*_UNNAMED, *_KINDS, *_KIND_OF)
        if is_about_thing and (clauses := tested(statement)):
            yield _check(statement, clauses, passage)


def _is_advice_on_errors(statement: Statement) -> bool:
    """ "401: check the token" helps after the failure. "401: stop and say so" decides the run."""
    is_afterwards = "failure" in statement.sentence.block.topics or _checks_after_error(statement)
    if any(c.says("suggest") and c.when("failure") for c in statement.clauses):
        return not statement.orders("stop")
    return is_afterwards and not statement.orders("stop", "substitute", "skip", "proceed", "report")


def _checks_after_error(statement: Statement) -> bool:
    order = statement.orders("check")
    if order is None or order.link != "COLON":
        return False
    is_status = statement.tokens[0].text.startswith("40")
    return is_status or statement.clauses[0].has("failure", "out-of-reach")


def tested(statement: Statement) -> list[Clause]:
    """The clauses that name what is tested for."""
    conditions = {case for clause in statement.clauses for case in clause.conditions}
    is_test = _is_test(statement)
    return [
        clause
        for clause in statement.clauses
        if (is_test and not clause.marker)
        or (clause.marker in ("IF", "UNLESS") and _is_state(clause))
        or (clause in conditions and len(clause.tokens) <= _SHORT and _is_state(clause))
    ]


def _is_test(statement: Statement) -> bool:
    if statement.sentence.text.endswith("?"):  # "Not connected? Stop."
        return statement.has("out-of-reach", "absence")
    if statement.tokens and "looks-for" in statement.tokens[0].tags:
        return statement.has(*_STATES, "service", "secret")
    # "Confirm the account: ask which one" settles a choice, and tests nothing.
    if not (order := statement.orders("check")) or _asks_outright(statement):
        return False
    if _is_only_a_wish(order, statement):
        return False
    return any(
        clause.has(*_STATES, "credential", "secret", "service")
        for clause in statement.clauses[statement.clauses.index(order) :]
    )


def _is_only_a_wish(order: Clause, statement: Statement) -> bool:
    """ "Make sure that you are logged in" gives no way to tell, and nothing to do if not."""
    has_command = any("code" in token.tags and " " in token.text for token in statement.tokens)
    has_outcome = any(clause.marker == "IF" for clause in statement.clauses)
    return order.has("see-to-it") and not (has_command or has_outcome or statement.orders("stop"))


def _asks_outright(statement: Statement) -> bool:
    ask = statement.orders("ask")
    return ask is not None and ask.link == "COLON" and not ask.conditions


def _is_state(clause: Clause) -> bool:
    if clause.does("want"):  # "when the user asks what is available"
        return False
    return clause.has(*_STATES) or clause.says("set", "no", "neither", "without", "not", "any")


def _check(statement: Statement, clauses: list[Clause], passage: Passage) -> Checks:
    sentence = statement.sentence
    subjects = [statement]
    tags = {tag for clause in clauses for tag in clause.tags}
    owners = proper_names(statement, [token for clause in clauses for token in clause.tokens])
    # "If that variable is unset" and "if available" are about what was just named.
    if any(map(_points_back, clauses)):
        subjects += passage.neighbours(statement, 1, 0) or _before_block(statement, passage)
        tags = {tag for subject in subjects for tag in subject.tags}
        owners = owners.union(*(proper_names(subject, subject.tokens) for subject in subjects))
    text = " ".join(subject.sentence.text for subject in subjects)
    # Words that name a kind count only in the tested clause, so they are added apart.
    kinds = _KINDS.intersection(_KIND_OF.get(tag, tag) for tag in tags)
    return Checks(
        at=sentence.at,
        block=sentence.block,
        condition=next((clause.text for clause in clauses if clause.marker), None),
        names=frozenset({*VARIABLE.findall(text), *(content_words(text) - _KINDS), *kinds}),
        owners=owners,
    )


def _points_back(clause: Clause) -> bool:
    has_no_subject = not clause.actor or clause.says("that", "it's", "none", "nothing", "variable")
    return clause.actor_is("anaphor") or (has_no_subject and len(clause.tokens) <= _SHORT)


def _before_block(statement: Statement, passage: Passage) -> list[Statement]:
    block = statement.sentence.block
    before = passage.document.blocks[max(block.index - 2, 0) : block.index]
    prose = [other for other in before if other.sentences and other.section is block.section]
    return passage.within(prose[-1])[-2:] if prose else []
