"""Muon or SOAP for the weight matrices, and AdamW for everything else."""

from collections import defaultdict
from collections.abc import Callable, Iterable

import torch
from torch import Tensor, nn

MOMENTUM = 0.93
MATRIX_DECAY = 0.03


def orthogonalised(matrices: Tensor) -> Tensor:
    """Brings every singular value of [matrix, row, column] near 1, by five Newton-Schulz steps."""
    tall = matrices.shape[1] > matrices.shape[2]
    x: Tensor = (matrices.mT if tall else matrices) / (torch.linalg.matrix_norm(matrices, keepdim=True) + 1e-12)
    for _ in range(5):
        gram = x @ x.mT
        x = torch.baddbmm(x, torch.baddbmm(gram, gram, gram, beta=-4.775, alpha=2.0315), x, beta=3.4445)
    return x.mT if tall else x


def groups_by_shape(parameters: Iterable[nn.Parameter]) -> list[dict[str, list[nn.Parameter]]]:
    by_shape = defaultdict(list)
    for weight in parameters:
        by_shape[weight.shape].append(weight)
    return [{"params": weights} for weights in by_shape.values()]


class Muon(torch.optim.Optimizer):
    """Nesterov momentum with each weight matrix's update made orthogonal (Jordan et al., 2024).

    Weights of one shape form a group, and are worked on together.
    """

    def __init__(self, parameters: Iterable[nn.Parameter], rate: Tensor) -> None:
        super().__init__(groups_by_shape(parameters), {"lr": rate})

    @torch.no_grad()
    def step(self) -> None:  # type: ignore[override]
        for group in self.param_groups:
            weights = group["params"]
            slopes = torch.stack([weight.grad for weight in weights]).flatten(2)
            if "momentum" not in (state := self.state[weights[0]]):
                state["momentum"] = torch.zeros_like(slopes)
            updates = orthogonalised(slopes.lerp(state["momentum"].lerp_(slopes, 1 - MOMENTUM), MOMENTUM))
            scale = 0.2 * max(updates.shape[1:]) ** 0.5  # gives the update about the size of Adam's
            torch._foreach_mul_(weights, 1 - MATRIX_DECAY * group["lr"])
            torch._foreach_sub_(weights, (updates * (group["lr"] * scale)).reshape(-1, *weights[0].shape).unbind())


def set_rate(optimiser: torch.optim.Optimizer, rate: float) -> None:
    """In place, so that a recorded step sees it."""
    for group in optimiser.param_groups:
        group["lr"].fill_(rate)


def optimisers_for(
    model: nn.Module, for_matrices: Callable[[list[nn.Parameter], Tensor], torch.optim.Optimizer] = Muon
) -> list[torch.optim.Optimizer]:
    matrices = [p for name, p in model.named_parameters() if "weight" in name and p.ndim > 1 and len(p) > 4]
    rest = [p for p in model.parameters() if all(p is not matrix for matrix in matrices)]
    rate = torch.zeros((), device=rest[0].device)
    adam = torch.optim.AdamW(rest, rate, (0.9, 0.98), weight_decay=0.01, fused=True, capturable=rate.is_cuda)
    return [adam, for_matrices(matrices, rate.clone())]
