"""Subtractive synthesisers, for the basses, pads and leads of electronic and pop music."""

from collections.abc import Iterator
from pathlib import Path

import numpy as np

from training.audio import RATE, Array, Random
from training.chance import log_uniform, pick
from training.charts import CHARTS, chart_for
from training.effects import high_pass, low_pass
from training.notes import Note
from training.parts import bass_line, chord_part, lead_line
from training.pools import CLIP
from training.sampler import expression

TABLE = 2048


def wavetable(cutoff_harmonic: float, even_level: float, harmonics: int) -> Array:
    """One cycle, between a square wave (`even_level` 0) and a sawtooth (1), low-passed."""
    number = np.arange(1, harmonics + 1)
    levels = np.where(number % 2, 1, even_level) / number / np.sqrt(1 + (number / cutoff_harmonic) ** 4)
    return np.fft.irfft(np.r_[0, -1j * levels], TABLE).astype(np.float32) * TABLE


def play(notes: list[Note], cutoff: float, detune: float, expressive: float, rng: Random) -> Array:
    """[2, CLIP], one oscillator a channel, `detune` semitones apart. The filter closes from 4 * `cutoff` hertz."""
    out = np.zeros((2, 2 * CLIP), np.float32)
    even_level, sweep, decay = pick(rng, [0, 0.5, 1, 1]), log_uniform(rng, 0.01, 0.4), pick(rng, [0, 0, 2, 6])
    attack, release = log_uniform(rng, 0.002, 0.04), log_uniform(rng, 0.01, 0.1)
    for note in notes:
        seconds = np.arange(min(int((note.length + release) * RATE), CLIP), dtype=np.float32) / RATE
        hertz = 440 * 2 ** ((note.pitch - 69) / 12)
        bend = expression(seconds, 0, rng) if rng.random() < expressive else np.zeros(len(seconds))
        cycles = np.cumsum(hertz / RATE * 2.0 ** (bend / 12), dtype=float) * [[1], [2 ** (detune / 12)]]
        phase = (cycles * TABLE).astype(np.intp) % TABLE
        dark, bright = (wavetable(k * cutoff / hertz, even_level, min(int(16000 / hertz), 400))[phase] for k in (1, 4))
        envelope = np.minimum(seconds / attack, (seconds[-1] - seconds) / release).clip(0, 1) * np.exp(-decay * seconds)
        start = int(note.start * RATE)
        out[:, start : start + len(seconds)] += (dark + (bright - dark) * np.exp(-seconds / sweep)) * envelope
    return out[:, :CLIP]


def synth_bass(_sources: Path) -> Iterator[Array]:
    rng = np.random.default_rng(9)
    for number in range(CHARTS):
        audio = play(bass_line(chart_for(number), rng), log_uniform(rng, 40, 700), pick(rng, [0, 0, 0.12]), 0, rng)
        yield low_pass(audio.mean(0, keepdims=True), 8000)


def synth_other(_sources: Path) -> Iterator[Array]:
    rng = np.random.default_rng(10)
    for number in range(CHARTS):
        chart, is_lead = chart_for(number), rng.random() < 0.5
        notes = lead_line(chart, rng) if is_lead else chord_part(chart, rng, pick(rng, ["held", "arpeggio", "chop"]))
        audio = play(notes, log_uniform(rng, 500, 6000), rng.uniform(0, 0.2), 0.4 * is_lead, rng)
        yield high_pass(audio + audio[::-1] * rng.uniform(0.2, 1), 160)
