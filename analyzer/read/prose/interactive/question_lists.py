"""Questions with no word for asking: a list of them, a quoted prompt, or a tool call in a fence."""

import re
from collections.abc import Iterator
from dataclasses import replace

from ....load.source import Span
from ...document import Block, Role
from ...markdown.roles import topics_of
from ...wordlists import WORD
from ..facts import Asks
from ..lexicon import content_words, is_ask_tool, lexicon
from ..passage import Passage, shorten
from .evidence import FAINT, NONE, SURE, WEAK, Evidence, speaks_to_person

_CALL = re.compile(r"(?:^[ \t]*(?:Use |Call )?|[=>] )(\w+)[ \t]*[(:]", re.M)
_QUESTION_LINE = re.compile(r"^[^\n?]{0,300}\?[^\n]{0,30}$", re.M)
_MAY_CALL = re.compile("Ask|ask_|ASK_|_user|_input")
_TYPE_TO_CONFIRM = re.compile(r"\b(?:Type|Reply|Enter) [\"'`]\w[\w ]{0,30}[\"'`] to \w")
_NUMBERED_QUESTION = re.compile(r"\W*(?:Question |Q)1\b")
_MENU = re.compile(r"\[[A-LO-W]\] [A-Z][^\[]{2,60}\[[A-Z]\] [A-Z]")  # `[N]` is a count
_ASKS_LEAVE = re.compile(r'"May I ')
_TEXT = ("", "text", "markdown", "md", "yaml", "json", "txt")
_Found = Iterator[tuple[Evidence, Asks]]


def laid_out_questions(passage: Passage) -> _Found:
    yield from _in_question_sections(passage)
    yield from _quoted_requests(passage)
    for block in passage.document.blocks:
        if block.kind == "code" and block.language in _TEXT:
            yield from _in_fence(block) if block.role in (Role.INSTRUCTION, Role.TEMPLATE) else ()
        elif block.kind == "paragraph" and block.role is Role.INSTRUCTION:
            yield from _in_paragraph(block, passage) if "?" in block.text else ()
            if "] " in block.text and _MENU.search(block.text[:600]):
                yield WEAK, _question(block, block.at)
            yield from _after_lead_in(block, passage) if block.children else ()


def _in_question_sections(passage: Passage) -> _Found:
    for section in passage.document.sections:
        if "questions" in section.topics and "self-check" not in section.topics:
            asked = [b for b in section.blocks if b.kind == "paragraph" and _is_question(b)]
            if evidence := _for_a_person(asked):
                yield evidence, _listed(asked[0], asked[0].at)
            elif "to-request" in section.topics and (
                items := [b for b in section.blocks if b.marker]
            ):
                yield (
                    WEAK,
                    _listed(items[0], Span(items[0].at.source, section.at.start, items[0].at.end)),
                )


def _after_lead_in(block: Block, passage: Passage) -> _Found:
    """ "Before you start, find out:", followed by questions."""
    if block.sentences and "to-request" in topics_of(block.sentences[-1].text[-80:]):
        yield WEAK, _listed(block, block.sentences[-1].at)
        return
    below = [b for child in block.children[:12] for b in (child, *child.children[:6])]
    evidence = _for_a_person([b for b in below if _is_question(b)])
    if evidence and block.sentences and passage.statement(block.sentences[-1]).orders("understand"):
        yield evidence, _listed(block, block.sentences[-1].at)


def _in_paragraph(block: Block, passage: Passage) -> _Found:
    is_speech = block.quoted or block.text.lstrip("*_> ").startswith('"')
    is_scripted = block.text.startswith('"') and not block.marker and "procedure" in block.topics
    if is_speech and (speaks_to_person(block.text) == SURE or is_scripted):
        yield WEAK, _question(block, block.at)
    elif _is_bare_prompt(block):
        yield WEAK, _question(block, block.sentences[-1].at)
    elif _NUMBERED_QUESTION.match(block.text) and speaks_to_person(block.text):
        yield WEAK, _listed(block, block.at)
    elif block.marker == "1." and "self-check" not in block.topics:
        run = passage.document.blocks[block.index : block.index + 4]
        if _for_a_person([b for b in run if b.marker and _is_question(b)]) == SURE:
            yield FAINT, _listed(block, block.at)
    for sentence in block.sentences:
        if _ASKS_LEAVE.search(sentence.text) and not any(
            c.negated or c.says("no", "whether") for c in passage.statement(sentence).clauses
        ):
            yield WEAK, _question(block, sentence.at)


def _is_bare_prompt(block: Block) -> bool:
    """A paragraph that is nothing but "Which would you like?"."""
    is_short = not block.marker and len(block.sentences) <= 2 and '"' not in block.text
    return is_short and speaks_to_person(block.text) == SURE and "should I" not in block.text


def _quoted_requests(passage: Passage) -> _Found:
    """Words for the agent to say that wait for a reply, such as "Please confirm…"."""
    for statement in passage.having("scripted-request"):
        sentence = statement.sentence
        said = [t.text for t in statement.tokens if "quote" in t.tags]
        said = said or ([sentence.text] if sentence.block.quoted else [])
        is_the_users = any(c.does("want") and c.actor for c in statement.clauses)
        if any(map(_requests, said)) and not is_the_users and not statement.orders("stop"):
            condition = next((c.condition for c in statement.clauses if c.conditions), None)
            is_spoken = statement.orders("tell", "report", "show") and not condition
            ask = replace(_question(sentence.block, sentence.at), condition=condition)
            yield WEAK if is_spoken else FAINT, ask


def _requests(text: str) -> bool:
    return "scripted-request" in lexicon().words.tags(WORD.findall(text[:600].lower()))


def _in_fence(block: Block) -> _Found:
    for call in _CALL.finditer(block.text) if _MAY_CALL.search(block.text) else ():
        if is_ask_tool(call[1].lower()):
            yield SURE, replace(_question(block, block.at.part(*call.span(1))), tool=call[1])
            return
    if " to " in block.text and (request := _TYPE_TO_CONFIRM.search(block.text)):
        yield WEAK, _question(block, block.at.part(*request.span()))
        return
    is_speech = "?" in block.text and block.language not in ("json", "yaml")
    for line in _QUESTION_LINE.finditer(block.text) if is_speech else ():
        if speaks_to_person(line[0]) == SURE:
            yield WEAK, _question(block, block.at.part(*line.span()))
            return


def _is_question(block: Block) -> bool:
    return block.role is Role.INSTRUCTION and "?" in block.text


def _for_a_person(asked: list[Block]) -> Evidence:
    if len(asked) < 2:
        return NONE
    personal = sum(bool(speaks_to_person(block.text)) for block in asked)
    return SURE if personal >= 2 else WEAK if personal else NONE


def _listed(block: Block, at: Span) -> Asks:
    return replace(
        _question(block, at), condition="when the request does not answer them", offer=False
    )


def _question(block: Block, at: Span) -> Asks:
    text = at.text[:600].lower()
    is_gate = any(mark in text for mark in ("y/n", "yes/no", "may i "))
    return Asks(
        at=at,
        block=block,
        kind="approval" if is_gate else "ask",
        subject=shorten(at.text).strip('"'),
        words=content_words(text),
        attended_only="attended" in block.topics,
        offer=not is_gate and not block.topics.isdisjoint(("closing", "output")),
    )
