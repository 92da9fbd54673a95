"""Reads lines that start `Unattended:` by rule, so that they work whatever the tagger thinks."""

import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import takewhile

from ..document import Block, Document, Sentence
from ..facts import Fact
from ..markdown.unattended import LABEL, has_label, label_offsets
from ..tagger import tag
from .clauses import Statement, parse
from .facts import FalseGuard, Guard, WayOn
from .flags import flag_in
from .guards import guard_from
from .nearby import lead_in

_PLAN = re.compile(r"\b(?:TODO|FIXME)\b")
_BLANK = re.compile(r"\W*(?:$|(?:TODO|TBD|FIXME)\b|(?:\w+ )?<[^<>]*>\W*$)")
_OBJECTS = ("the", "a", "an", "it", "them", "every", "each", "all", "everything")
_GUARDING = frozenset({"go-on", "halt", "mode", "mere-guard"})
_HARMLESS = frozenset({"absence", "check", "disclose", "fail", "run", "show", "call"})
_DETAILS = frozenset({"every", "of-approval", "declines"})


def tag_document(document: Document, *fields: Document) -> None:
    """Tags a document as if its `Unattended:` lines were absent. Those keep harmless acts."""
    tag(document, *fields)
    blocks = [block for block in document.blocks if has_label(block.text)]
    if not blocks:
        return
    for block in blocks:
        _mark_lines(block)
    whole = {block: block.sentences for block in blocks}
    for block in document.blocks:
        block.sentences = [s for s in block.sentences if not s.unattended]
        for sentence in block.sentences:
            sentence.acts, sentence.sure = {}, frozenset()
    tag(document)
    for block, sentences in whole.items():
        block.sentences = sentences
        for sentence in sentences:
            if sentence.unattended:
                _keep(sentence, _HARMLESS | _DETAILS)
            elif _is_only_mentioned(sentence):
                _keep(sentence, frozenset(sentence.acts) - _GUARDING)


def _keep(sentence: Sentence, acts: frozenset[str]) -> None:
    sentence.acts = {act: chance for act, chance in sentence.acts.items() if act in acts}
    sentence.sure &= acts


def _mark_lines(block: Block) -> None:
    """Marks the sentences from a label to the end of its cell or paragraph, or to a question."""
    starts = {block.at.start + offset for offset in label_offsets(block)}
    previous: Sentence | None = None
    for sentence in block.sentences:
        label = LABEL.search(sentence.plain)
        if label and any(sentence.at.start <= s <= sentence.at.start + label.end() for s in starts):
            if not _is_planned(sentence, previous) and _is_an_order(sentence, label.end()):
                sentence.unattended = "label"
        elif previous and previous.unattended and _goes_on(sentence, previous):
            sentence.unattended = "sequel"
        previous = sentence


def _is_planned(sentence: Sentence, previous: Sentence | None) -> bool:
    unended = previous if previous and previous.plain.rstrip()[-1:] not in ".?!" else None
    above = [other.plain for other in (unended, lead_in(sentence.block)) if other]
    is_quotation = sentence.text.startswith("~~") or sentence.block.kind == "heading"
    return is_quotation or any(map(_PLAN.match, map(str.strip, above)))


def _is_an_order(sentence: Sentence, offset: int) -> bool:
    """Whether something follows the label, other than a blank to fill in or another question."""
    if _BLANK.match(sentence.plain, offset):
        return False
    first = next(iter(_body(sentence).clauses), None)
    if first is None or first.orders("wait") or (first.orders("ask") and not first.says("confirm")):
        return False
    has_an_object = any(token.text in _OBJECTS for token in first.tokens[1:2])  # an unlisted verb
    is_plain = first.ordered or bool(first.marker) or has_an_object
    return is_plain or not sentence.does("mere-guard", "insists")


def _goes_on(sentence: Sentence, previous: Sentence) -> bool:
    text, start = sentence.at.source.text, sentence.at.start
    if sentence.block.kind == "row" and "|" in text[previous.at.end - 1 : start + 1]:
        return False
    statement = parse(sentence)
    asks = any(
        clause.orders("wait")
        or (clause.orders("ask") and (clause.says("ask") or clause.has("person")))
        for clause in statement.clauses
    )
    is_new_line = sentence.at.line > previous.at.end_line
    if is_new_line and sentence.does("waits") and not statement.orders("stop"):
        return False
    return not (asks or statement.has("ask-tool"))


def _is_only_mentioned(sentence: Sentence) -> bool:
    """Whether it has a label that does not count. A list's lead-in is left to the tagger."""
    label = LABEL.search(sentence.plain)
    is_lead_in = label and sentence.block.children and not sentence.plain[label.end() :].strip()
    return bool(label) and not is_lead_in and sentence.block.kind != "heading"


def _body(sentence: Sentence) -> Statement:
    """The parsed part of a sentence that follows its label."""
    label = LABEL.search(sentence.plain)
    end = label.end() if label else 0
    return parse(replace(sentence, plain=" " * end + sentence.plain[end:]))


def read_unattended_lines(document: Document) -> Iterator[Fact]:
    follows: Sentence | None = None
    for block in document.blocks:
        for index, sentence in enumerate(block.sentences):
            if sentence.unattended == "label":
                rest = takewhile(lambda s: s.unattended == "sequel", block.sentences[index + 1 :])
                for guard in _guards(sentence, list(rest)):
                    guard.sentence, guard.is_unattended_line, guard.follows = (
                        sentence,
                        True,
                        follows,
                    )
                    yield guard
            elif not sentence.unattended:
                follows = sentence
                if has_label(sentence.text) and _is_only_mentioned(sentence):
                    yield FalseGuard(at=sentence.at, block=block, is_unattended_line=True)


def _guards(sentence: Sentence, sequel: list[Sentence]) -> Iterator[Guard]:
    """The guard of a line, and a second if it goes on with a flag and stops without it."""
    label, body = LABEL.search(sentence.plain), _body(sentence)
    assert label
    named = label["code"] or label["bare"] or label["lone"]
    flag = (None if label["without"] else named) or _flag_as_a_case(body)
    then = _way_on(body)
    later = list(map(parse, sequel))
    if not named and not flag and then == "halt":
        flag = next(filter(None, map(_flag_as_a_case, later)), None)
    if flag is None or (flag == named and then == "halt"):
        yield guard_from(body, flag, then)
        return
    yield guard_from(body, flag, "proceed")
    if any(statement.orders("stop") for statement in (body, *later)):
        yield guard_from(body, None, "halt")


def _flag_as_a_case(statement: Statement) -> str | None:
    """The flag that is a condition: `--yes` in "if `--yes` is given", not in "run it with …"."""
    cases = (c for c in statement.clauses if c.marker or c.says("only") or not c.ordered)
    return flag_in(statement) if any(case.has("flag") for case in cases) else None


def _way_on(body: Statement) -> WayOn:
    """What a line orders. A stop that comes before any condition ends every unattended run."""
    sentence = body.sentence
    certain = list(takewhile(lambda c: not c.marker, body.clauses))
    stop = next((c for c in certain if c.orders("stop")), None)
    if stop and (stop is certain[0] or stop.link != "STOP"):
        ends_well = sentence.does("declines") and not (sentence.may("fail") or body.has("failure"))
        return "decline" if ends_well else "halt"
    is_default = any(c.says("default", "defaults") and not c.has("code") for c in certain)
    return "defaults" if is_default else "decline" if sentence.does("declines") else "proceed"
