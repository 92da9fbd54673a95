"""Describes the points at which a skill needs a person: questions, approvals and hand-offs."""

import re
from collections.abc import Iterator
from typing import cast

from ..document import Block, Document, Role, Sentence
from ..shorten import shorten
from ..tagger.acts import KINDS
from .clauses import Statement, parse, tags_of
from .facts import AskKind, Asks
from .flags import waiving_flag
from .lexicon import content_words, is_ask_tool
from .nearby import condition_of, introduced_by, lead_in, neighbours

_QUOTED_QUESTION = re.compile(r'(?:^|[\s(*])"([A-Za-z][^"]{10,300}\?)[^"]{0,200}"')
_TOOL_CALL = re.compile(r"(?:^[ \t]*(?:Use |Call )?|[=>] )(\w+)[ \t]*[(:]", re.M)
_MAY_CALL_TOOL = re.compile("Ask|ask_|ASK_|_user|_input")
_TEXT = ("", "text", "markdown", "md", "yaml", "json", "txt")
_ON_AN_ANSWER = re.compile(
    r"^\s*(?:on|once|after|upon) |\b(?:on a yes|they (?:agree|approve|accept|confirm|cho|pick))",
    re.I,
)
_PLAIN_WAIT = 0.85
_NAMES_A_WAIT = (
    r"(?i)\?|\b(?:ask|confirm|approv|consent|a?wait|pause|offer|cho[oi]|prompt|the user|yes\b)"
)
_NOT_ORDERS = (Role.EXAMPLE, Role.FOR_OTHERS, Role.REFERENCE)
_SHORT = 40  # A subject shorter than this says too little without what follows it.


def read_asks(document: Document) -> Iterator[Asks]:
    waits = document.that_may("waits")
    answered = {s.block.section for s in waits if s.block.kind != "heading" and s.does("waits")}
    for sentence in waits:
        # A heading such as "Ask the user" only announces the question under it.
        if sentence.block.kind != "heading" or sentence.block.section not in answered:
            yield _ask(sentence)
    yield from filter(None, map(_tool_call, document.blocks))


def _ask(sentence: Sentence) -> Asks:
    block, statement = sentence.block, parse(sentence)
    kind = sentence.likeliest(KINDS["waits"])
    tool = next((token for token in statement.tokens if "ask-tool" in token.tags), None)
    around = filter(None, [sentence, *neighbours(sentence, 2, 0), lead_in(block)])
    return Asks(
        at=sentence.at,
        block=block,
        condition=_condition(sentence),
        kind="ask" if kind == "offer" else cast(AskKind, kind),
        subject=_subject(statement),
        words=content_words(f"{_case_above(block)} {sentence.plain[:1000]}"),
        items=tuple(content_words(c.plain[:200]) for c in block.children[:20] if c.marker),
        tool=sentence.text[tool.start : tool.end].strip("`") if tool else None,
        if_missing=kind == "ask" and sentence.does("missing"),
        attended_only="attended" in block.topics or any(s.does("attended") for s in around),
        insists=_insists(statement),
        offer=kind == "offer",
        destructive=sentence.does("destructive"),
        doubtful=block.role in _NOT_ORDERS
        or (block.role is Role.ANTI_PATTERN and not _forbids_going_on(statement))
        or not (sentence.does("waits") or _plainly_asks(statement)),
        echoes=bool(_ON_AN_ANSWER.search(sentence.plain)) and not statement.uses("ask", "wait"),
        ordered=block.kind != "row" and statement.orders("ask", "wait") is not None,
        only_waits=kind in ("ask", "offer")
        and any(c.orders("wait") for c in statement.clauses[:1]),
        is_plain=_is_plain(sentence),
        sentence=sentence,
    )


def _is_plain(sentence: Sentence) -> bool:
    is_sure = sentence.acts.get("waits", 1) >= _PLAIN_WAIT
    names_it = re.search(_NAMES_A_WAIT if is_sure else r"(?i)\bask\b", sentence.plain)
    return sentence.answered or bool(names_it)


def _insists(statement: Statement) -> bool:
    """Whether a sentence says to ask even under the flag that it names."""
    sentence = statement.sentence
    is_waived = waiving_flag(statement) or sentence.likeliest(("insists", "go-on")) == "go-on"
    return sentence.does("insists") and not is_waived


def _case_above(block: Block) -> str:
    items = [outer.case for outer in block.outwards() if outer is not block]
    return next(filter(None, items + [outer.case for outer in block.section.outwards()]), "")


def _forbids_going_on(statement: Statement) -> bool:
    """Whether a thing to avoid is a gate: "pushing without a yes", but not "asking for a yes"."""
    is_gate = any(clause.marker in ("WITHOUT", "TIME", "UNLESS") for clause in statement.clauses)
    return is_gate or statement.uses("skip") or statement.orders("ask", "wait") is not None


def _plainly_asks(statement: Statement) -> bool:
    """Whether a sentence is an order to ask somebody, or to call an ask tool."""
    return statement.sentence.block.role is Role.INSTRUCTION and any(
        (clause.orders("ask", "wait") and "person" in tags_of(clause.object[:3]))
        or (clause.ordered and not clause.negated and clause.text.lower().startswith("ask the "))
        or (clause.orders("run") and clause.has("ask-tool"))
        for clause in statement.clauses
    )


def _condition(sentence: Sentence) -> str | None:
    """The condition of a wait. The tagger decides if there is one, and the grammar words it."""
    stated = condition_of(sentence) if sentence.may("if") else None
    is_waived = any(_waives_it(parse(s)) for s in neighbours(sentence, 0, 1))
    if stated or sentence.block.conditional or not (sentence.does("if") or is_waived):
        return stated
    if sentence.does("missing") or is_waived:
        return "when the request does not answer it"
    return "when that action is needed" if sentence.does("approval") else "when the need arises"


def _waives_it(sequel: Statement) -> bool:
    """Whether it lets a run skip the question before it: "If they have said, skip this"."""
    return sequel.sentence.may("absence") and any(
        clause.orders("skip") and clause.says("skip") and clause.conditions
        for clause in sequel.clauses
    )


def _subject(statement: Statement) -> str:
    """The question that it quotes, or else the instruction without its opening condition."""
    sentence = statement.sentence
    asking = statement.orders("ask", "wait")
    own = sentence.plain[asking.tokens[0].start :] if asking and not asking.actor else ""
    introduced = "".join(first.plain for first in introduced_by(sentence)[:1])
    if quoted := _QUOTED_QUESTION.search(f"{(own or sentence.plain)[:600]} {introduced[:600]}"):
        return shorten(quoted[1])
    text = own if len(own) > _SHORT else sentence.plain
    if len(text) < _SHORT and introduced:
        return shorten(f"{text.rstrip(': ')}: {introduced}")
    return shorten(text)


def _tool_call(block: Block) -> Asks | None:
    """The question in a fence that spells out a call of an ask-the-user tool."""
    is_text = block.kind == "code" and block.language in _TEXT
    if not (is_text and block.role in (Role.INSTRUCTION, Role.TEMPLATE)):
        return None
    for call in _TOOL_CALL.finditer(block.text) if _MAY_CALL_TOOL.search(block.text) else ():
        if is_ask_tool(call[1].lower()):
            return Asks(
                at=block.at.part(*call.span(1)),
                block=block,
                kind="ask",
                subject=call[1],
                words=content_words(block.text[:600]),
                tool=call[1],
                attended_only="attended" in block.topics,
            )
    return None
