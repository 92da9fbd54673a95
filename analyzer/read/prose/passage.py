"""A document's instructions, parsed, with the surroundings of each sentence at hand."""

from collections.abc import Iterator
from functools import cached_property

from ..document import Block, Document, Role, Sentence
from .clauses import Statement, parse


class Passage:
    def __init__(self, document: Document) -> None:
        self.document = document
        self._parsed: dict[Sentence, Statement] = {}
        self.statements = [
            self.statement(sentence)
            for block in document.blocks
            if block.role is Role.INSTRUCTION
            for sentence in block.sentences
        ]

    def statement(self, sentence: Sentence) -> Statement:
        if sentence not in self._parsed:
            self._parsed[sentence] = parse(sentence)
        return self._parsed[sentence]

    def having(self, *cues: str) -> list[Statement]:
        """The instructions that hold a word or verb from any of the named lists."""
        wanted = frozenset(cues)
        return [
            statement
            for statement in self.statements
            if not (wanted.isdisjoint(statement.tags) and wanted.isdisjoint(statement.verbs))
        ]

    def within(self, block: Block) -> list[Statement]:
        return [self.statement(sentence) for sentence in block.sentences]

    def neighbours(self, statement: Statement, before: int, after: int) -> list[Statement]:
        """The instructions just before and after one, in the same block."""
        index = self._index.get(statement.sentence)
        if index is None:
            return []
        near = self.statements[max(index - before, 0) : index + after + 1]
        block = statement.sentence.block
        return [s for s in near if s is not statement and s.sentence.block is block]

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
            if earlier.tokens and earlier.tokens[0].kind == "IF":
                return next((c.condition for c in earlier.clauses if c.conditions), None)
        return None

    @cached_property
    def _index(self) -> dict[Sentence, int]:
        return {statement.sentence: index for index, statement in enumerate(self.statements)}


def shorten(text: str, width: int = 90) -> str:
    text = " ".join(text[: width * 4].replace("**", "").split()).strip(" :.,|")
    if len(text) > width:
        text = text[:width].rsplit(" ", 1)[0].rstrip(" ,;:") + "…"
    return text + "`" if text.count("`") % 2 else text
