"""Reads the logins, keys, services and servers that a skill lists or says that it needs."""

import re

from ...document import Block, Role
from ...markdown.blocks import introduces
from ..clauses import Clause, Statement, tags_of
from ..facts import Assumes, AssumptionKind
from ..passage import Passage, shorten
from ..phrases import MOST_CLAUSES, is_command, texts
from .connectors import service_owners
from .kinds import THINGS, kind_of
from .things import assumed, is_named, proper_names, secret_in

CUES = (
    "service|secret|signed-in|login|variable-word|hook-up needing|bound-to-be|see-to-it",
    "running|is-open bound-to-be|see-to-it|need-verb",
    "ready-made",
)
_LISTED = "service|secret|signed-in|granted|login|running|is-open|hosted|variable-word|local"
_SAMPLE = r"e\.g\.,? `[A-Z]| / [\w .]{1,30} / "
_REACH = 24


def entries(passage: Passage) -> list[Statement]:
    """Under "Prerequisites" a bare name is enough, so less of a cue is asked for."""
    lists = {block for block in passage.document.blocks if _lists_needs(block)}
    return passage.having(_LISTED, among=lists) if lists else []


def need(statement: Statement) -> Assumes | None:
    """ "- A Harbour account", "Requires `TIDE_KEY`", "the Harbour MCP must be connected"."""
    sentence = statement.sentence
    if "optional" in sentence.block.topics or _is_waived(statement):
        return None
    is_entry = _is_entry(statement)
    kind = kind_of(statement, is_entry)
    if not kind or not (is_entry or _is_demanded(statement, kind)):
        return None
    secret = secret_in(sentence.text)
    name = f"`{secret}`" if secret else f'"{shorten(sentence.text, 60)}"'
    owners = proper_names(statement, statement.tokens)
    is_nameless = kind == "service" and statement.has("service") and not service_owners(statement)
    return assumed(statement, kind, name, owners=owners, listed=True, doubtful=is_nameless)


def _lists_needs(block: Block) -> bool:
    return "prerequisites" in block.topics or ("set-up" in block.topics and bool(block.marker))


def _is_entry(statement: Statement) -> bool:
    """An entry under "Prerequisites", and not a remark on one, an example or a piece of advice."""
    sentence, block = statement.sentence, statement.sentence.block
    is_head = introduces(block) or (block.kind == "row" and block.parent is None)
    if not _lists_needs(block) or is_head or re.search(_SAMPLE, sentence.text):
        return False
    if "prerequisites" not in block.topics:  # under "Setup", only a thing in a state is one
        return statement.has("ready") and is_named(statement) and not _gives_order(statement)
    if "of-sign-in" in block.topics and not _is_at_hand(statement):
        return False  # "Authentication" is as often a subject that the skill teaches
    if "remark" in tags_of(statement.tokens[:1]):
        return False
    first = block.sentences[0]
    opens = first is sentence or len(first.text) < 30 or block.role is Role.TRIGGER
    return (
        opens and not _gives_order(statement) and not statement.has("audience", "lapse", "starting")
    )


def _is_at_hand(statement: Statement) -> bool:
    if statement.has("secret", "ready-made"):
        return True
    return is_named(statement) and statement.has("ready", "signed-in", "service")


def _gives_order(statement: Statement) -> bool:
    return any(
        is_command(clause)
        and not clause.has("need-verb")
        and bool(clause.object or not clause.action)
        for clause in statement.clauses[:2]
        if clause.link in ("", "COLON")
        and not clause.says("access", "read", "write", "log", "sign")
    )


def _is_waived(statement: Statement) -> bool:
    """ "No key is needed", "if you use the API"."""
    last = next((i for i, clause in enumerate(statement.clauses) if clause.has(*THINGS)), 0)
    return any(
        clause.negated or clause.marker in ("IF", "WITHOUT") or clause.says("no")
        for clause in statement.clauses[: last + 1]
    ) or any(clause.marker == "IF" or clause.says("no") for clause in statement.clauses[:3])


def _is_demanded(statement: Statement, kind: AssumptionKind) -> bool:
    block = statement.sentence.block
    if statement.has("audience", "the-product", "leak") or "failure" in block.topics:
        return False
    if block.kind == "row" and not statement.has("secret"):
        return False
    # "Requests must be authenticated" is advice. A need is somebody's key, or the reader's login.
    is_particular = is_named(statement) or kind == "server" or statement.has("ready-made")
    return any(
        _skill_needs(clause, statement) or (is_particular and _must_be_ready(clause, statement))
        for clause in statement.clauses[:MOST_CLAUSES]
        if not (clause.marker or clause.negated)
    )


def _skill_needs(clause: Clause, statement: Statement) -> bool:
    """ "Requires a token", "the script depends on…", "you must be logged in"."""
    if not clause.has("need-verb"):
        return False
    index = clause.find("need-verb")
    verb = clause.tokens[index]
    subject = [token for token in clause.tokens[:index] if token.kind in ("WORD", "VERB")]
    start = statement.tokens.index(verb)
    if tags_of(statement.tokens[start : start + _REACH]).isdisjoint(THINGS):
        return False
    if subject:
        return "needer" in subject[-1].tags
    opens = clause.link in ("", "STOP", "COLON") or (
        clause.link == "AND" and clause.has("signed-in")
    )
    return verb.text.endswith("s") and opens


def _must_be_ready(clause: Clause, statement: Statement) -> bool:
    """ "`TIDE_KEY` has to be set", "a Tide account is required", "make sure Redis is up"."""
    is_bare_item = statement.sentence.block.marker and len(statement.tokens) < _REACH
    if clause.has("ready-made") and is_bare_item and not any(map(_has_verb, statement.clauses)):
        return True
    if clause.has("is-needed"):
        end = statement.tokens.index(clause.tokens[clause.find("is-needed")])
        purpose = texts(statement.tokens, end + 2, end + 4)
        is_about_thing = not tags_of(statement.tokens[:end]).isdisjoint(THINGS)
        return is_about_thing and "only" not in purpose and not clause.says("only")
    is_obliged = clause.has("bound-to-be") or "see-to-it" in tags_of(statement.tokens[:4])
    return is_obliged and clause.has("ready", "running", "is-open") and clause.has(*THINGS)


def _has_verb(clause: Clause) -> bool:
    return clause.ordered or bool(clause.auxiliary or clause.marker)
