"""Sentences in, facts out. Word lists make tokens, a grammar makes clauses, readers make facts."""

from ...load.source import Span
from ..document import Block, Document, Role
from ..facts import Fact
from ..markdown.inline import without_markup
from ..markdown.sentences import split_sentences
from .clauses import Statement, parse
from .context.assumptions import assumption, read_assumptions
from .control import read_control
from .cues import masks, skim
from .input.inputs import read_inputs
from .interactive.asks import read_asks
from .interactive.guards import read_guards
from .output.drift import read_drift
from .output.labels import read_labels
from .output.outputs import consumer, read_outputs
from .passage import Passage
from .references import read_references
from .silent.failures import read_failures

_READERS = (
    read_asks,
    read_guards,
    read_inputs,
    read_assumptions,
    read_failures,
    read_labels,
    read_outputs,
    read_drift,
    read_control,
    read_references,
)


def read_prose(document: Document) -> list[Fact]:
    passage = Passage(document)
    return [fact for reader in _READERS for fact in reader(passage)]


def read_description(at: Span, document: Document) -> list[Fact]:
    """A description gives no orders, but it may say who starts the skill or reads its result."""
    if not skim(at.text) & masks("consumes|scheduled")[0]:
        return []
    return list(filter(None, map(consumer, _field(at, document, "trigger"))))


def read_compatibility(at: Span, document: Document) -> list[Fact]:
    """The `compatibility` field is a list of prerequisites."""
    return list(filter(None, map(assumption, _field(at, document, "prerequisites"))))


def _field(at: Span, document: Document, topic: str) -> list[Statement]:
    block = Block("paragraph", at, at.text.replace("\n", " "), document.sections[0], 0)
    block.role, block.topics = Role.TRIGGER, frozenset({topic})
    block.plain, block.bolded = without_markup(block.text)
    block.sentences = split_sentences(block)
    return list(map(parse, block.sentences))


def gives_order(block: Block) -> bool:
    """Whether a block tells the agent to fetch, run, write or deliver something."""
    doing = ("run", "write", "deliver", "derive", "load")
    return any(parse(sentence).orders(*doing) for sentence in block.sentences)
