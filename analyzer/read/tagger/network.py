"""Runs the trained network. `training/model.py` is the same network in torch, and trains it.

Weights and activations are small integers. They are multiplied as floats, for speed, but no sum
outgrows a float's 24 exact bits. So a score is the same on any processor and any number of threads.
"""

from dataclasses import dataclass
from functools import cache
from importlib.resources import files
from typing import IO, Any

import numpy as np
from numpy.typing import NDArray

from .features import Indexes, SentenceArrays

Floats = NDArray[np.float32]

REACHES = (1, 2, 4)
"""How far to each side each of the deep layers looks."""
TOP = 127
"""The greatest activation and weight. A layer may then have 1,024 inputs."""
TRAIT = 32
"""The activation that stands for a trait that holds."""
_ROWS_AT_ONCE = 512  # So many stay in the processor's cache.


@dataclass(frozen=True)
class Layer:
    weights: Floats
    scale: Floats
    bias: Floats

    def __call__(self, inputs: Floats) -> Floats:
        outputs = inputs @ self.weights
        outputs *= self.scale
        outputs += self.bias
        return outputs


@dataclass(frozen=True)
class Scores:
    """The network's output for some sentences, as log-odds."""

    read: Indexes
    """The sentences that may do something. The others were spared the deep layers."""
    acts: Floats
    """A row for each of those, with a column for each act."""
    setting: Floats
    """What the shallow pass made of every sentence."""


class Network:
    def __init__(self, file: IO[bytes]) -> None:
        with np.load(file, allow_pickle=False) as arrays:
            self.ids = {
                word: i for i, word in enumerate(bytes(arrays["words"]).decode().split("\n"))
            }
            self.vectors = arrays["vectors"]
            self.acts: list[str] = arrays["acts.names"].tolist()
            self.layers = {
                name: Layer(arrays[name].astype(np.float32), *arrays[f"{name}.affine"])
                for name in arrays["layers"].tolist()
            }

    def score(self, page: SentenceArrays) -> Scores:
        """The scores of the sentences that a shallow pass picks for the deep layers."""
        sizes = page.sizes
        words = self._convolve("shallow", self.vectors[page.ids], sizes, 1)
        shallow = self._setting(page, _strongest(words, sizes))
        passes = self.layers["gate"](shallow)[:, 0] > 0
        read = np.flatnonzero(passes)
        if not read.size:
            return Scores(read, np.empty((0, len(self.acts)), np.float32), shallow)
        words, sizes, setting = words[passes.repeat(sizes)], sizes[read], shallow[read]
        pooled: list[Floats] = []
        for depth, reach in enumerate(REACHES):
            # Every word is told of its setting, and then of the rest of its sentence.
            told = self.layers[f"told{depth}"](pooled[-1] if pooled else setting)
            words = self._convolve(f"deep{depth}", words, sizes, reach, told)
            pooled.append(_strongest(words, sizes))
        mixed = _activate(self.layers["mix"](np.hstack([setting, *pooled])))
        return Scores(read, self.layers["acts"](mixed), shallow)

    def score_whole(self, setting: Floats) -> list[float]:
        """A score for each question about a document, from the setting of its sentences."""
        mean = np.rint(setting.sum(axis=0, dtype=np.float64) / len(setting))
        summary = np.hstack([mean, setting.max(axis=0)], dtype=np.float32)
        return list(self.layers["whole"](summary).tolist())

    def _setting(self, page: SentenceArrays, sentences: Floats) -> Floats:
        """Each sentence summed up with its neighbours and its traits."""
        near = _with_blank(sentences)[page.neighbours].reshape(len(sentences), -1)
        inputs = np.hstack([near, page.traits * TRAIT], dtype=np.float32)
        return _activate(self.layers["setting"](inputs))

    def _convolve(
        self,
        name: str,
        words: NDArray[np.int8],
        sizes: Indexes,
        reach: int,
        told: Floats | None = None,
    ) -> NDArray[np.int8]:
        layer, padded = self.layers[name], _with_blank(words)
        seen, owners = windows(sizes, reach), np.arange(len(sizes)).repeat(sizes)
        result = np.empty((len(words), len(layer.bias)), np.int8)
        for start in range(0, len(words), _ROWS_AT_ONCE):
            rows = slice(start, start + _ROWS_AT_ONCE)
            inputs = padded.take(seen[rows], axis=0).astype(np.float32)
            outputs = layer(inputs.reshape(len(inputs), -1))
            if told is not None:
                outputs += told.take(owners[rows], axis=0)
            result[rows] = _activate(outputs)
        return result


@cache
def network() -> Network:
    with files("asymmetry.grammars").joinpath("tagger.npz").open("rb") as file:
        return Network(file)


def windows(sizes: Indexes, reach: int) -> Indexes:
    """For each word, three indexes: `reach` before, its own, `reach` after. -1 is outside."""
    ends = sizes.cumsum()
    seen: Indexes = np.arange(ends[-1])[:, None] + np.array([-reach, 0, reach])
    seen[seen[:, 0] < (ends - sizes).repeat(sizes), 0] = -1
    seen[seen[:, 2] >= ends.repeat(sizes), 2] = -1
    return seen


def _with_blank(rows: NDArray[Any]) -> NDArray[Any]:
    """Adds a row of zeros, for the index -1."""
    return np.concatenate([rows, np.zeros((1, rows.shape[1]), rows.dtype)])


def _activate(outputs: Floats) -> Floats:
    return np.rint(outputs.clip(0, TOP, out=outputs), out=outputs)


def _strongest(words: NDArray[np.int8], sizes: Indexes) -> Floats:
    """Each feature at its strongest in each sentence, so that length dilutes nothing."""
    return np.maximum.reduceat(words, sizes.cumsum() - sizes).astype(np.float32)
