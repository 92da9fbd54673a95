"""The questions that remain once guards, given inputs and repetitions are accounted for."""

from typing import NamedTuple

from ..read.document import Block
from ..read.prose.facts import Asks
from .analysis import Analysis
from .guards import Cover, Guards
from .inputs import is_given


class OpenQuestion(NamedTuple):
    ask: Asks
    repeats: list[Asks]
    cover: Cover


def open_questions(analysis: Analysis) -> list[OpenQuestion]:
    points = _grouped(analysis.facts(Asks))
    guards = Guards(analysis, points)
    questions = (OpenQuestion(ask, repeats, guards.cover(ask)) for ask, *repeats in points)
    return [q for q in questions if not (q.cover.safe or _is_answered(analysis, q.ask))]


def _is_answered(analysis: Analysis, ask: Asks) -> bool:
    """Whether `--given` supplies all that a question asks for when it is missing."""
    wanted = ask.items or (ask.words,)
    return ask.if_missing and all(is_given(analysis, words) for words in wanted)


def _grouped(asks: list[Asks]) -> list[list[Asks]]:
    """The waits in groups: an order to ask, its questions and the wait for the answer are one."""
    groups: list[list[Asks]] = []
    previous: Asks | None = None
    for ask in asks:
        if previous and _continues(previous, groups[-1][0], ask):
            group = groups[-1]
            group.insert(0 if _outranks(ask, group[0]) else len(group), ask)
        else:
            groups.append([ask])
        previous = ask
    return groups


def _continues(previous: Asks, first: Asks, ask: Asks) -> bool:
    if ask.block.section is not previous.block.section:
        return False
    between = (s for s in ask.block.sentences if previous.at.start < s.at.start < ask.at.start)
    if ask.kind != first.kind and any(sentence.unattended for sentence in between):
        return False
    if ask.echoes and _is_next(previous.block, ask.block):
        return True
    if ask.block is previous.block and ask.block.kind == "code":
        return ask.at.line - previous.at.line <= 1
    return (
        ask.block is previous.block
        or first.block in ask.block.outwards()
        or _are_listed(previous, ask)
    )


def _are_listed(previous: Asks, ask: Asks) -> bool:
    """Whether two questions are in one list, or the second follows the order to ask it."""
    before, block = previous.block, ask.block
    if ask.destructive and ask.kind != previous.kind and block.marker:
        return False  # a default for the others would approve it
    if before.marker and block.marker and before.parent is block.parent:
        return all(each.holds_a_question or each.opens_with_a_question for each in (previous, ask))
    return ask.holds_a_question and not (before.marker and block.marker) and _is_next(before, block)


def _is_next(before: Block, block: Block) -> bool:
    """Whether nothing but `Unattended:` lines stands between two blocks of a section."""
    blocks = block.section.blocks
    between = blocks[before.index + 1 - blocks[0].index : block.index - blocks[0].index]
    return before is not block and all(b.sentences and b.sentences[0].unattended for b in between)


def _outranks(ask: Asks, first: Asks) -> bool:
    if first.doubtful > ask.doubtful:
        return True
    is_firmer = first.offer > ask.offer or bool(first.condition and not ask.condition)
    return ask.block is first.block and not ask.doubtful and is_firmer
