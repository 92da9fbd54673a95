"""A document's instructions, parsed, with the surroundings of each sentence at hand."""

import re
from bisect import bisect_left
from collections.abc import Container, Iterator

from ..document import Block, Document, Role, Section, Sentence
from .clauses import Statement, parse
from .cues import Skimmed


class Passage:
    def __init__(self, document: Document) -> None:
        self.document = document
        self._parsed: dict[Sentence, Statement] = {}
        self._sections: dict[str, set[Section]] = {}
        self._sentences = [
            sentence
            for block in document.blocks
            if block.role is Role.INSTRUCTION
            for sentence in block.sentences
        ]
        self._cues = Skimmed([sentence.plain for sentence in self._sentences])

    def statement(self, sentence: Sentence) -> Statement:
        if sentence not in self._parsed:
            self._parsed[sentence] = parse(sentence)
        return self._parsed[sentence]

    def having(
        self,
        *cues: str,
        pattern: re.Pattern[str] | None = None,
        among: Container[Block] | None = None,
    ) -> list[Statement]:
        """The instructions that seem to have any of the cues (see `cues.py`), and the pattern."""
        sentences = [self._sentences[index] for index in self._cues.having(*cues)]
        if not sentences:
            return []
        if among is not None:
            sentences = [sentence for sentence in sentences if sentence.block in among]
        return [self.statement(s) for s in sentences if not pattern or pattern.search(s.text)]

    def count(self, cue: str) -> int:
        return len(self._cues.having(cue))

    def mentions(self, section: Section, cue: str) -> bool:
        if cue not in self._sections:
            self._sections[cue] = {self._sentences[i].block.section for i in self._cues.having(cue)}
        return section in self._sections[cue]

    def within(self, block: Block) -> list[Statement]:
        return [self.statement(sentence) for sentence in block.sentences]

    def neighbours(self, statement: Statement, before: int, after: int) -> list[Statement]:
        """The instructions just before and after one, in the same block."""
        sentences = statement.sentence.block.sentences
        index = bisect_left(sentences, statement.sentence.at.start, key=lambda s: s.at.start)
        near = sentences[max(index - before, 0) : index] + sentences[index + 1 : index + 1 + after]
        return list(map(self.statement, near))

    def introduced_by(self, statement: Statement) -> Iterator[Statement]:
        """The first sentences of the blocks that a closing sentence introduces."""
        block = statement.sentence.block
        if block.sentences[-1] is statement.sentence:
            for child in block.children[:12]:
                yield from map(self.statement, child.sentences[:3])

    def leading(self, statement: Statement) -> Statement | None:
        """The sentence that introduces a statement's block."""
        parent = statement.sentence.block.parent
        return self.statement(parent.sentences[-1]) if parent and parent.sentences else None

    def inherited_condition(self, statement: Statement) -> str | None:
        """In "If it is missing, say so. Then ask for it.", the "if" reaches the second sentence."""
        for earlier in reversed(self.neighbours(statement, 2, 0)):
            opens_with_if = earlier.tokens and earlier.tokens[0].kind == "IF"
            if opens_with_if or ("→" in earlier.sentence.text and earlier.has("failure")):
                return next((c.condition for c in earlier.clauses if c.conditions), None)
        return None


def shorten(text: str, width: int = 90) -> str:
    text = " ".join(text[: width * 4].replace("**", "").split()).strip(" :,|").rstrip(".")
    if len(text) > width:
        text = text[:width].rsplit(" ", 1)[0].rstrip(" ,;:") + "…"
    return text + "`" if text.count("`") % 2 else text
