"""Batch norm and ReLU in one, as they are during training."""

import math
from typing import Any

import torch
from torch import Tensor, nn

from training.cpu.library import call

BLOCK = 1024  # positions, as in norm.cpp


def means(kernel: str, x: Tensor, *others: Tensor) -> Tensor:
    """[2, channel] in double precision."""
    sums = x.new_empty(math.ceil(len(x) / BLOCK), 2, x.shape[1])
    call(kernel, *x.shape, x, *others, sums)
    return sums.double().sum(0) / len(x)


class NormAndRelu(torch.autograd.Function):
    @staticmethod
    def forward(ctx: Any, x: Tensor, weight: Tensor, bias: Tensor, norm: nn.BatchNorm2d) -> Tensor:
        """`x` is [position, channel]."""
        mean, square = means("norm_moments", x)
        variance = (square - mean * mean).clamp(min=0)
        precision, out = (variance + norm.eps).rsqrt(), torch.empty_like(x)
        scaling = torch.stack([weight * precision, bias - mean * weight * precision]).float()
        call("norm_forward", *x.shape, x, scaling, out)
        running_mean, running_variance, batches = norm.buffers()
        assert norm.momentum is not None
        running_mean.lerp_(mean.float(), norm.momentum)
        running_variance.lerp_(variance.float() * len(x) / (len(x) - 1), norm.momentum)
        batches += 1
        ctx.save_for_backward(x, scaling, mean, precision)
        return out

    @staticmethod
    def backward(ctx: Any, slopes: Tensor) -> tuple[Tensor, Tensor, Tensor, None]:
        x, scaling, mean, precision = ctx.saved_tensors
        slopes, out = slopes.contiguous(), torch.empty_like(x)
        level, product = means("norm_slope_moments", x, scaling, slopes)
        tilt = (product - level * mean) * precision
        correction = scaling[0] * torch.stack([tilt * precision, level - tilt * precision * mean]).float()
        call("norm_backward", *x.shape, x, scaling, slopes, correction, out)
        return out, tilt.float() * len(x), level.float() * len(x), None


def norm_and_relu(norm: nn.BatchNorm2d, x: Tensor) -> Tensor:
    """[example, channel, frame, row] in and out."""
    positions = x.permute(0, 2, 3, 1).contiguous()
    out = NormAndRelu.apply(positions.flatten(0, 2), norm.weight, norm.bias, norm)  # type: ignore[no-untyped-call]
    return out.view(positions.shape).permute(0, 3, 1, 2)
