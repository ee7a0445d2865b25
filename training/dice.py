"""Random draws for a batch of sounds, made on the device that holds them."""

import numpy as np
import torch
from numpy.typing import ArrayLike
from torch import Tensor
from torch.nn import functional


class Dice:
    """Shapes are [count, 1, 1] unless said otherwise, to go with audio [count, channel, sample]."""

    def __init__(self, seed: int, device: torch.device) -> None:
        self.device = device
        self.rng = np.random.default_rng(seed)  # for choices that steer the code, so that it never waits for a GPU
        self.generator = torch.Generator(device).manual_seed(seed)

    def send(self, values: ArrayLike, dtype: torch.dtype = torch.float32) -> Tensor:
        return torch.as_tensor(np.asarray(values), dtype=dtype).to(self.device, non_blocking=True)

    def noise(self, *shape: int) -> Tensor:
        return torch.randn(shape, generator=self.generator, device=self.device)

    def normal(self, count: int, mean: float, deviation: float) -> Tensor:
        return mean + deviation * self.noise(count, 1, 1)

    def uniform(self, count: int, low: float, high: float, channels: int = 1) -> Tensor:
        return torch.empty(count, channels, 1, device=self.device).uniform_(low, high, generator=self.generator)

    def log_uniform(self, count: int, low: float, high: float, channels: int = 1) -> Tensor:
        return self.uniform(count, np.log(low), np.log(high), channels).exp()

    def flips(self, count: int, chance: float) -> Tensor:
        return self.uniform(count, 0, 1) < chance

    def curves(self, count: int, knots: int, length: int, channels: int = 1) -> Tensor:
        """[count, channels, length]: lines between random knots of unit deviation."""
        return functional.interpolate(self.noise(count, channels, knots), length, mode="linear", align_corners=True)

    def some(self, count: int, chance: float) -> Tensor:
        """Indices, each with this chance. Their number hardly varies, which spares planning FFTs of new sizes."""
        return self.send(self.rng.permutation(count)[: int(count * chance + self.rng.random())], torch.long)
