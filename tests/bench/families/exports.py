"""Each family between its STFT and the inverse, as a module that ONNX can hold.

ONNX has no complex numbers, so the makers' own `forward` cannot be exported as it is.
"""

from contextlib import nullcontext
from types import SimpleNamespace
from unittest import mock

import torch
from torch import nn


class Core(nn.Module):
    def __init__(self, network, steps):
        super().__init__()
        self.network, self.steps = network, steps

    def forward(self, *inputs):
        return self.steps(self.network, *inputs)


def planes_of(mix, fft_size, hop, normalized=False):
    """[channel, bin, column, real or imaginary]."""
    window = torch.hann_window(fft_size)
    return torch.view_as_real(torch.stft(mix, fft_size, hop, window=window, normalized=normalized, return_complex=True))


def roformer_steps(network, x):
    x = network.band_split(x)[0]
    for along_time, across_bands in network.layers:
        x = across_bands(along_time(x.transpose(0, 1)).transpose(0, 1))
    x = getattr(network, "final_norm", nn.Identity())(x)[None]
    return torch.stack([estimator(x) for estimator in network.mask_estimators])


def roformer(network, mix):
    bins = planes_of(mix, network.stft_kwargs["n_fft"], network.stft_kwargs["hop_length"]).transpose(0, 1).flatten(0, 1)
    bins = bins[getattr(network, "freq_indices", slice(None))]
    return Core(network, roformer_steps), (bins.transpose(0, 1).flatten(1)[None].contiguous(),), nullcontext()


def scnet_steps(network, x):
    kept = []
    for level in network.encoder:
        x, *rest = level(x)
        kept.append(rest)
    x = network.separation_net(x)
    for fuse, unpack in network.decoder:
        skip, lengths, original_lengths = kept.pop()
        x = unpack(fuse(x, skip), lengths, original_lengths)
    return x


def scnet(network, mix):
    """Its FFTs over time become matrix products, since ONNX has no quick DFT of 476 points."""
    columns = (mix.shape[-1] // network.hop_length + 3) // 2 * 2
    padded = nn.functional.pad(mix, (0, (columns - 1) * network.hop_length - mix.shape[-1]))
    x = planes_of(padded, network.stft_config["n_fft"], network.hop_length, True).permute(0, 3, 1, 2).flatten(0, 1)
    basis = torch.fft.rfft(torch.eye(columns), norm="ortho")
    cosines, sines = basis.real.contiguous(), basis.imag.contiguous()
    from_real, from_imaginary = (
        torch.fft.irfft(torch.eye(basis.shape[1]) * part, norm="ortho") for part in (1 + 0j, 1j)
    )
    as_products = mock.patch.multiple(
        torch,
        fft=SimpleNamespace(
            rfft=lambda x, **_: SimpleNamespace(real=x @ cosines, imag=x @ sines), irfft=lambda x, **_: x
        ),
        complex=lambda real, imaginary: real @ from_real + imaginary @ from_imaginary,
    )
    return Core(network, scnet_steps), (x[None].contiguous(),), as_products


def htdemucs_steps(network, mix, planes):
    """Its `forward` adds the inverse STFT to the waveform branch, so the spectrum is caught on its way there."""
    spectra = []
    with mock.patch.multiple(
        network,
        _spec=lambda mix: planes,
        _magnitude=lambda planes: planes,
        _mask=lambda planes, spectrum: spectra.append(spectrum),
        _ispec=lambda spectrum, length: mix.new_zeros(()),
    ):
        waveforms = network(mix)
    return torch.cat([spectra[0].flatten(), waveforms.flatten()])


def htdemucs(network, mix):
    planes = network._magnitude(network._spec(mix[None]))
    return Core(network, htdemucs_steps), (mix[None], planes.contiguous()), nullcontext()


def mdx23c_steps(network, planes):
    with mock.patch.object(network, "stft", mock.Mock(return_value=planes, inverse=lambda spectra: spectra)):
        return network(planes)


def mdx23c(network, mix):
    return Core(network, mdx23c_steps), (network.stft(mix[None]).contiguous(),), nullcontext()


# Each gives the module, its inputs for a mix, and a context in which to export it.
BY_CLASS = {
    "BSRoformer": roformer,
    "MelBandRoformer": roformer,
    "SCNet": scnet,
    "HTDemucs": htdemucs,
    "TFC_TDF_net": mdx23c,
}
