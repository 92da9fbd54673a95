"""What the frontmatter's `argument-hint` and `arguments` say that a skill takes."""

import re
from typing import NamedTuple

from ..load.skill import Skill
from .prose.lexicon import content_words, says

_SLOT = r"<[^<>]+>|\[[^\[\]]+\]"


class Slot(NamedTuple):
    """One part of a hint: `<file>`, `[--limit N]` or `--force`."""

    name: str
    """Without its brackets."""
    option: str
    """The flag that it opens with, if any."""
    is_literal: bool
    is_mandatory: bool
    may_hold_the_input: bool


def _slot(written: str) -> Slot:
    name = written[1:-1] if written[0] in "<[" else written
    option = re.match(r"--?[\w-]+", name)
    return Slot(
        name,
        option[0] if option else "",
        is_literal=written[0] == "-",
        is_mandatory=written[0] == "<" and "optional" not in name,
        may_hold_the_input=not option and "mode:" not in name,
    )


class Usage:
    def __init__(self, skill: Skill) -> None:
        self._skill = skill
        self.hint = skill.frontmatter.text("argument-hint").strip()
        self.names = skill.frontmatter.text("arguments").replace(",", " ").split()
        self.field = "argument-hint" if self.hint else "arguments"
        """The one that stands for both."""

    @property
    def words(self) -> frozenset[str]:
        return content_words(" ".join([self.hint, *self.names]))

    @property
    def written(self) -> str:
        """The field as written. YAML would read `[file]` as a list, and lose its brackets."""
        head, source = self._skill.frontmatter, self._skill.source
        text = head.text(self.field)
        line = source.line_span(head.lines.get(self.field, 1)).text.partition(":")[2].strip()
        if self.hint and line.startswith("["):
            text = line
        return " ".join(text[:300].replace("`", "").split())

    @property
    def slots(self) -> list[Slot]:
        parts = re.findall(r"<[^<>]+>|\[(?:[^\[\]]|\[[^\[\]]*\])+\]|[^\s<\[]+", self.written)
        if not self.hint:
            parts = [f"<{name.strip(',')}>" for name in parts]
        elif any(part[0] not in "<[-" for part in parts):  # a hint in free words is one blank
            parts = [f"[{re.sub(r'[<>]', '', self.written)}]"]
        return list(map(_slot, parts))

    @property
    def opens_as_optional(self) -> bool:
        return self.written.startswith(("[", "<optional"))

    @property
    def is_dispensable(self) -> bool:
        """Whether the hint opens with a flag, or says that the argument can be left out."""
        return self.hint.lstrip("[").startswith("--") or says(self.hint, "dispensable")

    @property
    def takes_several(self) -> bool:
        return "--" in self.hint or self.hint.count("[") + self.hint.count("<") > 1

    @property
    def positions(self) -> int:
        """How many arguments the hint shows. 0 unless it is a fixed row of them."""
        is_open = re.sub(_SLOT, "", self.hint).strip() or re.search(r"--|\.\.\.", self.hint)
        return 0 if is_open else len(re.findall(_SLOT, self.hint))
