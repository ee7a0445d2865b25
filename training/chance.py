"""Random draws that several modules share."""

from bisect import bisect
from collections.abc import Mapping, Sequence
from itertools import accumulate
from typing import TypeVar

import numpy as np

from training.audio import Array, Random

T = TypeVar("T")


def pick(rng: Random, choices: Sequence[T]) -> T:
    return choices[int(rng.integers(len(choices)))]


def pick_weighted(rng: Random, weights: Mapping[T, float]) -> T:
    bounds = list(accumulate(weights.values()))
    return list(weights)[bisect(bounds, rng.random() * bounds[-1], hi=len(bounds) - 1)]


def log_uniform(rng: Random, low: float, high: float) -> float:
    return float(low * (high / low) ** rng.random())


def smooth_noise(rng: Random, length: int, spacing: float) -> Array:
    """A random curve of about unit deviation with one knot every `spacing` points."""
    knots = rng.standard_normal(int(length / spacing) + 2)
    return np.interp(np.arange(length) / spacing, np.arange(len(knots)), knots)
