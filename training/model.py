"""The network of `analyzer/read/tagger/network.py` in torch, and its export as integers."""

from typing import Any

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from asymmetry.read.tagger.acts import QUESTIONS
from asymmetry.read.tagger.features import NEIGHBOURS, TRAITS
from asymmetry.read.tagger.network import REACHES, TOP, TRAIT, windows

from . import noise
from .lessons import COLUMNS
from .table import Array, Table, ranges

SHALLOW, SETTING, DEEP, MIX = 96, 160, 128, 256
_CEILING = 6.0
_STEP = _CEILING / TOP
"""What one unit of an integer activation stands for."""
SCORING_LAYERS = ("gate", "acts", "whole")
_DROPOUT = 0.2


class Model(nn.Module):
    def __init__(self, vectors: Array) -> None:
        super().__init__()
        self.vectors = nn.Embedding.from_pretrained(torch.tensor(vectors), False, sparse=True)
        sizes = {
            "shallow": (3 * vectors.shape[1], SHALLOW),
            "setting": (len(NEIGHBOURS) * SHALLOW + len(TRAITS), SETTING),
            "gate": (SETTING, 1),
            "whole": (2 * SETTING, len(QUESTIONS)),
            "mix": (SETTING + len(REACHES) * DEEP, MIX),
            "acts": (MIX, len(COLUMNS)),
        }
        for depth in range(len(REACHES)):
            sizes[f"deep{depth}"] = (3 * (DEEP if depth else SHALLOW), DEEP)
            sizes[f"told{depth}"] = (DEEP if depth else SETTING, DEEP)
        self.layers = nn.ModuleDict({name: nn.Linear(*size) for name, size in sizes.items()})
        # Without normalisation most units die. The export folds it into the weights.
        hidden = (name for name in sizes if not name.startswith(("told", *SCORING_LAYERS)))
        self.norms = nn.ModuleDict({name: nn.BatchNorm1d(sizes[name][1]) for name in hidden})
        nn.init.constant_(self.linear("acts").bias, -3)

    def linear(self, name: str) -> nn.Linear:
        layer = self.layers[name]
        assert isinstance(layer, nn.Linear)
        return layer

    def forward(self, table: Table, rows: Array) -> tuple[Tensor, Tensor]:
        """The acts of some sentences, and the gate's score for each."""
        setting, words = self.setting(table, rows)
        sizes, pooled = table.sizes[rows], list[Tensor]()
        owners = torch.from_numpy(np.arange(len(rows)).repeat(sizes))
        for depth, reach in enumerate(REACHES):
            told = self.layers[f"told{depth}"](pooled[-1] if pooled else setting)
            seen = self.layers[f"deep{depth}"](_around(words, sizes, reach))
            words = self._activate(f"deep{depth}", seen + told.index_select(0, owners))
            pooled.append(_strongest(words, sizes))
        mixed = self._through("mix", self._drop(torch.cat([setting, *pooled], 1)))
        return self.layers["acts"](mixed), self.layers["gate"](setting)[:, 0]

    def setting(self, table: Table, rows: Array) -> tuple[Tensor, Tensor]:
        """The shallow pass: a vector for each sentence in its place, and one for each word."""
        neighbours, traits = table.neighbours[rows], table.traits[rows]
        if self.training:
            noise.vary_setting(table, rows, neighbours, traits)
        needed = np.setdiff1d(neighbours, [-1])
        sizes = table.sizes[needed]
        ids = table.ids[ranges(table.starts[needed], sizes)].astype(np.int64)
        if self.training:
            noise.forget_words(ids, self.vectors.num_embeddings)
        vectors = self.vectors(torch.from_numpy(ids))
        words = self._through("shallow", _around(vectors, sizes, 1))
        places = np.where(neighbours < 0, -1, needed.searchsorted(neighbours))
        near = self._drop(_take(_strongest(words, sizes), places))
        inputs = torch.cat([near, torch.from_numpy(traits) * (TRAIT * _STEP)], 1)
        own = ranges((sizes.cumsum() - sizes)[places[:, 0]], sizes[places[:, 0]])
        return self._through("setting", inputs), words.index_select(0, torch.from_numpy(own))

    def _through(self, name: str, inputs: Tensor) -> Tensor:
        return self._activate(name, self.layers[name](inputs))

    def _activate(self, name: str, outputs: Tensor) -> Tensor:
        return functional.hardtanh(self.norms[name](outputs), 0, _CEILING)

    def _folded(self, name: str) -> tuple[Array, Array]:
        """A layer's weights and bias, with the normalisation that follows it."""
        weights, bias = self.linear(name).parameters()
        if name not in SCORING_LAYERS:
            norm = self.norms[name.replace("told", "deep")].state_dict()
            gain = norm["weight"] / (norm["running_var"] + 1e-5).sqrt()
            shift = 0 if name.startswith("told") else norm["bias"] - norm["running_mean"] * gain
            return (weights * gain[:, None]).detach().numpy(), (
                bias * gain + shift
            ).detach().numpy()
        return weights.detach().numpy(), bias.detach().numpy()

    def _drop(self, values: Tensor) -> Tensor:
        return functional.dropout(values, _DROPOUT, self.training)

    def as_integers(self) -> dict[str, Any]:
        vectors = self.vectors.weight.detach().numpy() / _STEP
        arrays = {"vectors": vectors.round().clip(-TOP, TOP).astype(np.int8)}
        for name in self.layers:
            weights, bias = self._folded(name)
            scale = abs(weights).max(axis=1).clip(1e-9) / TOP
            arrays[name] = np.ascontiguousarray((weights.T / scale).round().astype(np.int8))
            unit = _STEP if name in SCORING_LAYERS else 1
            arrays[f"{name}.affine"] = np.array([scale * unit, bias * unit / _STEP], np.float32)
        return {**arrays, "layers": list(self.layers), "acts.names": list(COLUMNS)}


def _take(rows: Tensor, indexes: Array) -> Tensor:
    """Some rows side by side. The index -1 gives zeros."""
    flat = torch.from_numpy(indexes.ravel() % (len(rows) + 1))
    return functional.pad(rows, (0, 0, 0, 1)).index_select(0, flat).view(len(indexes), -1)


def _around(words: Tensor, sizes: Array, reach: int) -> Tensor:
    return _take(words, windows(sizes, reach))


def _strongest(words: Tensor, sizes: Array) -> Tensor:
    starts = torch.from_numpy(sizes.cumsum() - sizes)
    return functional.embedding_bag(torch.arange(len(words)), words, starts, mode="max")
