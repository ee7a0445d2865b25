"""A network under training, with everything that a checkpoint holds."""

import copy
import pickle
from dataclasses import asdict
from pathlib import Path

import torch
from torch import Tensor, nn

from training.errors import InputError
from training.loss import loss_weights, negative_snr
from training.mixer import Batch
from training.model import Config, Separator
from training.optimisers import optimisers_for
from training.schedule import rate_factor

CAUSAL_EVERY = 3  # steps; these leave out the backward LSTMs, so that the same weights also run live
LARGEST_GRADIENT = 3.0


class Trainer:
    def __init__(self, model: Separator, device: torch.device) -> None:
        self.device = device
        self.average = copy.deepcopy(model).to(device)  # a running average of the weights, which is what gets saved
        self.model = model.to(device).train()
        self.optimisers = optimisers_for(self.model)
        self.steps, self.minutes, self.progress = 0, 0.0, 0.0

    def step(self, batch: Batch, peak_rate: float) -> Tensor:
        """Learns from one batch, and returns the weighted SNR of each stem in dB."""
        self.steps += 1
        batch = Batch(*(tensor.to(self.device) for tensor in batch))
        masks = self.model(batch.inputs, self.steps % CAUSAL_EVERY == 0)
        loss = (negative_snr(masks, batch) * loss_weights(batch)).mean(0)
        self.model.zero_grad()
        torch.autograd.backward(loss.mean())
        nn.utils.clip_grad_norm_(self.model.parameters(), LARGEST_GRADIENT, error_if_nonfinite=True)
        for optimiser in self.optimisers:
            optimiser.param_groups[0]["lr"] = peak_rate * rate_factor(self.steps, self.progress)
            optimiser.step()
        self._update_average()
        return -loss.detach()

    def _update_average(self) -> None:
        for mean, value in zip(self.average.state_dict().values(), self.model.state_dict().values(), strict=True):
            if mean.is_floating_point():
                mean.lerp_(value, max(20 / (self.steps + 20), 0.002))

    def _parts(self) -> list[nn.Module | torch.optim.Optimizer]:
        return [self.model, self.average, *self.optimisers]

    def save_checkpoint(self, path: Path) -> None:
        states, partial = [part.state_dict() for part in self._parts()], path.with_suffix(".part")
        torch.save((asdict(self.model.config), self.steps, self.minutes, self.progress, states), partial)
        partial.replace(path)

    @classmethod
    def from_checkpoint(cls, path: Path, device: torch.device) -> "Trainer":
        try:
            config, steps, minutes, progress, states = torch.load(path, device)
            trainer = cls(Separator(Config(**config)), device)
            for part, state in zip(trainer._parts(), states, strict=True):
                part.load_state_dict(state)
        except (RuntimeError, ValueError, TypeError, EOFError, pickle.UnpicklingError) as error:
            raise InputError(f"{path}: not a checkpoint of this network ({type(error).__name__})") from None
        trainer.steps, trainer.minutes, trainer.progress = steps, minutes, progress
        return trainer
