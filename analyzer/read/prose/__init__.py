"""Tagged sentences in, facts out. The grammar takes a sentence apart; each act has an extractor."""

from ...load.source import Span
from ..document import Block, Document, Role, Section
from ..facts import Fact
from ..markdown.inline import without_markup
from ..markdown.sentences import split_sentences
from .asks import read_asks
from .assumptions import read_assumptions
from .facts import Converses
from .failures import read_failures
from .grade_labels import read_grade_labels
from .guards import read_guards
from .inputs import read_inputs
from .loops_and_exits import read_loops_and_exits
from .references import read_references
from .results import read_consumers, read_results
from .unattended_lines import read_unattended_lines

_READERS = (
    read_asks,
    read_guards,
    read_unattended_lines,
    read_inputs,
    read_assumptions,
    read_failures,
    read_grade_labels,
    read_results,
    read_loops_and_exits,
    read_references,
)


def read_prose(document: Document) -> list[Fact]:
    return [fact for reader in _READERS for fact in reader(document)]


def field_document(at: Span, document: Document) -> Document:
    """A frontmatter value as a document of one paragraph, to be tagged along with the body."""
    text = at.text.replace("\n", " ")
    block = Block("paragraph", at, text, document.sections[0], 0)
    block.plain, block.bolded = without_markup(text)
    block.sentences = split_sentences(block)
    return Document(document.source, [Section("", -1, at, None, blocks=[block])], [block])


def read_description(field: Document) -> list[Fact]:
    """What the description says of who starts the skill, or reads its result."""
    document = _about("trigger", field)
    talks = (Converses(at=s.at, block=s.block) for s in document.that_do("dialogue"))
    return [*read_consumers(document), *talks]


def read_compatibility(field: Document) -> list[Fact]:
    """What the `compatibility` field assumes, read as a list of prerequisites."""
    return list(read_assumptions(_about("prerequisites", field)))


def _about(topic: str, field: Document) -> Document:
    [block] = field.blocks
    block.role, block.topics = Role.TRIGGER, frozenset({topic})
    return field
