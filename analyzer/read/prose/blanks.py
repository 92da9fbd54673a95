"""Reads what a blank in a command stands for, and where its value is said to come from."""

import re
from typing import NamedTuple

from ..code.facts import Command, NamedValue, Placeholder
from ..code.vocabulary import is_locator, listed
from ..document import Block, Document, Role
from .lexicon import content_words, says

_COMMAND = re.compile(r"`[^` ]* [^`]*`")
_NEXT_STEP = re.compile(r"[.;] |\b(?:then|and)\b")
_LOOK_BACK = 60
_LONGEST = 1000


class Blank(NamedTuple):
    """A placeholder or a variable in a command."""

    fact: NamedValue
    document: Document

    @property
    def written(self) -> str:
        return self.fact.written if isinstance(self.fact, Placeholder) else f"${self.fact.name}"

    @property
    def is_own_folder(self) -> bool:
        return bool(content_words(self.fact.name) & {"skill", "plugin", "basedir"})

    @property
    def is_web_address(self) -> bool:
        return says(self.fact.name, "web-address")

    @property
    def names_a_subject(self) -> bool:
        """Whether it is in a step and names what the job is about, as `<ticket-id>` does."""
        block, name = self.fact.block, self.fact.name
        is_synopsis = "synopsis" in block.topics or block.text.startswith(("Usage", "Synopsis"))
        if not self.fact.snippet.step or is_synopsis or says(name, "of-a-service"):
            return False
        return is_locator(name) or says(name, "job-subject")

    @property
    def has_a_stated_origin(self) -> bool:
        return _tells_origin(self.document, self.fact)

    def is_made_by(self, command: Command) -> bool:
        """Whether it only names something new, as in `git checkout -b <name>`."""
        return "-b" in command.words or says(" ".join(command.words[1:3]), "makes-new")


def _spaced(name: str) -> str:
    return re.sub(r"[\W_]|(?<=[a-z])(?=[A-Z])", " ", name)


def _tells_origin(document: Document, blank: NamedValue) -> bool:
    """Whether the prose says where a value comes from, as "Find the oldest ticket" does."""
    block, at = blank.block, blank.at
    words = content_words(_spaced(blank.name)) - listed("placeholders", "untelling")
    blocks = document.blocks[max(block.index - _LOOK_BACK, 0) : block.index]
    before = [other.text[-_LONGEST:] for other in blocks if _is_prose(other)]
    offset = at.start - block.at.start
    if block.kind != "code":
        before.append(block.text[max(offset - _LONGEST, 0) : offset].rpartition("`")[0])
    # The clause that orders the command says what the command is for, and finds nothing.
    *steps, order = _NEXT_STEP.split(before.pop().rstrip(".: ") if before else "")
    earlier = (_COMMAND.sub("", text) for text in (*before, " ".join(steps)))
    after = block.text[offset:].partition("`")[2] if block.kind != "code" else ""
    after += "".join(
        b.text[:_LONGEST] for b in document.blocks[block.index + 1 :][:2] if _is_prose(b)
    )
    return (
        says(_COMMAND.sub("", order), "already-found")
        or any(b.section is block.section and says(b.text[:20], "each") for b in blocks)
        or f"`{at.text}`" in after
        or any(says(text, "finding") and _is_about(text, words) for text in earlier)
    )


def _is_prose(block: Block) -> bool:
    return block.kind != "code" and block.role is not Role.TRIGGER and block.kind != "heading"


def _is_about(text: str, words: frozenset[str]) -> bool:
    """Whether a text has one of the words. With none, as for `<id>`, any text counts."""
    return not words or not words.isdisjoint(content_words(text))
