"""One direction of an LSTM as Triton kernels, which keep a block of sequences on one processor for every step.

Tensors are [outer, step, inner, channel], and each (outer, inner) is a sequence, so that either axis of the network's
tensors can be swept where it lies.
"""

from typing import Any

import torch
import torch._dynamo
import triton
import triton.language as tl
from torch import Tensor

SEQUENCES_IN_BLOCK = 16

torch._dynamo.config.allow_rnn = True  # or torch.compile would not even read an LSTM's weights


@triton.jit
def tanh(x: tl.tensor) -> tl.tensor:
    return 2 * tl.sigmoid(2 * x) - 1


@triton.jit
def first_positions(sequences: int, steps: tl.constexpr, inner: tl.constexpr, block: tl.constexpr) -> tl.tensor:
    """[block, 1]. A block that runs past the last sequence repeats it."""
    sequence = tl.minimum(tl.program_id(0) * block + tl.arange(0, block), sequences - 1).to(tl.int64)
    return (sequence // inner * steps * inner + sequence % inner)[:, None]


@triton.jit
def forward_kernel(
    sums: tl.tensor,
    weight: tl.tensor,
    hidden_out: tl.tensor,
    cells_out: tl.tensor,
    gates_out: tl.tensor,
    sequences: int,
    steps: tl.constexpr,
    inner: tl.constexpr,
    reverse: tl.constexpr,
    units: tl.constexpr,
    block: tl.constexpr,
) -> None:
    first, unit = first_positions(sequences, steps, inner, block), tl.arange(0, units)[None, :]
    matrix = weight + unit * units + tl.arange(0, units)[:, None]
    to_admit, to_keep = tl.load(matrix), tl.load(matrix + units * units)
    to_candidate, to_emit = tl.load(matrix + 2 * units * units), tl.load(matrix + 3 * units * units)
    hidden, cell = tl.zeros((block, units), to_admit.dtype), tl.zeros((block, units), tl.float32)
    for done in tl.range(steps, num_stages=3):
        position = first + (steps - 1 - done if reverse else done) * inner
        gate = position * (4 * units) + unit
        admit = tl.sigmoid(tl.load(sums + gate) + tl.dot(hidden, to_admit))
        keep = tl.sigmoid(tl.load(sums + gate + units) + tl.dot(hidden, to_keep))
        candidate = tanh(tl.load(sums + gate + 2 * units) + tl.dot(hidden, to_candidate))
        emit = tl.sigmoid(tl.load(sums + gate + 3 * units) + tl.dot(hidden, to_emit))
        cell = keep * cell + admit * candidate
        hidden = (emit * tanh(cell)).to(to_admit.dtype)
        tl.store(hidden_out + position * units + unit, hidden)
        tl.store(cells_out + position * units + unit, cell)
        tl.store(gates_out + gate, admit)
        tl.store(gates_out + gate + units, keep)
        tl.store(gates_out + gate + 2 * units, candidate)
        tl.store(gates_out + gate + 3 * units, emit)


@triton.jit
def backward_kernel(
    hidden_slopes: tl.tensor,
    weight: tl.tensor,
    cells: tl.tensor,
    gates: tl.tensor,
    slopes_out: tl.tensor,
    sequences: int,
    steps: tl.constexpr,
    inner: tl.constexpr,
    reverse: tl.constexpr,
    units: tl.constexpr,
    block: tl.constexpr,
) -> None:
    first, unit = first_positions(sequences, steps, inner, block), tl.arange(0, units)[None, :]
    matrix = weight + tl.arange(0, units)[:, None] * units + unit
    to_admit, to_keep = tl.load(matrix), tl.load(matrix + units * units)
    to_candidate, to_emit = tl.load(matrix + 2 * units * units), tl.load(matrix + 3 * units * units)
    carried, cell_slope = tl.zeros((block, units), tl.float32), tl.zeros((block, units), tl.float32)
    for done in range(steps):
        position = first + (done if reverse else steps - 1 - done) * inner
        gate, here = position * (4 * units) + unit, position * units + unit
        admit, keep = tl.load(gates + gate).to(tl.float32), tl.load(gates + gate + units).to(tl.float32)
        candidate = tl.load(gates + gate + 2 * units).to(tl.float32)
        emit = tl.load(gates + gate + 3 * units).to(tl.float32)
        squashed = tanh(tl.load(cells + here).to(tl.float32))
        earlier = tl.load(cells + here + (inner if reverse else -inner) * units, done < steps - 1, 0).to(tl.float32)
        hidden_slope = tl.load(hidden_slopes + here) + carried
        cell_slope += hidden_slope * emit * (1 - squashed * squashed)
        admit_slope = (cell_slope * candidate * admit * (1 - admit)).to(to_admit.dtype)
        keep_slope = (cell_slope * earlier * keep * (1 - keep)).to(to_admit.dtype)
        candidate_slope = (cell_slope * admit * (1 - candidate * candidate)).to(to_admit.dtype)
        emit_slope = (hidden_slope * squashed * emit * (1 - emit)).to(to_admit.dtype)
        cell_slope *= keep
        carried = tl.dot(keep_slope, to_keep, tl.dot(admit_slope, to_admit))
        carried = tl.dot(emit_slope, to_emit, tl.dot(candidate_slope, to_candidate, carried))
        tl.store(slopes_out + gate, admit_slope)
        tl.store(slopes_out + gate + units, keep_slope)
        tl.store(slopes_out + gate + 2 * units, candidate_slope)
        tl.store(slopes_out + gate + 3 * units, emit_slope)


def launch(kernel: Any, reverse: bool, *tensors: Tensor) -> None:
    outer, steps, inner, channels = tensors[-1].shape
    grid = (triton.cdiv(outer * inner, SEQUENCES_IN_BLOCK),)
    dense = [tensor.contiguous() for tensor in tensors]
    kernel[grid](*dense, outer * inner, steps, inner, reverse, channels // 4, SEQUENCES_IN_BLOCK)


def empty_states(sums: Tensor, weight: Tensor, _reverse: bool) -> tuple[Tensor, Tensor, Tensor]:
    shape = (*sums.shape[:-1], weight.shape[1])
    return sums.new_empty(shape), sums.new_empty(shape, dtype=torch.half), sums.new_empty(sums.shape, dtype=torch.half)


@torch.library.custom_op("unbraid::recur", mutates_args=())
def recur(sums: Tensor, weight: Tensor, reverse: bool) -> tuple[Tensor, Tensor, Tensor]:
    """The gates' sums from the input, and the recurrent weights, to the hidden states, the cells and the gates."""
    states = empty_states(sums, weight, reverse)
    launch(forward_kernel, reverse, sums, weight, *states)
    return states


@torch.library.custom_op("unbraid::recur_slopes", mutates_args=())
def recur_slopes(hidden_slopes: Tensor, weight: Tensor, cells: Tensor, gates: Tensor, reverse: bool) -> Tensor:
    slopes = weight.new_empty(gates.shape)
    launch(backward_kernel, reverse, hidden_slopes, weight, cells, gates, slopes)
    return slopes


def remember(ctx: Any, inputs: tuple[Tensor, Tensor, bool], output: tuple[Tensor, Tensor, Tensor]) -> None:
    ctx.reverse = inputs[2]
    ctx.mark_non_differentiable(*output[1:])
    ctx.set_materialize_grads(False)
    ctx.save_for_backward(inputs[1], *output)


def differentiate(ctx: Any, hidden_slopes: Tensor, *_: Tensor) -> tuple[Tensor, Tensor, None]:
    weight, hidden, cells, gates = ctx.saved_tensors
    slopes = recur_slopes(hidden_slopes, weight, cells, gates, ctx.reverse)
    earlier = torch.nn.functional.pad(hidden, (0, 0, 0, 0, -1, 1) if ctx.reverse else (0, 0, 0, 0, 1, -1))
    return slopes, slopes.flatten(0, 2).T @ earlier.flatten(0, 2), None


recur.register_fake(lambda sums, weight, reverse: empty_states(sums, weight, reverse))
recur.register_autograd(differentiate, setup_context=remember)
recur_slopes.register_fake(lambda _slopes, weight, _cells, gates, _reverse: weight.new_empty(gates.shape))


def run_lstm(lstm: torch.nn.LSTM, x: Tensor, reverse: bool) -> Tensor:
    """What `lstm` gives along axis 1. Its width must be a power of two from 16."""
    directions = []
    for suffix in ("l0", "l0_reverse")[: 1 + lstm.bidirectional]:
        bias = getattr(lstm, f"bias_ih_{suffix}") + getattr(lstm, f"bias_hh_{suffix}")
        sums = torch.nn.functional.linear(x, getattr(lstm, f"weight_ih_{suffix}"), bias)
        weight = getattr(lstm, f"weight_hh_{suffix}").to(sums.dtype)
        directions.append(recur(sums, weight, reverse != (suffix != "l0"))[0])
    return torch.cat(directions, -1) if lstm.bidirectional else directions[0]
