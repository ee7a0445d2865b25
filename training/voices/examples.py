"""Endless excerpts of the corpus: sung, put in a room, and separated from music, all on the mel powers."""

import numpy as np
import torch
from numpy.typing import NDArray
from scipy.signal import lfilter
from torch import Tensor

from training.audio import Array, Random
from training.chance import log_uniform, smooth_noise
from training.voices import mel
from training.voices.corpus import TYPICAL_POWER, Corpus

SINGING_CHANCE = 0.35
PAUSE_CHANCE = 0.3  # the pauses are left in, as the reference front end leaves them
ROOM_CHANCE = 0.3
MUSIC_CHANCE = 0.5
NOISE_CHANCE = 0.25
BAND_LIMIT_CHANCE = 0.2
BAND_WIDTHS = mel.FILTERS.sum(0)


def power_of(logs: Array) -> Array:
    return np.exp(logs.astype(np.float32))


def from_db(decibels: Array | float) -> Array:
    return np.exp(np.asarray(decibels, np.float32) * np.float32(np.log(10) / 10))


def melody(frames: int, centre: float, rng: Random) -> Array:
    """[frame] MIDI notes about `centre`, with glides and vibrato."""
    onsets = np.cumsum(rng.exponential(log_uniform(rng, 15, 70), frames) + 8)
    line = np.cumsum(rng.normal(0, 2, frames + 1))[np.searchsorted(onsets, np.arange(frames + 4))]
    line = np.convolve(line, np.ones(5) / 5, "valid")
    vibrato = rng.random() ** 2 * np.sin(2 * np.pi * rng.uniform(4.5, 7) * np.arange(frames) / mel.FRAME_RATE)
    return centre + line - line.mean() + vibrato + 0.2 * smooth_noise(rng, frames, 6)


def in_room(power: Array, rng: Random) -> Array:
    decay = 10 ** (-6 / (log_uniform(rng, 0.25, 2.2) * mel.FRAME_RATE))
    tail = lfilter([0, 0, 1 - decay], [1, -decay], power, axis=0)
    speckle = rng.standard_gamma(3, power.shape) / 3
    return power + tail * speckle * from_db(rng.uniform(-20, -3) - np.linspace(0, rng.uniform(0, 12), mel.BANDS))


def separated(voice: Array, music: Array, rng: Random) -> Array:
    """What a mask that is only roughly right takes from the mixture: the voice with holes, and some bleed."""
    rows = np.linspace(0, 1, len(voice))[:, None]
    first, last = (smooth_noise(rng, mel.BANDS, 10) for _ in range(2))
    error = first * (1 - rows) + last * rows + smooth_noise(rng, len(voice), 10)[:, None]
    error = error * rng.uniform(0.2, 0.7) + rng.normal(0, 0.3, voice.shape)
    believed = voice + music * from_db(rng.uniform(-25, -10))
    odds = (believed / (music + 1e-9)) ** rng.uniform(0.6, 1) * np.exp(error)
    return (voice + music) * (odds / (1 + odds)) ** 2


class Examples:
    def __init__(self, corpus: Corpus, seed: int) -> None:
        self.corpus, self.rng = corpus, np.random.default_rng(seed)
        self.frames = np.split(np.arange(corpus.ends[-1]), corpus.ends[:-1])
        # A voice that was recorded more often shows more of how one voice varies.
        shares = np.minimum(np.diff(corpus.ends, prepend=0) / mel.FRAME_RATE, 300) ** 0.6
        self.shares = shares / shares.sum()

    def batch(self, size: int, length: int) -> tuple[Tensor, Tensor]:
        """The network's input [example, 1, band, frame], and the number of each example's voice."""
        voices = self.rng.choice(len(self.shares), size, p=self.shares)
        powers = np.stack([self._recorded(self._performed(voice, length)).astype(np.float32) for voice in voices])
        return torch.from_numpy(mel.network_input(powers)).mT[:, None], torch.from_numpy(voices)

    def _excerpt(self, voice: int, length: int, pauses: bool) -> NDArray[np.intp]:
        frames = self.frames[voice]
        frames = frames if pauses else frames[self.corpus.sounding[frames]]
        return frames[(self.rng.integers(len(frames)) + np.arange(length)) % len(frames)]

    def _performed(self, voice: int, length: int) -> Array:
        rng, corpus = self.rng, self.corpus
        if np.isnan(corpus.notes[voice]) or rng.random() > SINGING_CHANCE:
            return power_of(corpus.spectra[self._excerpt(voice, length, rng.random() < PAUSE_CHANCE)])
        frames = self._excerpt(voice, length, False)
        dwell = 1 + corpus.voicing[frames] * np.exp(rng.uniform(-1, 1) + 0.8 * smooth_noise(rng, length, 10))
        position = np.interp(np.arange(length), np.cumsum(dwell), np.arange(length))
        before, blend = position.astype(int), (position % 1)[:, None]
        envelope = corpus.envelopes[frames[before]] * (1 - blend) + corpus.envelopes[frames[before + 1]] * blend
        rise = rng.uniform(0, 16)
        notes = melody(length, min(corpus.notes[voice] + rise, 75), rng)
        steps = (np.clip(notes, mel.LOWEST_NOTE, mel.HIGHEST_NOTE) - mel.LOWEST_NOTE) * mel.STEPS_PER_NOTE
        breath = np.minimum(log_uniform(rng, 1e-3, 3e-2) + (mel.BAND_HERTZ / rng.uniform(3000, 9000)) ** 3, 1)
        periodic = np.minimum(2 * corpus.voicing[frames[before], None].astype(np.float32), 1) * (1 - breath)
        noise = rng.standard_gamma(6, periodic.shape) / 6 * np.minimum(mel.BAND_HERTZ / 400, 1) ** 4
        source = mel.harmonic_combs()[steps.astype(int)] * periodic + noise * (1 - periodic)
        effort_db = np.interp(mel.BAND_HERTZ, [0, 800, 3000, 12000], [-3, 2, 4, 1]) * rng.uniform(0, 0.5 + rise / 10)
        return power_of(envelope) * source * from_db(effort_db)

    def _music(self, length: int) -> Array:
        rng, music = self.rng, self.corpus.music
        start = rng.integers(music.shape[2] - length)
        pools = rng.choice(len(music), 3, replace=False)
        parts = power_of(music[pools, rng.integers(music.shape[1], size=3), start : start + length])
        return (parts * from_db(rng.normal(-9, 3, (3, 1, 1)) + rng.normal(0, 4))).sum(0)

    def _recorded(self, power: Array) -> Array:
        rng = self.rng
        if rng.random() < 0.3:  # a compressor, or a change of loudness within the excerpt
            level = np.convolve(power.sum(1), np.ones(9) / 9, "same") / TYPICAL_POWER + 0.01
            power = power * (level ** -rng.uniform(0, 0.5) * from_db(3 * smooth_noise(rng, len(power), 40)))[:, None]
        power = power * from_db(smooth_noise(rng, mel.BANDS, rng.uniform(10, 40)) * rng.uniform(0, 4))
        if rng.random() < ROOM_CHANCE:
            power = in_room(power, rng)
        if rng.random() < NOISE_CHANCE:
            colour = BAND_WIDTHS / BAND_WIDTHS.sum() * (mel.BAND_HERTZ / 1000) ** -rng.uniform(0, 1.5)
            hiss = rng.standard_gamma(4, power.shape) / 4 * colour
            power = power + hiss * TYPICAL_POWER * from_db(rng.uniform(-55, -22))
        if rng.random() < MUSIC_CHANCE:
            power = separated(power, self._music(len(power)), rng)
            power = power / (1 + (log_uniform(rng, 40, 170) / mel.BAND_HERTZ) ** 4)
        if rng.random() < BAND_LIMIT_CHANCE:
            power = power * from_db(-80.0 * (rng.uniform(7600, 11500) < mel.BAND_HERTZ))
        return power * from_db(rng.normal(-1, 8))
