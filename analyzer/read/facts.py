"""What every reader produces, and the facts that both prose and code can state."""

import re
from dataclasses import dataclass, field
from itertools import takewhile
from typing import dataclass_transform

from ..load.source import Span
from .document import Block

BUNDLED_FOLDERS = ("scripts/", "references/", "reference/", "assets/", "templates/")
# A word that stands for any further arguments, or that asks for the usage text.
_OPEN_ENDED = r"\.\.\.|…|\[.*|\$\{?[@*].*|.*(?i:args|arguments|flags|options|opts).*|--help|-h|\\"
_OPTIONAL = r"(?i)\b(?:optional(?:ly)?|defaults?|overrides?|falls? back|if (?:it is )?set)\b"
_REQUIRED = r"(?i)\b(?:require[sd]?|must|needs?|read|from)\b"
_HAS_DEFAULT = r"""\$?\{?\w+:?[-=][^}]|[\w.]+\([^(),]+, *(?:[^"' ]|["']\w)"""


@dataclass_transform(eq_default=False, kw_only_default=True, field_specifiers=(field,))
class _Dataclass:
    """Makes each subclass a dataclass that takes keywords, and is equal only to itself."""

    def __init_subclass__(cls) -> None:
        dataclass(eq=False, kw_only=True, repr=False)(cls)


class Fact(_Dataclass):
    """One thing that a sentence or a command does."""

    at: Span
    block: Block
    """The block that states it. For a script's fact, the block that runs the script."""
    condition: str | None = None
    """The condition stated in its own sentence or code. The graph adds those above it."""

    @property
    def in_script(self) -> bool:
        return self.at.source is not self.block.at.source


class Checks(Fact):
    """Tests for a variable, credential, file or service, or says what to do without it."""

    names: frozenset[str]
    """Variable names as written, and other words in lower case."""
    owners: frozenset[str] | None = None
    """For a sentence, the products that it names. None for code."""

    @property
    def exits_if_unset(self) -> bool:
        """Whether code ends the run when a variable is unset, as opposed to giving it a default."""
        following = self.at.source.plain[self.at.start : self.at.end + 200].split("\n")[:4]
        if re.match(r"\$?\{?\w+:?\?", following[0]):
            return True
        ends = re.search(r"\b(?:exit|raise|die|SystemExit)\b", " ".join(following))
        return bool(ends) and not re.match(_HAS_DEFAULT, following[0])


class Depends(Fact):
    """Names something that the run depends on."""

    name: str

    @property
    def is_called_optional(self) -> bool:
        return bool(re.search(_OPTIONAL, f"{self.block.section.title} {self.at.text[:400]}"))

    @property
    def is_called_required(self) -> bool:
        return bool(re.search(_REQUIRED, self.at.text[:400]))


class UsesFile(Fact):
    """Tells the agent to load or run a file. A link for look-up is not one."""

    path: str
    """Relative, with any skill-folder or plugin-root variable removed."""
    runs: bool
    anchored: bool = False
    """Whether it was written from the skill's or plugin's folder, not the working directory."""
    arguments: tuple[str, ...] = ()

    @property
    def is_open_ended(self) -> bool:
        return any(re.fullmatch(_OPEN_ENDED, word) for word in self.arguments)

    @property
    def long_flags(self) -> list[str]:
        """Those that it passes to the script itself, without their values."""
        own = (word.partition("=")[0] for word in takewhile("--".__ne__, self.arguments))
        return [flag for flag in own if re.fullmatch(r"--[a-z][\w-]+", flag)]
