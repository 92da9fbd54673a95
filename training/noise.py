"""Disturbs what the network is shown, so that it learns from a sentence's own telling words."""

from functools import cache

import numpy as np

from asymmetry.read.tagger.features import NEIGHBOURS, TRAITS

from .table import Array, Table

_COMMON_WORDS, _RARE_WORDS = 400, 2000
_SIBLINGS = [NEIGHBOURS.index(name) for name in ("before", "second before", "after")]
_LEAD_IN, _HEADING = NEIGHBOURS.index("lead-in"), NEIGHBOURS.index("heading")
_OF_SECTION = ("opening", "numbered section", "named step", "procedure", "deep section")
_OF_ITEM = ("bullet", "number", "first", "last")


def forget_words(ids: Array, vocabulary: int) -> None:
    """Common words, such as "never", are mostly kept: without one the label may not hold."""
    # A rare word mostly names the skill's subject, which could as well be another.
    swapped = np.random.random(len(ids)) < np.select(
        [ids < _COMMON_WORDS, ids < _RARE_WORDS], [0, 0.04], 0.25
    )
    ids[swapped] = np.random.randint(_RARE_WORDS, vocabulary, swapped.sum())
    ids[np.random.random(len(ids)) < np.where(ids < _COMMON_WORDS, 0.02, 0.08)] = 0


def vary_setting(table: Table, rows: Array, neighbours: Array, traits: Array) -> None:
    """A written example borrows what it lacks from a step of some skill, a new one every time."""
    real, written = _plain_steps(table)
    hosts = np.where(_chance(rows, 0.5), *(np.random.choice(s, len(rows)) for s in (real, written)))
    borrowed = table.neighbours[hosts]
    borrowed[:, _LEAD_IN] = -1
    borrows = table.written[rows] & _chance(rows, 0.8)
    is_alone = borrows & (neighbours[:, 1:] < 0).all(axis=1) & traits[:, TRAITS["paragraph"]]
    for names, these in (
        (_OF_SECTION, borrows & (neighbours[:, _HEADING] < 0)),
        (_OF_ITEM, is_alone),
    ):
        for column in (TRAITS[name] for name in names):
            traits[these, column] = table.traits[hosts[these], column]
    replaced = (neighbours < 0) & borrows[:, None]
    replaced[:, _SIBLINGS] |= _chance(neighbours[:, _SIBLINGS], 0.06)
    neighbours[replaced] = borrowed[replaced]
    neighbours[:, 1:][_chance(neighbours[:, 1:], 0.12) | _chance(rows, 0.08)[:, None]] = -1
    traits[_chance(traits, 0.08)] = False


def _chance(like: Array, share: float) -> Array:
    return np.random.random(like.shape) < share


@cache
def _plain_steps(table: Table) -> tuple[Array, Array]:
    """Sentences under a heading that lend no condition or role: real ones, and written ones."""
    has = {name: table.traits[:, column] for name, column in TRAITS.items()}
    plain = has["paragraph"] & has["instruction"] & ~has["conditional"] & ~has["nested"]
    plain &= (table.neighbours[:, [*_SIBLINGS, _HEADING]] >= 0).all(axis=1)
    is_step = has["procedure"] | has["number"]
    return np.flatnonzero(plain & is_step & ~table.written), np.flatnonzero(plain & table.written)
