"""What stands around a sentence: its neighbours, its lead-in and the condition that it inherits."""

from bisect import bisect_left

from ..document import Block, Sentence
from .clauses import parse


def condition_of(sentence: Sentence) -> str | None:
    """A sentence's own condition, or the "if" that opens one of the two sentences before it."""
    return parse(sentence).condition or inherited_condition(sentence)


def inherited_condition(sentence: Sentence) -> str | None:
    for earlier in map(parse, reversed(neighbours(sentence, 2, 0))):
        if earlier.tokens and earlier.tokens[0].kind == "IF":
            return earlier.condition
    return None


def neighbours(sentence: Sentence, before: int, after: int) -> list[Sentence]:
    """The sentences just before and after one, in the same block."""
    sentences = sentence.block.sentences
    index = bisect_left(sentences, sentence.at.start, key=lambda other: other.at.start)
    return sentences[max(index - before, 0) : index] + sentences[index + 1 : index + 1 + after]


def introduced_by(sentence: Sentence) -> list[Sentence]:
    """The first sentences of the blocks that a closing sentence introduces."""
    block = sentence.block
    children = block.children[:12] if _closing(block) is sentence else []
    return [first for child in children for first in child.sentences[:3]]


def lead_in(block: Block) -> Sentence | None:
    """The sentence that introduces a block."""
    return _closing(block.parent) if block.parent and block.parent.sentences else None


def _closing(block: Block) -> Sentence:
    """A block's last sentence, not counting an `Unattended:` line under it."""
    return next((s for s in reversed(block.sentences) if not s.unattended), block.sentences[-1])
