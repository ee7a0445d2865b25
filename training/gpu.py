"""Keeps a GPU busy, which thousands of small operations launched from Python do not. On a CPU it does nothing."""

from collections.abc import Callable

import torch
from torch import Tensor

CALLS_BEFORE_RECORDING = 3  # they compile, tune and allocate, none of which can be recorded


class Replayed:
    """Records a function of tensors as a CUDA graph. Their sizes must not change, and it must not wait for the GPU."""

    def __init__(self, function: Callable[..., Tensor]) -> None:
        self.function = function
        self.calls = 0
        self.stream: torch.cuda.Stream | None = None
        self.recording: tuple[torch.cuda.CUDAGraph, list[Tensor], Tensor] | None = None

    def __call__(self, *arguments: Tensor) -> Tensor:
        if not arguments[0].is_cuda:
            return self.function(*arguments)
        self.calls += 1
        if self.calls <= CALLS_BEFORE_RECORDING:
            return self._rehearse(arguments)
        if self.recording is None:
            graph, inputs = torch.cuda.CUDAGraph(), [argument.clone() for argument in arguments]
            with torch.cuda.graph(graph, stream=self.stream):
                self.recording = graph, inputs, self.function(*inputs)
        graph, inputs, output = self.recording
        for kept, argument in zip(inputs, arguments, strict=True):
            kept.copy_(argument)
        graph.replay()
        return output.clone()

    def _rehearse(self, arguments: tuple[Tensor, ...]) -> Tensor:
        """On the stream that will be recorded, which cannot be the default one."""
        self.stream = self.stream or torch.cuda.Stream()
        torch.cuda.synchronize()
        with torch.cuda.stream(self.stream):
            output = self.function(*arguments)
        torch.cuda.synchronize()
        return output
