"""The training objective: the error of each stem's sound.

Over the linear rows it is taken from the waveform, so the network may count on overlapping frames to cancel each
other. Above them, expanding |mask * mixture - stem|^2 needs only three sums for each row.
"""

from typing import NamedTuple

import torch
from torch import Tensor

from training.filters import high_masks, low_stems, low_terms
from training.fusing import fused
from training.spectrum import LINEAR_ROWS, features, istft, pooled, product

FLOOR = 2e-3  # errors below this share of the mixture's energy stop counting
STEM_WEIGHTS = (1.5, 0.8, 0.8, 1.7)  # the voice is the stem most asked for, and the drums are the hardest
SILENT_WEIGHT = 0.5  # silence is so easy to score on that, at full weight, it teaches the masks to be timid
BACKING_WEIGHTS = (0, 0, 0, 2)  # a finished instrumental says only what is not a voice
TREBLE_WEIGHT = 0.1  # the treble holds little energy, but the ear weighs it
SPECTRUM_GAIN = 1.5 * LINEAR_ROWS  # the energy of a spectrum over that of its waveform


class Batch(NamedTuple):
    inputs: Tensor  # [example, frame, row, feature]
    low_mixture: Tensor  # [example, channel, frame, linear row, 2]
    low_stems: Tensor  # [example, stem, channel, frame, linear row, 2]
    power: Tensor  # [example, 1, channel, frame, pooled row]: |mixture|^2
    cross: Tensor  # [example, stem, channel, frame, pooled row]: Re(mixture * conj(stem))
    energy: Tensor  # [example, stem, (linear, pooled) rows]
    whole_backing: Tensor  # [example]: "other" holds a finished instrumental


class Sums(NamedTuple):
    """What a `Batch` needs to know of its stems."""

    mixture: Tensor  # [example, channel, frame, bin, 2]
    low_stems: Tensor
    cross: Tensor
    energy: Tensor


def sums_of(stems: Tensor) -> Sums:
    """From the spectra [example, stem, channel, frame, bin, 2]."""
    mixture = sum(stems.unbind(1)[1:], stems[:, 0])
    cross = pooled(product(mixture[:, None], stems))[..., LINEAR_ROWS:].contiguous()
    low, high = stems[..., :LINEAR_ROWS, :].contiguous(), stems[..., LINEAR_ROWS:, :]
    return Sums(mixture, low, cross, torch.stack([part.square().sum((4, 5)).sum((2, 3)) for part in (low, high)], -1))


@fused
def batch_of(sums: Sums, whole_backing: Tensor) -> Batch:
    mixture, low, cross, energy = sums
    low_mixture, power = mixture[..., :LINEAR_ROWS, :].contiguous(), cross.sum(1, keepdim=True)
    return Batch(features(mixture), low_mixture, low, power, cross, energy, whole_backing)


def summarise(stems: Tensor, whole_backing: Tensor) -> Batch:
    return batch_of(sums_of(stems), whole_backing)


def estimate(weights: Tensor, mixture: Tensor, power: Tensor, cross: Tensor) -> tuple[Tensor, Tensor]:
    """The stems over the linear rows, and their errors above less their own energy."""
    masks = high_masks(weights)
    return low_stems(weights, low_terms(mixture)).contiguous(), (masks * (masks * power - 2 * cross)).sum((2, 3, 4))


def errors(low: Tensor, high: Tensor, batch: Batch) -> Tensor:
    """What `estimate` gives to the energy of the errors, [example, stem, (linear, pooled) rows]."""
    low_error = SPECTRUM_GAIN * istft(low - batch.low_stems).square().sum((2, 3))
    return torch.stack([low_error, (high + batch.energy[..., 1]).clamp(min=0)], -1)


def error_share(error: Tensor, energy: Tensor) -> Tensor:
    """[example, stem] in, and out as a share of the whole example's energy."""
    return error / (energy.sum(1, keepdim=True) + 1e-3) + FLOOR


def penalty(share: Tensor) -> Tensor:
    return 10 * torch.log10(share)


def objective(error: Tensor, batch: Batch) -> Tensor:
    whole, treble = error_share(error.sum(-1), batch.energy.sum(-1)), error_share(error[..., 1], batch.energy[..., 1])
    penalties = penalty(whole) + TREBLE_WEIGHT * penalty(treble)
    penalties = penalties * torch.where(batch.energy.sum(-1) > 0, 1, SILENT_WEIGHT)
    weighted = [
        penalties[:, stem] * torch.where(batch.whole_backing, backing, plain)
        for stem, (backing, plain) in enumerate(zip(BACKING_WEIGHTS, STEM_WEIGHTS, strict=True))
    ]
    return torch.stack(weighted).mean()


def mean_sdr(error: Tensor, batch: Batch) -> Tensor:
    """[stem] in dB, over the stems that play, or NaN."""
    energy = batch.energy.sum(-1)
    known = (energy > FLOOR * energy.sum(1, keepdim=True)) & ~batch.whole_backing[:, None]
    return torch.where(known, 10 * torch.log10(energy / error.detach().sum(-1)), torch.nan).nanmean(0)
