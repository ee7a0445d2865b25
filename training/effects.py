"""Filters, amplifiers and dynamics. Time is the last axis everywhere."""

import numpy as np
from scipy import fft
from scipy.signal import butter, lfilter, sosfilt

from training.audio import RATE, Array, Random
from training.chance import log_uniform, pick, smooth_noise

BLOCK = 256  # samples over which the compressor measures the level


def low_pass(audio: Array, hertz: float, order: int = 2) -> Array:
    return np.asarray(sosfilt(butter(order, hertz, fs=RATE, output="sos"), audio), np.float32)


def high_pass(audio: Array, hertz: float, order: int = 2) -> Array:
    return np.asarray(sosfilt(butter(order, hertz, "highpass", fs=RATE, output="sos"), audio), np.float32)


def bell(audio: Array, hertz: float, gain_db: float, q: float = 1) -> Array:
    omega, gain = 2 * np.pi * hertz / RATE, 10 ** (gain_db / 40)
    alpha, middle = np.sin(omega) / (2 * q), -2 * np.cos(omega)
    zeros, poles = [1 + alpha * gain, middle, 1 - alpha * gain], [1 + alpha / gain, middle, 1 - alpha / gain]
    return np.asarray(lfilter(zeros, poles, audio), np.float32)


def saturate(audio: Array, drive_db: float, bias: float = 0) -> Array:
    """Soft clipping. At 0 dB the peaks just bend; `bias` adds even harmonics."""
    driven = audio * float(10 ** (drive_db / 20) / (np.abs(audio).max() + 1e-9))
    return np.asarray(np.tanh(driven + bias) - float(np.tanh(bias)), np.float32)


def resampled(audio: Array, positions: Array) -> Array:
    """The audio at fractional sample positions, and its last sample beyond the end."""
    positions = positions.clip(0, audio.shape[-1] - 1.01)
    index = positions.astype(np.intp)
    before = audio.take(index, -1)
    return np.asarray(before + (audio.take(index + 1, -1) - before) * (positions - index).astype(np.float32))


def compress(audio: Array, amount: float, release_seconds: float) -> Array:
    """Evens out the level of [channel, sample]; `amount` runs from 0 (none) to 1 (a limiter)."""
    blocks = audio.shape[1] // BLOCK
    level = np.square(audio[:, : blocks * BLOCK]).reshape(len(audio), blocks, BLOCK).mean((0, 2)) + 1e-12
    decay = np.arange(blocks) * (BLOCK / RATE / release_seconds)
    held = np.exp(np.maximum.accumulate(np.log(level) + decay) - decay)
    gain = np.maximum(held / level.mean(), 0.15) ** (-amount / 2)
    return audio * np.interp(np.arange(audio.shape[1]) / BLOCK - 0.5, np.arange(blocks), gain).astype(np.float32)


def cabinet(audio: Array, ripple_db: float, rng: Random) -> Array:
    """The many narrow peaks and dips of a loudspeaker and a microphone."""
    spectrum = fft.rfft(audio)
    bins = spectrum.shape[-1]
    ripple = smooth_noise(rng, bins, bins * rng.uniform(60, 400) / (RATE / 2))
    return np.asarray(fft.irfft(spectrum * (10 ** (ripple_db / 20 * ripple)).astype(np.float32), audio.shape[-1]))


def wah(audio: Array, rng: Random) -> Array:
    """A moving resonance, made by fading between fixed ones. It gives a guitar something like vowels."""
    pedal = np.clip(1.5 + 1.2 * smooth_noise(rng, audio.shape[-1], RATE * rng.uniform(0.1, 0.4)), 0, 3)
    fades = [np.maximum(1 - np.abs(pedal - place), 0) * bell(audio, 450 * 1.6**place, 16, 2) for place in range(4)]
    return np.asarray(np.sum(fades, 0), np.float32)


def guitar_amplifier(audio: Array, drive_db: float, rng: Random) -> Array:
    audio = high_pass(audio, log_uniform(rng, 70, 800), 1)
    audio = bell(audio, log_uniform(rng, 1500, 4000), rng.uniform(0, 10), 1.2)  # the pickup's resonance
    audio = saturate(audio, drive_db, rng.uniform(0, 0.3))
    audio = bell(high_pass(audio, rng.uniform(70, 150)), log_uniform(rng, 130, 300), rng.uniform(-2, 9), 1.2)
    audio = bell(audio, log_uniform(rng, 400, 1000), rng.uniform(-7, 3), 0.8)
    audio = bell(audio, log_uniform(rng, 1800, 3500), rng.uniform(-3, 7))
    return cabinet(low_pass(audio, rng.uniform(3200, 6500), pick(rng, [2, 4, 6])), 3, rng)


def bass_amplifier(audio: Array, rng: Random) -> Array:
    """Sometimes a small cabinet, which leaves the second and third harmonics louder than the first."""
    if rng.random() < 0.5:
        audio = compress(audio, rng.uniform(0.3, 0.8), 0.15)
    if rng.random() < 0.4:
        audio = saturate(audio, pick(rng, [3, 6, 10, 16, 24]), rng.uniform(0, 0.5))
    if rng.random() < 0.3:
        audio = high_pass(audio, log_uniform(rng, 55, 130))
    else:
        audio = bell(high_pass(audio, log_uniform(rng, 25, 50)), log_uniform(rng, 50, 100), rng.uniform(0, 12), 0.7)
    audio = bell(audio, log_uniform(rng, 80, 250), rng.uniform(-2, 6))
    return cabinet(low_pass(audio, log_uniform(rng, 200, 4000), pick(rng, [1, 2, 2, 4])), 2, rng)
