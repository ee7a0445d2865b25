"""SOAP (Vyas et al., 2024): Adam along the principal axes of each weight matrix's gradients."""

from collections.abc import Iterable

import torch
from torch import Tensor, nn

from training.optimisers import MATRIX_DECAY, groups_by_shape

MEAN_SHARE = 0.05  # of each new gradient in the running mean
SQUARE_SHARE = 0.01  # and in the running squares
REALIGN_EVERY = 10  # steps


def fresh_state(slopes: Tensor) -> dict[str, Tensor]:
    state = {"steps": slopes.new_zeros(()), "mean": torch.zeros_like(slopes), "square": torch.zeros_like(slopes)}
    for side, size in zip(("row", "column"), slopes.shape[1:], strict=True):
        state[f"{side}_covariance"] = slopes.new_zeros(len(slopes), size, size)
        state[f"{side}_axes"] = torch.eye(size, device=slopes.device).repeat(len(slopes), 1, 1)
    return state


class Soap(torch.optim.Optimizer):
    """Weights of one shape form a group, and are worked on together. Call `realign` after each step."""

    def __init__(self, parameters: Iterable[nn.Parameter], rate: Tensor) -> None:
        super().__init__(groups_by_shape(parameters), {"lr": rate})

    @torch.no_grad()
    def step(self) -> None:  # type: ignore[override]
        for group in self.param_groups:
            weights = group["params"]
            slopes = torch.stack([weight.grad for weight in weights]).flatten(2)
            if "mean" not in (state := self.state[weights[0]]):  # also after a checkpoint of version 1
                state = self.state[weights[0]] = fresh_state(slopes)
            share = state["steps"].add_(1).reciprocal().clamp(min=SQUARE_SHARE)
            rows, columns = state["row_axes"], state["column_axes"]
            mean = state["mean"].lerp_(slopes, MEAN_SHARE).lerp(slopes, MEAN_SHARE)  # looks ahead, as Nesterov's does
            square = state["square"].lerp_((rows.mT @ slopes @ columns).square(), share)
            scale = (square + 1e-7 * square.mean((1, 2), keepdim=True) + 1e-30).rsqrt() * group["lr"]
            updates = rows @ (rows.mT @ mean @ columns * scale) @ columns.mT
            state["row_covariance"].lerp_(slopes @ slopes.mT, share)
            state["column_covariance"].lerp_(slopes.mT @ slopes, share)
            torch._foreach_mul_(weights, 1 - MATRIX_DECAY * group["lr"])
            torch._foreach_sub_(weights, updates.reshape(-1, *weights[0].shape).unbind())

    @torch.no_grad()
    def realign(self, step: int) -> None:
        """Now and then, one power iteration. It is apart from `step` because a CUDA graph cannot record it."""
        if step > REALIGN_EVERY and step % REALIGN_EVERY:
            return
        for state in self.state.values():
            for side, axis in (("row", 1), ("column", 2)):
                axes = state[f"{side}_axes"]
                images = state[f"{side}_covariance"] @ axes
                order = (images * axes).sum(1).argsort(dim=-1, descending=True, stable=True)
                state["square"].copy_(state["square"].take_along_dim(order.unsqueeze(3 - axis), axis))
                axes.copy_(torch.linalg.qr(images.take_along_dim(order[:, None], 2)).Q)
