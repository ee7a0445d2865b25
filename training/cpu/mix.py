"""Takes stems from their passages, sets their levels and sums them up, in one pass."""

from torch import Tensor

from training.cpu.library import call
from training.loss import Sums
from training.spectrum import LINEAR_ROWS, ROW_WIDTHS


def mixed_sums(spectra: Tensor, sources: Tensor, gains: Tensor, ducking: Tensor) -> Sums:
    lines, widths = (*sources.shape, *spectra.shape[2:4]), ROW_WIDTHS[LINEAR_ROWS:]  # example, stem, channel, frame
    mixture = spectra.new_empty(len(sources), *spectra.shape[2:])
    low, cross, energy = (spectra.new_empty(*lines, *shape) for shape in ((LINEAR_ROWS, 2), widths.shape, (2,)))
    known = (part.contiguous() for part in (spectra, sources, gains.repeat_interleave(2, -1), ducking, widths))
    call("mix_sums", len(sources), lines[-1], *known, mixture, low, cross, energy)
    return Sums(mixture, low, cross, energy.sum((2, 3)))
