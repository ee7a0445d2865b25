"""The training objective."""

import torch
from torch import Tensor

from training.mixer import Batch

FLOOR = 3e-3  # errors below this share of the mixture's energy stop counting
STEM_WEIGHTS = (1, 1, 1, 1.5)  # the voice is the stem most asked for
SILENT_WEIGHT = 0.4  # silence is so easy to score on that, at full weight, it teaches the masks to be timid
BACKING_WEIGHTS = (0, 0, 0.5, 1.5)  # a finished instrumental says only what is not a voice


def negative_snr(masks: Tensor, batch: Batch) -> Tensor:
    """In dB, [example, stem]. Expanding |mask * mixture - stem|^2 spares the inverse STFT."""
    whole = batch.whole_backing[:, None]
    other = torch.where(whole[..., None, None], 1 - masks[:, 3:], masks[:, 2:3])
    masks = torch.cat([masks[:, :2], other, masks[:, 3:]], 1)
    error = (masks * (masks * batch.power[:, None] - 2 * batch.cross)).sum((2, 3)) + batch.energy
    floor = FLOOR * batch.power.sum((1, 2))[:, None] + 1e-6
    return 10 * torch.log10((error.clamp(min=0) + floor) / (batch.energy + floor))


def loss_weights(batch: Batch) -> Tensor:
    """[example, stem]."""
    backing, stems = batch.energy.new_tensor(BACKING_WEIGHTS), batch.energy.new_tensor(STEM_WEIGHTS)
    return torch.where(batch.whole_backing[:, None], backing, stems) * torch.where(batch.energy > 0, 1, SILENT_WEIGHT)
