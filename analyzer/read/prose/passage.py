"""A document's sentences by what they do, each parsed on demand, with its surroundings at hand."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterator
from functools import cached_property

from ..document import Block, Document, Role, Sentence
from .clauses import Statement, parse, tidy


class Passage:
    def __init__(self, document: Document) -> None:
        self.document = document
        self._parsed: dict[Sentence, Statement] = {}
        self._by_act: dict[str, list[Sentence]] = defaultdict(list)
        for block in document.blocks:
            for sentence in block.sentences:
                for act in sentence.acts:
                    self._by_act[act].append(sentence)

    def that_may(self, *acts: str) -> list[Sentence]:
        """The sentences that have any of the acts, with either confidence, in order."""
        found = {sentence for act in acts for sentence in self._by_act.get(act, ())}
        return sorted(found, key=lambda sentence: sentence.at.start)

    def that_do(self, *acts: str) -> list[Sentence]:
        return [sentence for sentence in self.that_may(*acts) if sentence.does(*acts)]

    def that_mention(self, *cues: str) -> list[Sentence]:
        """The sentences outside headings that hold a cue. They alone need a slower search."""
        found = {s for cue in cues for s, text in self._lowered.items() if cue in text}
        return sorted(found, key=lambda sentence: sentence.at.start)

    @cached_property
    def _lowered(self) -> dict[Sentence, str]:
        blocks = (block for block in self.document.blocks if block.kind != "heading")
        return {s: s.plain.lower() for block in blocks for s in block.sentences}

    def instructions(self) -> Iterator[Block]:
        return (block for block in self.document.blocks if block.role is Role.INSTRUCTION)

    def statement(self, sentence: Sentence) -> Statement:
        if sentence not in self._parsed:
            self._parsed[sentence] = parse(sentence)
        return self._parsed[sentence]

    def condition(self, sentence: Sentence) -> str | None:
        """In "If it is missing, say so. Then ask for it.", the "if" reaches the second sentence."""
        return self.statement(sentence).condition or self.inherited_condition(sentence)

    def inherited_condition(self, sentence: Sentence) -> str | None:
        for earlier in map(self.statement, reversed(neighbours(sentence, 2, 0))):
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


def shorten(text: str, width: int = 90) -> str:
    text = tidy(text[: width * 4].replace("**", "")).strip(" :,|").rstrip(".")
    if len(text) > width:
        text = text[:width].rsplit(" ", 1)[0].rstrip(" ,;:") + "…"
    return text + "`" if text.count("`") % 2 else text
