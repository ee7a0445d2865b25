"""Turns the network's output into stems.

A stem is a weighted sum of versions of the mixture, with weights for each frame and row. The first weight is a plain
mask. The others can turn the phase, move a sound within its frame or its bin, and cancel what lies to one side, which
parts sounds that a mask cannot. They sum to zero over the stems, so the stems still sum to the mixture. Above the
linear rows, only the first two terms apply.
"""

import torch
from torch import Tensor

from training.spectrum import LINEAR_ROWS, ROW_WIDTHS, moved_on, moved_up, quarter_turned

TERMS = 8


def term_weights(logits: Tensor) -> Tensor:
    """[..., term, stem] in and out. Each further term is the masks' derivative along its own logits."""
    masks, further = logits[..., :1, :].softmax(-1), logits[..., 1:, :]
    return torch.cat([masks, masks * (further - (masks * further).sum(-1, keepdim=True))], -2)


def low_terms(mixture: Tensor) -> Tensor:
    """A spectrum to its versions, [..., TERMS, channel, frame, LINEAR_ROWS, 2]."""
    low = mixture[..., :LINEAR_ROWS, :]
    side, nothing = low[..., 1, :, :, :], torch.zeros_like(low[..., 0, :, :, :])
    below, above, before, after = moved_up(low, 1), moved_up(low, -1), moved_on(low, 1), moved_on(low, -1)
    terms = [
        low,
        torch.stack([nothing, side], -4),
        torch.stack([side, nothing], -4),
        quarter_turned(low),
        below + above,
        quarter_turned(below - above),
        before + after,
        quarter_turned(before - after),
    ]
    return torch.stack(terms, -5)


def low_stems(weights: Tensor, terms: Tensor) -> Tensor:
    """Weights [example, frame, row, term, stem] and `low_terms` to [example, stem, channel, frame, bin, 2]."""
    factors = weights[:, :, :LINEAR_ROWS].permute(3, 0, 4, 1, 2)[:, :, :, None, :, :, None]
    products = [factor * term[:, None] for factor, term in zip(factors.unbind(), terms.unbind(1), strict=False)]
    return sum(products[1:], products[0])


def high_masks(weights: Tensor) -> Tensor:
    """Weights [example, frame, row, term, stem] to [example, stem, channel, frame, pooled row]."""
    high = weights[:, :, LINEAR_ROWS:]
    return torch.stack([high[..., 0, :], high[..., :2, :].sum(-2)], 1).permute(0, 4, 1, 2, 3)


def stem_spectra(weights: Tensor, mixture: Tensor) -> Tensor:
    """[example, stem, channel, frame, bin, 2] from weights [example, frame, row, term, stem]."""
    masks = high_masks(weights).repeat_interleave(ROW_WIDTHS[LINEAR_ROWS:], -1)[..., None]
    return torch.cat([low_stems(weights, low_terms(mixture)), masks * mixture[:, None, ..., LINEAR_ROWS:, :]], -2)
