"""Compiles the C++ in this folder for the processor at hand, and calls it."""

import ctypes
import os
import subprocess
import sys
import tempfile
from functools import cache
from pathlib import Path

import torch
from torch import Tensor

FOLDER = Path(__file__).parent
FLAGS = ("-std=c++20", "-O3", "-march=native", "-ffp-contract=fast", "-fopenmp", "-shared", "-fPIC", "-Wno-psabi")
WIDTHS = (16, 32, 48, 64)  # the numbers of channels that `with_width` knows


@cache
def library() -> ctypes.CDLL | None:
    """Nothing if it cannot be built, and then plain PyTorch serves."""
    sources = "".join(f'#include "{path}"\n' for path in sorted(FOLDER.glob("*.cpp")))
    with tempfile.TemporaryDirectory() as folder:
        path = f"{folder}/kernels.so"
        command = [os.environ.get("CXX", "c++"), *FLAGS, f"-I{FOLDER.parents[1]}", "-o", path, "-xc++", "-"]
        try:
            subprocess.run(command, input=sources, text=True, capture_output=True, check=True)
            return ctypes.CDLL(path)
        except (OSError, subprocess.CalledProcessError) as error:
            cause = getattr(error, "stderr", None) or error
            print(f"{command[0]} could not build {FOLDER}, so training will be slower: {cause}", file=sys.stderr)
            return None


def serves(x: Tensor) -> bool:
    return x.is_cpu and x.dtype == torch.float32 and library() is not None


def call(name: str, *arguments: Tensor | int) -> None:
    """A tensor goes as the address of its first element, and a number as an `Index`."""
    getattr(library(), name)(
        *(ctypes.c_void_p(x.data_ptr()) if isinstance(x, Tensor) else ctypes.c_ssize_t(x) for x in arguments)
    )
