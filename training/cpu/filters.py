"""`loss.estimate` in one pass, which never writes out the weights or the terms."""

from typing import Any

import torch
from torch import Tensor

from training.cpu.library import call


class Estimate(torch.autograd.Function):
    @staticmethod
    def forward(ctx: Any, logits: Tensor, mixture: Tensor, power: Tensor, cross: Tensor) -> tuple[Tensor, Tensor]:
        low, high = mixture.new_empty(*cross.shape[:4], *mixture.shape[-2:]), cross.new_zeros(cross.shape[:4])
        call("filters_forward", *logits.shape[:2], logits, mixture, power, cross, low, high)
        ctx.save_for_backward(logits, mixture, power, cross)
        return low, high.sum((2, 3))

    @staticmethod
    def backward(ctx: Any, *slopes: Tensor) -> tuple[Tensor, None, None, None]:
        logits, *others = ctx.saved_tensors
        out = torch.empty_like(logits)
        call("filters_backward", *logits.shape[:2], logits, *others, *(part.contiguous() for part in slopes), out)
        return out, None, None, None


def estimate(logits: Tensor, mixture: Tensor, power: Tensor, cross: Tensor) -> tuple[Tensor, Tensor]:
    """For a network with filters."""
    return Estimate.apply(*(part.contiguous() for part in (logits, mixture, power, cross)))  # type: ignore[no-untyped-call]
