"""Has torch.compile join many small operations into a few kernels, where that pays."""

from collections.abc import Callable
from functools import cache, wraps
from typing import ParamSpec, TypeVar

import torch

from training.cpu.library import library

Arguments = ParamSpec("Arguments")
Result = TypeVar("Result")


def fused_on_gpu(function: Callable[Arguments, Result]) -> Callable[Arguments, Result]:
    """It must do no complex arithmetic."""
    return torch.compile(function, dynamic=False) if torch.cuda.is_available() else function


def fused(function: Callable[Arguments, Result], varying_sizes: bool = False) -> Callable[Arguments, Result]:
    """Also on a CPU, if there is a C++ compiler, which the first call finds out."""

    @cache
    def best() -> Callable[Arguments, Result]:
        return torch.compile(function, dynamic=varying_sizes) if torch.cuda.is_available() or library() else function

    @wraps(function)
    def call_best(*arguments: Arguments.args, **keywords: Arguments.kwargs) -> Result:
        return (function if torch.compiler.is_compiling() else best())(*arguments, **keywords)

    return call_best
