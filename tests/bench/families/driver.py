"""What speed.py and agreement.py share: the form of a case, and the finding of cases by name.

A family is a module in this folder that lists its published networks in `CASES`.
"""

import importlib
import re
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import torch
from torch import Tensor, nn

HERE = Path(__file__).resolve().parent
ROOT = HERE.parents[2]
RATE = 44100
FAMILIES = ("scnet", "roformer", "htdemucs", "mdx23c")


@dataclass(frozen=True)
class Case:
    """A network as its makers' package builds it, with random weights."""

    name: str  # as in the catalogue
    parameters: int | None  # as published
    chunk: int  # in frames
    stems: list[str]  # that `forward` gives, in order
    build: Callable[[], nn.Module]
    # Writes the makers' files into a folder. Returns the weights' path, and then "--config" and a path if it has one.
    save: Callable[[nn.Module, Path], list[str]]
    forward: Callable[[nn.Module, Tensor], Tensor]  # one chunk: [2, n] to [stems, 2, n]
    whole: Callable[[nn.Module, Tensor], Tensor] | None = None  # the same, through the makers' own chunking
    memory_mb: int | None = None  # the most that Unbraid may use on several chunks
    short_chunk: int | None = None  # a length that it also takes, for a quicker look
    bound_db: float = 90  # for one chunk in `exact`


def cases_named(names):
    """All of them if there are no names."""
    modules = [importlib.import_module(family) for family in FAMILIES]
    cases = {case.name: case for module in modules for case in module.CASES}
    unknown = set(names) - set(cases)
    if unknown:
        raise SystemExit(f"no case is called {', '.join(sorted(unknown))}; there are {', '.join(cases)}")
    return [cases[name] for name in names or cases]


def seeded_network(case):
    torch.manual_seed(0)
    return case.build().eval()


def signal_of(frames):
    """Tones over noise. A RoFormer needs a floor in every band, or it would amplify rounding errors."""
    generator = torch.Generator().manual_seed(1)
    seconds = torch.arange(frames) / RATE
    tones = torch.sin(2 * torch.pi * torch.tensor([[110.0], [660.0]]) * seconds) * torch.cos(3 * seconds)
    return 0.2 * tones + 0.05 * torch.randn(2, frames, generator=generator)


def agreement_db(expected, actual):
    expected, actual = np.asarray(expected, np.float64), np.asarray(actual, np.float64)
    return 10 * np.log10(np.square(expected).sum() / max(np.square(expected - actual).sum(), 1e-300))


def processor_name():
    match = re.search(r"model name\s*: (.*)", Path("/proc/cpuinfo").read_text())
    return match[1] if match else "this processor"
