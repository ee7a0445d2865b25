"""StyleTTS 2's mel spectrogram, and its parting into a vocal tract's envelope and a source's harmonics."""

from functools import cache

import numpy as np
from scipy import fft
from scipy.signal import fftconvolve, get_window

from training.audio import Array

MEL_RATE = 24000
BANDS = 80
FFT_SIZE = 2048
WINDOW = 1200
HOP = 300
FRAME_RATE = MEL_RATE // HOP
FLOOR = 1e-5
BIN_HERTZ = MEL_RATE / FFT_SIZE
HANN = get_window("hann", WINDOW).astype(np.float32)
LOWEST_NOTE, HIGHEST_NOTE, STEPS_PER_NOTE = 36, 88, 10


def filter_bank() -> Array:
    """[bin, band]. The triangles are laid out as if the rate were 16 kHz, as they are in StyleTTS 2."""
    corners = 700 * ((1 + 8000 / 700) ** np.linspace(0, 1, BANDS + 2) - 1)
    hertz = np.linspace(0, 8000, FFT_SIZE // 2 + 1)
    return np.stack([np.interp(hertz, corners[band : band + 3], [0, 1, 0]) for band in range(BANDS)], 1).astype("f4")


FILTERS = filter_bank()
BAND_HERTZ = np.argmax(FILTERS, 0) * BIN_HERTZ


def power_spectrum(audio: Array) -> Array:
    """[sample] at MEL_RATE to [frame, bin]."""
    frames = np.lib.stride_tricks.sliding_window_view(np.pad(audio, WINDOW // 2, "reflect"), WINDOW)[::HOP]
    spectrum = fft.rfft(frames.astype(np.float32) * HANN, FFT_SIZE)
    return spectrum.real**2 + spectrum.imag**2


def network_input(mel: Array) -> Array:
    return (np.log(FLOOR + mel) + 4) / 4


def pitch_and_voicing(power: Array) -> tuple[Array, Array]:
    """For each frame, a pitch in hertz and how periodic it is, from 0 to 1, by autocorrelation below 1.5 kHz."""
    rate, shortest, longest = MEL_RATE // 4, 10, 90  # lags, so 67 to 600 Hz
    low = power[:, : FFT_SIZE // 8 + 1] ** 0.6 * (np.arange(FFT_SIZE // 8 + 1) < 128)
    correlation = fft.irfft(low)
    peaks = correlation[:, shortest:longest] / (correlation[:, :1] + 1e-12)
    return rate / (shortest + peaks.argmax(1)), np.clip((peaks.max(1) - 0.2) / 0.2, 0, 1)


@cache
def envelope_filters(pitch_bins: int) -> Array:
    """FILTERS blurred by a triangle as wide as two harmonics, which leaves no trace of them."""
    triangle = np.bartlett(2 * pitch_bins + 1)[:, None] / pitch_bins
    return np.maximum(fftconvolve(FILTERS, triangle, "same", axes=0), 0).astype(np.float32)


@cache
def harmonic_combs() -> Array:
    """[step, band] from LOWEST_NOTE up: equal harmonics, over white noise of the same power."""
    seconds, combs = np.arange(WINDOW) / MEL_RATE, []
    for note in np.arange(LOWEST_NOTE, HIGHEST_NOTE + 1, 1 / STEPS_PER_NOTE):
        pitch = 440 * 2 ** ((note - 69) / 12)
        harmonics = np.cos(2 * np.pi * np.arange(pitch, MEL_RATE / 2, pitch)[:, None] * seconds)
        power = np.square(np.abs(fft.rfft(harmonics * HANN, FFT_SIZE))).sum(0)
        combs.append(power @ FILTERS / (power.mean() * FILTERS.sum(0)))
    return np.array(combs, np.float32)
