"""Fits the network to the lessons."""

import sys
from collections.abc import Sequence
from pathlib import Path

import numpy as np
import torch
from torch import Tensor
from torch.nn.functional import binary_cross_entropy_with_logits as cross_entropy
from torch.nn.functional import embedding_bag

from asymmetry.read.tagger.acts import ACTS

from .lessons import Lesson
from .model import SCORING_LAYERS, Model
from .muon import Muon
from .splice import Splicer
from .table import Array, Table

_BATCH, _WARM_UP = 256, 0.02
_DOUBT = 0.4
"""Some labels of real sentences are wrong, so each is mixed with what earlier passes made of it."""
_LEARNT = 0.05
"""A lesson with a greater loss is shown in every pass."""


def fit(
    model: Model, splicer: Splicer, lessons: Sequence[Lesson], passes: int, pace: float, work: Path
) -> None:
    table = splicer.table
    matrices = [model.linear(name).weight for name in model.layers if name not in SCORING_LAYERS]
    others = {*model.layers.parameters(), *model.norms.parameters()}.difference(matrices)
    optimizers = {
        Muon(matrices, weight_decay=0.1): 0.012,
        torch.optim.AdamW([p for p in model.parameters() if p in others], fused=True): 0.005,
        torch.optim.SparseAdam(list(model.vectors.parameters())): 0.008,
    }
    shares = np.array([lesson.share for lesson in lessons])
    losses = np.ones(len(lessons))
    labels = torch.from_numpy(np.stack([lesson.targets for lesson in lessons]))
    beliefs = labels.clone()
    doubt = _DOUBT * torch.tensor([[not table.written[lesson.rows[0]]] for lesson in lessons])
    for number in range(passes):
        model.train()
        splicer.splice_anew()
        shown = np.flatnonzero((np.random.random(len(shares)) < shares) | (losses > _LEARNT))
        batches = np.array_split(np.random.permutation(shown), len(shown) // _BATCH)
        for index, batch in enumerate(batches):
            done = (number + index / len(batches)) / passes
            for optimizer, rate in optimizers.items():
                optimizer.param_groups[0]["lr"] = (
                    pace * rate * min(done / _WARM_UP + 0.01, 1 - done)
                )
                optimizer.zero_grad()
            targets = labels[batch].lerp(beliefs[batch], doubt[batch])
            loss, gate_loss, chances = _losses(model, table, [lessons[i] for i in batch], targets)
            beliefs[batch] = beliefs[batch].lerp(chances, 0.4 if number else 0.0)
            (loss.mean() + gate_loss).backward()
            for optimizer in optimizers:
                optimizer.step()
            losses[batch] = loss.detach().numpy()
        torch.save(model.state_dict(), work / "checkpoint.pt")
        print(
            f"pass {number + 1}: {len(shown)} lessons, loss {losses[shown].mean():.3f}",
            file=sys.stderr,
        )


def _losses(
    model: Model, table: Table, lessons: Sequence[Lesson], targets: Tensor
) -> tuple[Tensor, Tensor, Tensor]:
    """Each lesson's loss, the gate's, and what the network made of each lesson."""
    acts, gate = model(table, np.concatenate([lesson.rows for lesson in lessons]))
    sizes = torch.tensor([len(lesson.rows) for lesson in lessons])
    best = embedding_bag(torch.arange(len(acts)), acts, sizes.cumsum(0) - sizes, mode="max")
    weights = torch.from_numpy(np.stack([lesson.weights for lesson in lessons]))
    # The gate learns to foresee the deep layers, since few labels say that a sentence does nothing.
    does_something = acts.detach()[:, : len(ACTS)].amax(1).sigmoid()
    return (
        cross_entropy(best, targets, weights, reduction="none").sum(1),
        cross_entropy(gate, does_something),
        best.detach().sigmoid(),
    )


@torch.no_grad()
def predict(model: Model, table: Table, rows: Array) -> tuple[Array, Array]:
    """The log-odds of each act, and of the gate."""
    model.eval()
    scored = [model(table, part) for part in np.array_split(rows, len(rows) // 256 + 1)]
    acts, gate = zip(*scored, strict=True)
    return torch.cat(acts).numpy(), torch.cat(gate).numpy()
