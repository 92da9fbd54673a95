"""The Muon optimizer in 32-bit floats. Torch's own uses 16-bit ones, which few processors have."""

from typing import Any

import torch
from torch import Tensor

_MOMENTUM = 0.9


class Muon(torch.optim.Optimizer):
    """Momentum whose every direction is made equally long, so that rare acts are learnt as fast."""

    def __init__(self, matrices: list[Tensor], weight_decay: float) -> None:
        super().__init__(matrices, {"lr": 0.0, "weight_decay": weight_decay})

    @torch.no_grad()
    def step(self, closure: Any = None) -> Any:
        [group] = self.param_groups
        for matrix in group["params"]:
            momentum = self.state[matrix].setdefault("momentum", torch.zeros_like(matrix))
            momentum.lerp_(matrix.grad, 1 - _MOMENTUM)
            matrix.mul_(1 - group["lr"] * group["weight_decay"])
            matrix.sub_(_orthogonal(matrix.grad.lerp(momentum, _MOMENTUM)), alpha=group["lr"])


def _orthogonal(matrix: Tensor) -> Tensor:
    """By Newton-Schulz iteration."""
    matrix = matrix / (matrix.norm() + 1e-7)
    for _ in range(4):
        square = matrix @ matrix.T
        matrix = 3.4445 * matrix + (-4.775 * square + 2.0315 * square @ square) @ matrix
    return matrix
