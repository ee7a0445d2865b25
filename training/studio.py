"""What a mixing engineer does to a stem: placement, dynamics, echo, room and equaliser."""

import numpy as np
import pedalboard
from scipy import fft

from training.audio import RATE, Array, Random
from training.chance import log_uniform, smooth_noise
from training.effects import compress, high_pass, low_pass, resampled
from training.spectrum import BINS, WINDOW

HERTZ = (np.arange(BINS) + 0.5) * RATE / WINDOW
OCTAVES = np.log2(np.arange(BINS) + 2.0) - 1
REVERB_CHANCE = {"drums": 0.5, "bass": 0.04, "other": 0.6, "vocals": 0.6, "backing": 0}
LOW_CUT = {  # (chance, lowest and highest corner in hertz)
    "drums": (0.3, 30, 90),
    "bass": (0.15, 40, 110),
    "other": (0.75, 80, 260),
    "vocals": (1, 80, 260),
    "backing": (0, 20, 20),
}
ROOMS = 32


def panned(audio: Array, pan: float) -> Array:
    """One or two channels to two; `pan` runs from -1 to 1."""
    return audio * np.array([[1 + pan], [1 - pan]], np.float32)


def doubled(audio: Array, rng: Random) -> Array:
    """Adds a copy with a wandering delay to each channel, like a second take or a chorus."""
    samples = audio.shape[1]
    delays = (rng.uniform(600, 1600) + 90 * smooth_noise(rng, samples, RATE / 3) for _ in range(2))
    copies = np.stack([resampled(audio[0] + audio[1], np.arange(samples) - delay) for delay in delays])
    return audio + copies * float(rng.uniform(0.1, 0.45))


def swirled(audio: Array, rng: Random) -> Array:
    """A chorus pedal, a vibrato or a rotating speaker: the pitch swings by 5 to 35 cents."""
    samples, swing = np.arange(audio.shape[1]), 2 * np.pi * log_uniform(rng, 0.7, 7) / RATE
    depth = log_uniform(rng, 0.003, 0.02) / swing
    wet = resampled(audio, samples - depth * (1 + np.sin(swing * samples)) - rng.uniform(50, 600))
    return wet + audio[::-1] * float(rng.uniform(0, 1))


def echoed(audio: Array, rng: Random) -> Array:
    delays = (rng.uniform(0.07, 0.4, 2) * RATE).astype(int)
    delays[1] = delays[rng.integers(2)]
    repeats = np.stack([np.roll(channel, delay) for channel, delay in zip(audio, delays, strict=True)])
    return audio + repeats * float(rng.uniform(0.1, 0.45))


def room_response(samples: int, rng: Random) -> Array:
    """[2, sample] of unit energy: noise that dies away, its treble first."""
    seconds, decay = np.arange(samples) / RATE, 6.9 / log_uniform(rng, 0.2, 2.4)
    noise = rng.standard_normal((2, samples))
    dark = low_pass(noise, log_uniform(rng, 1500, 6000), 1)
    tail: Array = dark * np.exp(-decay * seconds) + 0.5 * (noise - dark) * np.exp(-2 * decay * seconds)
    tail = high_pass(tail * (seconds > rng.uniform(0.003, 0.04)), log_uniform(rng, 50, 300), 1)
    return np.asarray(tail / np.sqrt(np.square(tail).sum() / 2))


class Studio:
    def __init__(self, samples: int, rng: Random) -> None:
        self.rng = rng
        self.rooms = [fft.rfft(room_response(samples, rng)) for _ in range(ROOMS)]

    def treat(self, audio: Array, kind: str) -> Array:
        """[2, sample] at about unit level, in and out."""
        rng = self.rng
        if kind != "backing" and rng.random() < 0.25:
            drive = float(rng.uniform(0.1, 0.7))
            audio = np.tanh(audio * drive) / drive
        if rng.random() < {"vocals": 0.55, "drums": 0.25, "other": 0.45}.get(kind, 0):
            audio = compress(audio, float(rng.uniform(0.2, 0.7)), log_uniform(rng, 0.03, 0.2))
        if rng.random() < {"vocals": 0.15, "other": 0.04}.get(kind, 0):
            audio = doubled(audio, rng)
        if kind == "other" and rng.random() < 0.13:
            audio = swirled(audio, rng)
        if rng.random() < {"vocals": 0.2, "other": 0.1}.get(kind, 0):
            audio = echoed(audio, rng)
        if rng.random() < REVERB_CHANCE[kind]:
            audio = self._reverberate(audio)
        return audio / (audio.std() + 1e-2)

    def _reverberate(self, audio: Array) -> Array:
        rng = self.rng
        if rng.random() < 0.3:
            reverb = pedalboard.Reverb(rng.uniform(0.1, 0.9), rng.uniform(0.2, 0.9), rng.uniform(0.02, 0.25), 0.5)
            return reverb(audio, RATE)
        # The convolution is circular, so a clip begins in the tail of earlier music, as it would in a song.
        wet = fft.irfft(fft.rfft(audio[0] + audio[1]) * self.rooms[rng.integers(ROOMS)], audio.shape[1])
        return np.asarray(audio + wet * (log_uniform(rng, 0.08, 0.6) * audio.std() / (wet.std() + 1e-9)))


def random_curve(deviation_db: float, rng: Random) -> Array:
    """[bin] in dB."""
    return np.interp(OCTAVES, np.arange(11), deviation_db * smooth_noise(rng, 11, rng.uniform(1, 3)))


def stem_equaliser(kind: str, rng: Random) -> Array:
    """[bin] in dB."""
    curve, (chance, lowest, highest) = random_curve(3.2, rng), LOW_CUT[kind]
    if rng.random() < chance:
        curve -= 10 * np.log10(1 + (log_uniform(rng, lowest, highest) / HERTZ) ** 4)
    if kind == "vocals":  # presence and air
        curve += rng.uniform(-2, 7) * np.clip(OCTAVES - 5.5, 0, 2) / 2
    return curve


def master_equaliser(rng: Random) -> Array:
    """[bin] in dB, sometimes with the treble cut off as by a lossy encoder or a low sample rate."""
    cutoff = rng.uniform(10000, 19000) if rng.random() < 0.3 else RATE
    return random_curve(1.5, rng) - 60 * (cutoff < HERTZ)
