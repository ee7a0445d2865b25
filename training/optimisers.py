"""Muon for the weight matrices, and AdamW for everything else."""

from collections.abc import Iterable

import torch
from torch import Tensor, nn

MOMENTUM = 0.93
MATRIX_DECAY = 0.03


def orthogonalised(matrix: Tensor) -> Tensor:
    """Brings every singular value near 1, by five Newton-Schulz steps."""
    tall = matrix.shape[0] > matrix.shape[1]
    x: Tensor = (matrix.T if tall else matrix) / (matrix.norm() + 1e-12)
    for _ in range(5):
        gram = x @ x.T
        x = 3.4445 * x + (2.0315 * gram @ gram - 4.775 * gram) @ x
    return x.T if tall else x


class Muon(torch.optim.Optimizer):
    """Nesterov momentum with each weight matrix's update made orthogonal (Jordan et al., 2024)."""

    def __init__(self, parameters: Iterable[nn.Parameter]) -> None:
        super().__init__(parameters, {"lr": 0.0})

    @torch.no_grad()
    def step(self) -> None:  # type: ignore[override]
        group = self.param_groups[0]
        for weight in (weight for weight in group["params"] if weight.grad is not None):
            momentum = self.state[weight].setdefault("momentum", torch.zeros_like(weight))
            update = orthogonalised(weight.grad.lerp(momentum.lerp_(weight.grad, 1 - MOMENTUM), MOMENTUM).flatten(1))
            scale = 0.2 * max(update.shape) ** 0.5  # gives the update about the size of Adam's
            weight.mul_(1 - MATRIX_DECAY * group["lr"]).sub_(update.reshape(weight.shape), alpha=group["lr"] * scale)


def optimisers_for(model: nn.Module) -> list[torch.optim.Optimizer]:
    matrices = [p for name, p in model.named_parameters() if "weight" in name and p.ndim > 1 and len(p) > 4]
    rest = [p for p in model.parameters() if all(p is not matrix for matrix in matrices)]
    return [torch.optim.AdamW(rest, betas=(0.9, 0.98), weight_decay=0.01, fused=True), Muon(matrices)]
