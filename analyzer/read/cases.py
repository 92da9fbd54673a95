"""A condition as an arm of the phase graph, and what its words say."""

from typing import NamedTuple

from .facts import Checks
from .prose.lexicon import says


class Case(NamedTuple):
    """One arm of a branch."""

    condition: str
    selected: bool = False
    """The caller takes it, by naming a mode."""
    one_of: int = 0
    """Where every run takes one of several arms, how many there are."""

    @property
    def is_else(self) -> bool:
        return self.condition.lower().startswith(("otherwise", "else"))

    def is_the_test_of(self, check: Checks) -> bool:
        """Whether this case is the check's own test, as in "if it is unset"."""
        names_it = any(name in self.condition for name in check.names if name.isupper())
        return not self.selected and (
            names_it or says(self.condition, "lack", "failure", "present")
        )

    def is_worded(self, condition: str) -> bool:
        return self.condition.lower() == condition.lower()
