"""Sentences in, facts out. Word lists make tokens, a grammar makes clauses, readers make facts."""

from ..document import Block, Document
from ..facts import Fact
from .asks import read_asks
from .clauses import parse
from .control import read_control
from .passage import Passage
from .references import read_references

_READERS = (read_asks, read_control, read_references)


def read_prose(document: Document) -> list[Fact]:
    passage = Passage(document)
    return [fact for reader in _READERS for fact in reader(passage)]


def gives_order(block: Block) -> bool:
    """Whether a block tells the agent to fetch, run, write or deliver something."""
    doing = ("run", "write", "deliver", "derive", "load")
    return any(parse(sentence).orders(*doing) for sentence in block.sentences)
