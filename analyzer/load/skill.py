"""A loaded skill: its main file, its frontmatter, and a way to the files around it."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from ..errors import InputError
from .source import Source

TRUE_WORDS = ("true", "yes", "on", "1")


@dataclass(frozen=True)
class Frontmatter:
    fields: Mapping[str, object] = field(default_factory=dict)
    lines: Mapping[str, int] = field(default_factory=dict)
    """The line of each top-level key."""
    body_line: int = 1
    """The first line after the frontmatter."""
    problem: str | None = None
    """Why it is missing or invalid. The analysis goes on with what could be read."""

    def text(self, key: str) -> str:
        value = self.fields.get(key)
        if isinstance(value, list):
            return " ".join(map(str, value))
        return "" if value is None else str(value)

    def is_true(self, key: str) -> bool:
        return self.text(key).strip().lower() in TRUE_WORDS


class Surroundings:
    """The files and skills that a skill can reach. Pasted text has this base, which finds none."""

    known = False
    """Whether a file that is not found can be called missing."""

    def exists(self, path: str, origin: Source) -> bool:
        """Whether a relative path is under origin's folder or the skill, plugin or repository."""
        return False

    def open(self, path: str, origin: Source) -> Source | None:
        """The file that `exists` finds, or None. Raises InputError if it cannot be read."""
        return None

    def is_bundled(self, source: Source) -> bool:
        """Whether an opened file lies in the skill's own folder."""
        return False

    def skill(self, name: str) -> "Skill | None":
        """Another skill of the repository, looked up in this one's own skills folder first."""
        return None

    def has_skill(self, name: str) -> bool:
        """Whether `skill` finds one, even one that cannot be read."""
        try:
            return self.skill(name) is not None
        except InputError:
            return True


@dataclass(frozen=True, eq=False)
class Skill:
    name: str
    source: Source
    frontmatter: Frontmatter
    surroundings: Surroundings
    cache_key: str = ""
    """Equal for the skills of one repository in one run, which share their analysed callees."""
