"""An LSTM along axis 1 of [outer, step, inner, channel], which is swept where it lies."""

import math
from typing import Any

import torch
from torch import Tensor, nn

from training.cpu.library import call

TILE = 32  # sequences, as in lstm.cpp


class Recurrence(torch.autograd.Function):
    @staticmethod
    def forward(ctx: Any, x: Tensor, weights: Tensor, biases: Tensor, reverse: bool) -> Tensor:
        """`weights` is [direction, gate unit, input and hidden unit]."""
        directions, width = len(weights), x.shape[3]
        hidden, memos = x.new_empty(*x.shape[:3], directions, width), x.new_empty(directions, 3 * x.numel())
        ctx.layouts = [(*x.shape, reverse != bool(way), directions * width) for way in range(directions)]
        for way, layout in enumerate(ctx.layouts):
            call("lstm_forward", *layout, x, weights[way].T.contiguous(), biases[way], hidden[..., way, :], memos[way])
        ctx.save_for_backward(x, weights, hidden, memos)
        return hidden

    @staticmethod
    def backward(ctx: Any, hidden_slopes: Tensor) -> tuple[Tensor, Tensor, Tensor, None]:
        x, weights, hidden, memos = ctx.saved_tensors
        outer, _, inner, width = x.shape
        hidden_slopes, x_slopes = hidden_slopes.contiguous(), torch.zeros_like(x)
        tiles = x.new_zeros(len(weights), math.ceil(outer * inner / TILE), 2 * width + 1, 4 * width)
        for way, layout in enumerate(ctx.layouts):
            known = x, weights[way], hidden[..., way, :], memos[way], hidden_slopes[..., way, :]
            call("lstm_backward", *layout, *known, x_slopes, tiles[way])
        slopes = tiles.sum(1)
        return x_slopes, slopes[:, :-1].mT, slopes[:, -1], None


def run_lstm(lstm: nn.LSTM, x: Tensor, reverse: bool) -> Tensor:
    weights = torch.stack([torch.cat(way[:2], 1) for way in lstm.all_weights])  # type: ignore[arg-type]
    biases = torch.stack([way[2] + way[3] for way in lstm.all_weights])
    return Recurrence.apply(x.contiguous(), weights, biases, reverse).flatten(3)  # type: ignore[no-untyped-call]
