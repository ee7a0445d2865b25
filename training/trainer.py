"""A network under training, with everything that a checkpoint holds."""

import copy
import pickle
from dataclasses import asdict
from pathlib import Path

import torch
from torch import Tensor, nn

from training.cpu import filters as cpu_filters
from training.cpu.library import serves
from training.errors import InputError
from training.fusing import fused_on_gpu
from training.gpu import Replayed
from training.loss import Batch, errors, estimate, mean_sdr, objective
from training.model import Config, Separator
from training.optimisers import optimisers_for, set_rate
from training.schedule import rate_factor
from training.soap import Soap

CAUSAL_EVERY = 4  # examples; these leave out the backward LSTMs, so that the same weights also run live
LARGEST_GRADIENT = 3.0
CHECKPOINT_VERSION = 2  # it follows the states; version 1 gave none


@fused_on_gpu
def separate(model: Separator, causal: Tensor, inputs: Tensor, *sums: Tensor) -> tuple[Tensor, Tensor]:
    if model.config.filters and serves(inputs):
        return cpu_filters.estimate(model.logits(inputs, causal), *sums)
    with torch.autocast("cuda", torch.bfloat16, enabled=inputs.is_cuda):
        weights = model(inputs, causal)
    return estimate(weights, *sums)


def floats_of(model: nn.Module) -> list[Tensor]:
    return [tensor for tensor in model.state_dict().values() if tensor.is_floating_point()]


class Trainer:
    def __init__(self, model: Separator, device: torch.device) -> None:
        self.device = device
        self.average = copy.deepcopy(model).to(device)  # a running average of the weights, which is what gets saved
        self.model = model.to(device).train()
        self.optimisers = optimisers_for(self.model, Soap)
        self.steps, self.minutes, self.progress = 0, 0.0, 0.0
        self._replayed = Replayed(self._learn)
        self._averaged, self._current = floats_of(self.average), floats_of(self.model)

    def step(self, batch: Batch, peak_rate: float) -> Tensor:
        """Learns from one batch, and returns the SDR of each stem in dB."""
        self.steps += 1
        for optimiser in self.optimisers:
            set_rate(optimiser, peak_rate * rate_factor(self.steps, self.progress))
        sdrs = self._replayed(torch.full((), self.steps, device=self.device), *batch)
        for optimiser in self.optimisers:
            if isinstance(optimiser, Soap):
                optimiser.realign(self.steps)
        return sdrs

    def _learn(self, step: Tensor, *tensors: Tensor) -> Tensor:
        batch = Batch(*tensors)
        causal = (torch.arange(len(batch.inputs), device=self.device) + step) % CAUSAL_EVERY == 0
        self.model.zero_grad()
        error = errors(*separate(self.model, causal, batch.inputs, batch.low_mixture, batch.power, batch.cross), batch)
        torch.autograd.backward(objective(error, batch))
        nn.utils.clip_grad_norm_(self.model.parameters(), LARGEST_GRADIENT)
        for optimiser in self.optimisers:
            optimiser.step()
        changes = torch._foreach_sub(self._current, self._averaged)
        torch._foreach_mul_(changes, (20 / (step + 20)).clamp(min=0.002))
        torch._foreach_add_(self._averaged, changes)
        return mean_sdr(error, batch)

    def has_diverged(self) -> bool:
        return not all(tensor.isfinite().all() for tensor in self._current)

    def _parts(self) -> list[nn.Module | torch.optim.Optimizer]:
        return [self.model, self.average, *self.optimisers]

    def save_checkpoint(self, path: Path) -> None:
        states, partial = [part.state_dict() for part in self._parts()], path.with_suffix(".part")
        torch.save(
            (asdict(self.model.config), self.steps, self.minutes, self.progress, states, CHECKPOINT_VERSION), partial
        )
        partial.replace(path)

    @classmethod
    def from_checkpoint(cls, path: Path, device: torch.device) -> "Trainer":
        try:
            config, steps, minutes, progress, states, *version = torch.load(path, device)
            if version > [CHECKPOINT_VERSION]:
                raise InputError(f"{path}: a checkpoint of version {version[0]}, which needs a later Unbraid")
            trainer = cls(Separator(Config(**config)), device)
            for part, state in zip(trainer._parts(), states, strict=True):
                part.load_state_dict(state)
        except (RuntimeError, ValueError, TypeError, EOFError, pickle.UnpicklingError) as error:
            raise InputError(f"{path}: not a checkpoint of this network ({type(error).__name__})") from None
        trainer.steps, trainer.minutes, trainer.progress = steps, minutes, progress
        return trainer
