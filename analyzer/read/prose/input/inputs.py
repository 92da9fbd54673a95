"""Reads the inputs that a skill takes from its caller."""

from ...facts import Fact
from ..passage import Passage
from .absences import read_absences
from .entries import read_entries
from .handed import read_handed
from .substituted import read_substituted


def read_inputs(passage: Passage) -> list[Fact]:
    needs = [*read_substituted(passage), *read_entries(passage), *read_handed(passage)]
    return [*needs, *read_absences(passage, needs)]
