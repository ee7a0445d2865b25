"""What players and engineers do to a sound, for a batch at a time: audio is [sound, 2, sample] at about unit level."""

from collections.abc import Callable
from functools import partial

import numpy as np
import torch
from torch import Tensor, fft
from torch.nn import functional

from training.audio import RATE
from training.dice import Dice
from training.fusing import fused

Effect = Callable[[Tensor, Dice], Tensor]

BLOCK = 256  # samples over which the compressor measures the level
# The long-term spectrum of a voice sung close to a good microphone, as (hertz, dB for each hertz).
SUNG_BALANCE = ((100, -12), (250, 0), (700, 0), (1400, -5), (3000, -11), (6000, -24), (12000, -32))


def levelled(audio: Tensor) -> Tensor:
    return audio / (torch.linalg.vector_norm(audio, dim=(1, 2), keepdim=True) / audio[0].numel() ** 0.5 + 1e-3)


def sample_numbers(audio: Tensor) -> Tensor:
    return torch.arange(audio.shape[-1], device=audio.device, dtype=torch.float64)


def seconds(audio: Tensor) -> Tensor:
    return sample_numbers(audio).float() / RATE


def hertz(audio: Tensor) -> Tensor:
    return fft.rfftfreq(audio.shape[-1], 1 / RATE, device=audio.device).clamp(min=1)


@partial(fused, varying_sizes=True)
def read_between(audio: Tensor, positions: Tensor) -> Tensor:
    """The audio at fractional positions [sound, 1 or 2, sample], which wrap around, on a Catmull-Rom spline."""
    index, share = positions.floor().long(), (positions - positions.floor()).float()
    a, b, c, d = (audio.gather(2, ((index + step) % audio.shape[2]).expand(-1, 2, -1)) for step in (-1, 0, 1, 2))
    return b + 0.5 * share * (c - a + share * (2 * a - 5 * b + 4 * c - d + share * (3 * (b - c) + d - a)))


def filtered(audio: Tensor, response: Tensor) -> Tensor:
    """The convolution is circular, so a clip begins in the tail of earlier music, as it would in a song."""
    return torch.as_tensor(fft.irfft(fft.rfft(audio) * response, audio.shape[-1]))


def low_pass(frequencies: Tensor, corner: Tensor) -> Tensor:
    """The response of a first-order filter."""
    return torch.reciprocal(1 + 1j * frequencies / corner)


def saturated(audio: Tensor, dice: Dice) -> Tensor:
    drive, bias = dice.log_uniform(len(audio), 0.1, 0.9), dice.uniform(len(audio), 0, 0.3)
    return torch.tanh(audio * drive + bias) - bias.tanh()


def overdriven(audio: Tensor, dice: Dice) -> Tensor:
    """An amplifier and its cabinet."""
    count, frequencies = len(audio), hertz(audio)
    tight = levelled(filtered(audio, 1 - low_pass(frequencies, dice.log_uniform(count, 60, 900))))
    cabinet = low_pass(frequencies, dice.log_uniform(count, 2500, 9000)) ** 3
    ripple = 10 ** (0.15 * dice.curves(count, 150, len(frequencies)))
    return filtered(torch.tanh(tight * dice.log_uniform(count, 0.7, 20)), cabinet * ripple)


def fuzzed(audio: Tensor, dice: Dice) -> Tensor:
    """Blends in an overdriven copy, which keeps the low end whole."""
    return audio + levelled(overdriven(audio, dice)) * dice.uniform(len(audio), 0.3, 1.2)


def swept(audio: Tensor, dice: Dice) -> Tensor:
    """A resonance that wanders, as from a synthesiser's filter or a wah pedal."""
    count, window = len(audio), torch.hann_window(4 * BLOCK, device=audio.device)
    spectrum = torch.stft(audio.flatten(0, 1), len(window), window=window, return_complex=True)  # [channel, bin, frame]
    octaves = (hertz(window)[:, None] / dice.log_uniform(count, 300, 1200)).log2()
    distance = octaves - 0.8 * dice.curves(count, int(dice.rng.integers(3, 16)), spectrum.shape[2])
    decibels = dice.uniform(count, 8, 22) / (1 + (distance / dice.uniform(count, 0.15, 0.5)).square())
    spectrum = spectrum * (10 ** (decibels / 20)).repeat_interleave(2, 0)
    return torch.istft(spectrum, len(window), window=window, length=audio.shape[2]).view(audio.shape)


def compressed(audio: Tensor, dice: Dice, amounts: tuple[float, float] = (0.2, 0.8)) -> Tensor:
    """An amount of 1 is a limiter, and a negative one a gate."""
    level = audio.unflatten(2, (-1, BLOCK)).square().mean((1, 3))[:, None] + 1e-9
    decay = torch.arange(level.shape[2], device=audio.device) * (BLOCK / RATE) / dice.log_uniform(len(audio), 0.02, 0.2)
    held = ((level.log() + decay).cummax(2).values - decay).exp()
    gain = held.clamp(min=dice.log_uniform(len(audio), 0.03, 0.5)) ** (-dice.uniform(len(audio), *amounts) / 2)
    return audio * functional.interpolate(gain, audio.shape[2], mode="linear")


def balanced(audio: Tensor, dice: Dice) -> Tensor:
    """Brings a dull or boomy voice most of the way to SUNG_BALANCE."""
    centres, target_db = dice.send(SUNG_BALANCE).T
    bands = (-2 * (hertz(audio)[:, None] / centres).log2().square()).softmax(1)  # [frequency, band]
    spectrum = fft.rfft(audio)
    wanted_db = target_db - 10 * (spectrum.abs().square().sum(1, keepdim=True) @ (bands / bands.sum(0)) + 1e-3).log10()
    change_db = (wanted_db - wanted_db[..., 1:5].mean(2, keepdim=True)).clamp(-15, 15)
    gain = 10 ** (change_db * dice.uniform(len(audio), 0.4, 1) @ bands.T / 20)
    return torch.as_tensor(fft.irfft(spectrum * gain, audio.shape[2]))


def doubled(audio: Tensor, dice: Dice) -> Tensor:
    """Adds a copy with a wandering delay to each channel, like a second take or a chorus."""
    count = len(audio)
    wander = dice.log_uniform(count, 30, 200) * dice.curves(count, 12, audio.shape[2], 2)
    copies = read_between(audio, sample_numbers(audio) - dice.uniform(count, 500, 1800, 2) - wander)
    return audio + copies * dice.uniform(count, 0.2, 1)


def swirled(audio: Tensor, dice: Dice) -> Tensor:
    """A chorus pedal, a flanger, a vibrato or a rotating speaker: the pitch swings by 2 to 35 cents."""
    count = len(audio)
    swing = 2 * np.pi * dice.log_uniform(count, 0.4, 7)
    depth = dice.log_uniform(count, 0.001, 0.02) * RATE / swing
    delay = depth * (1 + torch.sin(swing * seconds(audio) + dice.uniform(count, 0, 3, 2)))
    wet = read_between(audio, sample_numbers(audio) - delay - dice.log_uniform(count, 10, 600))
    return wet + audio * dice.uniform(count, 0, 1)


def trembling(audio: Tensor, dice: Dice) -> Tensor:
    swing = 2 * np.pi * dice.log_uniform(len(audio), 1.5, 9)
    return audio * (1 + dice.uniform(len(audio), 0.2, 0.9) * torch.sin(swing * seconds(audio)))


def echoed(audio: Tensor, dice: Dice) -> Tensor:
    count, frequencies = len(audio), hertz(audio)
    delays = dice.uniform(count, 0.07, 0.45, 2)
    delays = torch.where(dice.flips(count, 0.5), delays[:, :1], delays)
    repeat = torch.exp(-2j * np.pi * frequencies * delays) * low_pass(frequencies, dice.log_uniform(count, 1500, 12000))
    return filtered(audio, 1 + dice.uniform(count, 0.1, 0.5) * repeat / (1 - dice.uniform(count, 0, 0.5) * repeat))


def reverberated(
    audio: Tensor, dice: Dice, decays: tuple[float, float] = (0.3, 3), levels: tuple[float, float] = (0.08, 0.7)
) -> Tensor:
    """Reflections that thicken into noise and die away, the treble first. `decays` are seconds to -60 dB."""
    count, frequencies = len(audio), hertz(audio)
    decay = dice.log_uniform(count, *decays)
    age = (seconds(audio) - decay.sqrt() * dice.uniform(count, 0.001, 0.04)) / decay
    noise, thinning = dice.noise(*audio.shape), 3 * (1 - age / dice.log_uniform(count, 0.01, 0.3))
    envelope = torch.exp(-6.9 * age.clamp(min=0)) * (age > 0)
    tail = noise * (noise.abs() > thinning) * envelope
    dark = low_pass(frequencies, dice.log_uniform(count, 1500, 8000))
    room = fft.rfft(tail) * dark + fft.rfft(tail * envelope) * (1 - dark) / 2
    wet = filtered(audio.mean(1, keepdim=True), room * (1 - low_pass(frequencies, dice.log_uniform(count, 40, 400))))
    return audio + levelled(wet) * dice.log_uniform(count, *levels)


def noisy(audio: Tensor, dice: Dice) -> Tensor:
    """The hiss and rumble of a real recording."""
    colour = hertz(audio).clamp(min=40) ** -dice.uniform(len(audio), 0.2, 1)
    return audio + levelled(filtered(dice.noise(*audio.shape), colour)) * dice.log_uniform(len(audio), 0.003, 0.04)


def interrupted(audio: Tensor, dice: Dice) -> Tensor:
    """The player comes in late, or stops early."""
    time = seconds(audio)
    moment = dice.uniform(len(audio), 0.15, 0.85) * audio.shape[2] / RATE
    return audio * torch.sigmoid((time - moment) * torch.where(dice.flips(len(audio), 0.5), 150, -30))


gated = partial(compressed, amounts=(-0.6, -0.1))
in_a_small_room = partial(reverberated, decays=(0.03, 0.35), levels=(0.1, 1))

# Each effect in turn, with its chance: first for each player, then for the stem that they make.
PLAYER_EFFECTS: dict[str, tuple[tuple[Effect, float], ...]] = {
    "drums": ((gated, 0.1), (in_a_small_room, 0.3)),
    "bass": ((gated, 0.1), (saturated, 0.2), (fuzzed, 0.22), (swept, 0.2), (in_a_small_room, 0.1), (swirled, 0.02)),
    "other": (
        (overdriven, 0.12),
        (swept, 0.07),
        (swirled, 0.13),
        (trembling, 0.03),
        (in_a_small_room, 0.3),
        (echoed, 0.08),
        (interrupted, 0.1),
    ),
    "vocals": ((balanced, 0.65), (in_a_small_room, 0.25), (compressed, 0.6), (overdriven, 0.02), (interrupted, 0.15)),
    "backing": (),
}
STEM_EFFECTS: dict[str, tuple[tuple[Effect, float], ...]] = {
    "drums": ((saturated, 0.25), (compressed, 0.25), (reverberated, 0.35), (noisy, 0.3), (interrupted, 0.04)),
    "bass": ((compressed, 0.25), (reverberated, 0.03), (interrupted, 0.05)),
    "other": ((saturated, 0.2), (compressed, 0.4), (doubled, 0.08), (reverberated, 0.5), (noisy, 0.3)),
    "vocals": ((saturated, 0.25), (doubled, 0.22), (echoed, 0.28), (reverberated, 0.6)),
    "backing": ((compressed, 0.3),),
}


def treated(audio: Tensor, effects: tuple[tuple[Effect, float], ...], dice: Dice) -> Tensor:
    audio = levelled(audio)
    for effect, chance in effects:
        if len(chosen := dice.some(len(audio), chance)):
            audio[chosen] = levelled(effect(audio[chosen], dice))
    return audio
