"""The parts of a Markdown file: sections, blocks, sentences and pieces of code."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from enum import Enum
from functools import cached_property
from typing import Literal

from ..load.source import Source, Span

BlockKind = Literal["heading", "paragraph", "row", "code", "comment"]
Origin = Literal["fence", "inline", "load-time", "script"]
_INLINE_COMMAND = re.compile(r"`[a-z]+ [^`]+`")
_MOST_SECTIONS_WITH_CODE = 3


class Role(Enum):
    """What a block is for. Only an instruction tells the running agent to do something."""

    INSTRUCTION = "instruction"
    TRIGGER = "trigger"
    EXAMPLE = "example"
    ANTI_PATTERN = "anti-pattern"
    TEMPLATE = "output template"
    REFERENCE = "reference"
    FOR_OTHERS = "content for somebody else"


@dataclass(eq=False, slots=True)
class Section:
    """A heading, bold lead-in or XML-like tag, and what stands under it."""

    title: str
    level: int
    at: Span
    parent: "Section | None"
    role: Role = Role.INSTRUCTION
    number: str | None = None
    """The `2` of "Step 2" or "2. Build"."""
    case: str | None = None
    """The condition that its title states."""
    conditional: bool = False
    """Whether its title or one above it states a condition."""
    topics: frozenset[str] = frozenset()
    """What its title and the titles above it say that it is about; see `grammars/titles.toml`."""
    blocks: "list[Block]" = field(default_factory=list)

    def outwards(self) -> "Iterator[Section]":
        """Itself, and then each section above it."""
        section: Section | None = self
        while section:
            yield section
            section = section.parent


@dataclass(eq=False, slots=True)
class Block:
    kind: BlockKind
    at: Span
    text: str
    """As long as `at`, offset for offset: quote markers, and prose line breaks, become spaces."""
    section: Section
    index: int
    """Its place among the file's blocks."""
    parent: "Block | None" = None
    """The list item that it is nested in, the paragraph that introduces it, or its table head."""
    children: "list[Block]" = field(default_factory=list)
    marker: str = ""
    """For the first block of a list item, its bullet or number. Steps in a table get one too."""
    plain: str = ""
    """`text` with inline markup blanked, as in a sentence. Code and comments are left alone."""
    bolded: str = ""
    """`plain`, but with `**` around what is bold, however that was written."""
    quoted: bool = False
    alert: bool = False
    """In a `> [!NOTE]`, which is written like a quotation but is the skill's own voice."""
    language: str = ""
    role: Role = Role.INSTRUCTION
    opening_case: str | None = None
    """The "if" or "when" with which it begins."""
    case: str | None = None
    """The condition that it states for the blocks under it."""
    conditional: bool = False
    """Whether it stands under an "if", or a title for some runs only. The graph has the words."""
    topics: frozenset[str] = frozenset()
    """Its section's topics, and those of the labels that introduce it."""
    sentences: "list[Sentence]" = field(default_factory=list)

    @property
    def number(self) -> str | None:
        return self.marker.rstrip(".)") if self.marker[:1].isdigit() else None

    def outwards(self) -> "Iterator[Block]":
        """Itself, and then the blocks that it is nested in or introduced by."""
        block: Block | None = self
        while block:
            yield block
            block = block.parent


@dataclass(eq=False, slots=True)
class Sentence:
    at: Span
    text: str
    block: Block
    plain: str
    """`text`, offset for offset, with inline markup and emoji blanked. Inline code is untouched."""
    acts: Mapping[str, float] = field(default_factory=dict)
    """What the tagger thinks that it may do, each with its probability."""
    sure: frozenset[str] = frozenset()
    """Those of its acts that have high confidence."""
    answered: bool = False
    """Whether a reviewer has said what it does."""
    unattended: Literal["", "label", "sequel"] = ""
    """Whether it opens an `Unattended:` line, or continues one."""

    def does(self, *acts: str) -> bool:
        return not self.sure.isdisjoint(acts)

    def may(self, *acts: str) -> bool:
        return not self.acts.keys().isdisjoint(acts)

    def likeliest(self, acts: Sequence[str]) -> str:
        return max(acts, key=lambda act: self.acts.get(act, 0))


@dataclass(eq=False, slots=True)
class Snippet:
    """A piece of code: a fence, inline code, a load-time command or a whole bundled script."""

    at: Span
    text: str
    """As long as `at`, offset for offset. Fences in list items keep their indentation."""
    language: str
    """`shell`, `python`, `javascript`, or the name of a language that is not analysed."""
    origin: Origin
    block: Block
    """Where it stands. For a script, the block that runs it."""
    runs: bool
    """Whether the agent is told to run it, as opposed to being shown it."""
    sentence: Sentence | None = None
    """For inline code, the sentence around it."""
    step: bool = True
    """Whether it is part of a procedure, as opposed to a listing to pick from."""
    lead_in: str = ""
    """For code that runs, the prose just before it."""
    sequel: str = ""
    """For code that runs, the prose just after it."""
    imported: Mapping[str, frozenset[str]] | None = None
    """For a module, the names that its importer uses, each with the flags that lead around it."""


@dataclass(eq=False)
class Document:
    source: Source
    sections: list[Section]
    blocks: list[Block]
    snippets: list[Snippet] = field(default_factory=list)
    odds: Mapping[str, float] = field(default_factory=dict)
    """The tagger's log-odds that it is a `procedure`, and that it `has_output_contract`."""

    @cached_property
    def sentences(self) -> list[Sentence]:
        return [sentence for block in self.blocks for sentence in block.sentences]

    def instructions(self) -> Iterator[Block]:
        return (block for block in self.blocks if block.role is Role.INSTRUCTION)

    def that_may(self, *acts: str) -> list[Sentence]:
        """The sentences that have any of the acts, with either confidence."""
        return [sentence for sentence in self.sentences if sentence.acts and sentence.may(*acts)]

    def that_do(self, *acts: str) -> list[Sentence]:
        return [sentence for sentence in self.sentences if sentence.sure and sentence.does(*acts)]

    def that_mention(self, *cues: str) -> list[Sentence]:
        """The sentences outside headings that hold a cue. They alone need a slower search."""
        found = {s for cue in cues for s, text in self._lowered.items() if cue in text}
        return sorted(found, key=lambda sentence: sentence.at.start)

    @cached_property
    def _lowered(self) -> dict[Sentence, str]:
        return {s: s.plain.lower() for s in self.sentences if s.block.kind != "heading"}

    @cached_property
    def is_simple(self) -> bool:
        """Whether it has code in too few sections to be a manual. Its length plays no part."""
        with_code = (b for b in self.blocks if b.kind == "code" or _INLINE_COMMAND.search(b.text))
        return len({block.section for block in with_code}) <= _MOST_SECTIONS_WITH_CODE

    @property
    def is_surely_a_procedure(self) -> bool:
        """Whether the tagger is sure that it is a procedure, whose code is there to be run."""
        return self.odds.get("procedure", 0) > 2
