"""Reads what a skill takes for granted about its sitting: history, an editor, logins, services."""

import re
from collections.abc import Iterator
from dataclasses import replace

from ...load.source import Span
from ..facts import Fact
from ..markdown.blocks import introduces
from .clauses import Clause, Statement, wording
from .facts import Assumes, AssumptionKind
from .lexicon import content_words
from .passage import Passage, shorten
from .preconditions import MCP_TOOL, VARIABLE, tested

_SECRET = re.compile(r"\b[A-Z][A-Z0-9_]*_(?:TOKEN|KEY|SECRET|PASSWORD|PAT)\b")
_EDITOR_VARIABLE = re.compile(r"\$\{(?:selection|selectedText)\}")
_CUES = ("conversation", "editor", "credential", "service", "running", "secret")


def read_assumptions(passage: Passage) -> Iterator[Fact]:
    # A skill that builds MCP servers speaks of them throughout, and is connected to none.
    builds_services = any(
        (order := statement.orders("build")) and order.has("service") and order.says("a", "an")
        for statement in passage.having("service !build")
    )
    for statement in passage.having(
        "conversation|editor|service|secret|signed-in", "running server"
    ):
        if not tested(statement) and (assumed := assumption(statement)):
            yield (
                replace(assumed, doubtful=True)
                if builds_services and assumed.kind == "service"
                else assumed
            )


def assumption(statement: Statement) -> Assumes | None:
    if statement.sentence.block.kind == "heading":
        return _service(statement)
    return (
        _history(statement) or _editor(statement) or _prerequisite(statement) or _service(statement)
    )


def _history(statement: Statement) -> Assumes | None:
    for clause in statement.clauses if statement.has("conversation") else ():
        if not clause.has("conversation") or clause.negated or clause.conditions:
            continue
        index = clause.find("conversation")
        is_shared = clause.tokens[index].text.startswith("we")
        is_place = any(
            token.text in ("in", "to", "into", "for") for token in clause.tokens[:index][-2:]
        )
        if clause.ordered and (
            is_shared
            or (clause.has("recall") and not (is_place and clause.does("show", "deliver", "write")))
        ):
            has_other_source = statement.has("supplied") or any(
                c.link == "OR" for c in statement.clauses
            )
            return _fact(
                statement, "conversation", _phrase(clause, index), doubtful=has_other_source
            )
    return None


def _editor(statement: Statement) -> Assumes | None:
    if variable := _EDITOR_VARIABLE.search(statement.sentence.text):
        return _fact(statement, "editor", f"`{variable[0]}`")
    for clause in statement.clauses if statement.has("editor") else ():
        if clause.has("editor") and clause.ordered and not clause.negated and not clause.conditions:
            name = _phrase(clause, clause.find("editor"))
            return _fact(statement, "editor", name, doubtful=statement.has("audience"))
    return None


def _prerequisite(statement: Statement) -> Assumes | None:
    """A login, key, connected service or running server that is said to be needed."""
    block, text = statement.sentence.block, statement.sentence.text
    if statement.has("default") or any(
        c.negated or c.marker == "IF" or c.says("no") for c in statement.clauses[:3]
    ):
        return None
    is_listed = (
        "prerequisites" in block.topics
        and not introduces(block)
        and not statement.orders("change", "obtain", "include")
    )
    if not (is_listed or any(map(_demands, statement.clauses))):
        return None
    quoted = f'"{shorten(text, 60)}"'
    if secret := _SECRET.search(text):
        return _fact(statement, "credential", f"`{secret[0]}`")
    if statement.has("service"):
        return _fact(statement, "service", quoted)
    if statement.has("signed-in"):
        return _fact(statement, "credential", quoted)
    if statement.has("running") and statement.has("server"):
        return _fact(statement, "server", quoted)
    return None


def _demands(clause: Clause) -> bool:
    """ "Requires a token", "uses the key in…", or "the server must be configured"."""
    if clause.marker or clause.negated or not clause.has(*_CUES):
        return False
    if clause.says("must") and clause.has("available", "running", "signed-in"):
        return clause.says("be") and bool(clause.actor) and not clause.has("audience")
    is_the_skill = not clause.actor or clause.actor[-1].text in ("it", "this", "skill", "you")
    return (
        is_the_skill
        and clause.action is not None
        and clause.action.text in ("requires", "needs", "uses", "need")
    )


def _service(statement: Statement) -> Assumes | None:
    """An MCP server that a step uses, as opposed to one that the skill helps to build."""
    block = statement.sentence.block
    if (
        not statement.has("service")
        or block.kind == "row"
        or statement.has("if-present", "default")
    ):
        return None
    if block.kind == "heading":
        if not statement.has("in-use") or len(block.section.blocks) < 2:
            return None
        listed = Span(block.at.source, block.at.start, block.section.blocks[1].at.end)
        return replace(_fact(statement, "service", f'"{shorten(block.text, 60)}"'), at=listed)
    for clause in statement.clauses:
        if (
            not (clause.has("service") and clause.ordered)
            or clause.negated
            or clause.when("lack", "available")
        ):
            continue
        if tool := MCP_TOOL.search(clause.text):
            return _fact(statement, "service", f"the `{tool[1]}` MCP server")
        index = clause.find("service")
        before = [token.text for token in clause.tokens[max(index - 4, 0) : index]]
        if not {"use", "using", "via", "through", "call"}.isdisjoint(before):
            is_generic = before[-1] in (
                "an",
                "a",
                "use",
                "using",
                "via",
                "other",
                "real",
            ) or statement.uses("build")
            return _fact(statement, "service", _phrase(clause, index), doubtful=is_generic)
    return None


def _phrase(clause: Clause, index: int) -> str:
    around = clause.tokens[max(index - 3, 0) : index + 5]
    return f'"{shorten(wording(clause.sentence, around), 60)}"'


def _fact(statement: Statement, kind: AssumptionKind, name: str, doubtful: bool = False) -> Assumes:
    sentence = statement.sentence
    words = content_words(name) | set(VARIABLE.findall(sentence.text))
    return Assumes(
        at=sentence.at, block=sentence.block, kind=kind, name=name, words=words, doubtful=doubtful
    )
