"""How a question is put. Only the edit that adds a line under it needs to know."""

import re

from ..document import Block, Sentence
from .clauses import parse
from .facts import Asks
from .lexicon import content_words

_INVITES_MORE = re.compile(r"\bany(?:thing)? (?:other|else)\b", re.I)


def is_aside(sentence: Sentence) -> bool:
    """Whether a sentence asks its question only in brackets."""
    return any(clause.link == "OPEN" and clause.does("ask") for clause in parse(sentence).clauses)


def names_a_default(ask: Asks) -> bool:
    return any("default" in content_words(sentence.plain) for sentence in _sentences(ask.block))


def is_bare(ask: Asks) -> bool:
    sentence = ask.sentence
    return bool(
        sentence and sentence.plain.rstrip()[-1:] == "?" and not parse(sentence).uses("ask")
    )


def offers_a_way(ask: Asks) -> bool:
    """Whether the author has a way on without an answer, which only they can make the rule."""
    block = ask.block
    last = block.children[-1] if block.children else block
    later = [other for other in block.section.blocks if other.index == last.index + 1]
    if any(s.may("go-on", "guess", "fallback") for s in _sentences(block, *later)):
        return True
    sequel = [sentence for sentence in block.sentences if sentence.at.start >= ask.at.end]
    if ask.kind != "ask":
        return any(sentence.may("absence") for sentence in sequel)
    if any(sentence.may("absence") or parse(sentence).condition for sentence in sequel):
        return True
    next_step = [s for b in later if not b.marker for s in b.sentences[:1]]
    if any(s.may("absence", "disclose") or s.does("fail") or parse(s).condition for s in next_step):
        return True
    clauses = parse(ask.sentence).clauses if ask.sentence else []
    if any(clause.link == "OR" and clause.ordered for clause in clauses):
        return True
    # An invitation to add more, or a next step that goes on from "this", reads badly with a stop.
    openings = [parse(sentence).tokens[:2] for sentence in next_step]
    if any(token.text in ("this", "these") for tokens in openings for token in tokens):
        return True
    if _INVITES_MORE.search(ask.subject):
        return True
    under = (child for child in block.children if is_menu(ask) or child.quoted)
    options = (parse(sentence) for child in under for sentence in child.sentences)
    return any(
        option.orders("skip") or any(clause.marker == "WITHOUT" for clause in option.clauses)
        for option in options
    )


def seeks_consent(ask: Asks) -> bool:
    """Whether a question really asks for consent, as "Are you sure?" does."""
    # Of what is listed under it, "the verbs, such as delete" only names something to supply.
    asked = (s for s in _sentences(ask.block) if s.block is ask.block or s.may("waits"))
    is_consent = any(sentence.may("approval", "destructive") for sentence in asked)
    return ask.kind == "approval" or (ask.kind == "ask" and is_consent)


def is_last_resort(block: Block) -> bool:
    """Whether a block ends a list of cases: "If a path is given, use it. If not, … Ask"."""
    earlier = [other for other in block.section.blocks if other.index < block.index]
    return bool(block.marker and earlier and earlier[-1].marker and earlier[-1].opening_case)


def is_menu(ask: Asks) -> bool:
    """Whether a question has options to pick from, listed under it or in an ask tool."""
    items = [child for child in ask.block.children if child.marker]
    is_choice = not ask.words.isdisjoint(("option", "choice", "choose", "pick", "select"))
    return bool(ask.tool) or (is_choice and not any("?" in item.text for item in items))


def _sentences(block: Block, *others: Block) -> list[Sentence]:
    return [sentence for each in (block, *block.children, *others) for sentence in each.sentences]
