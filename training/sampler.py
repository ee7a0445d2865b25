"""Plays parts with recorded notes."""

import re
from collections import defaultdict
from collections.abc import Iterable
from pathlib import Path

import numpy as np
from scipy.signal import correlate, resample_poly

from training.audio import RATE, Array, Random, find_files, read_native
from training.chance import log_uniform, pick
from training.effects import resampled
from training.notes import Note
from training.pools import CLIP

Samples = dict[int, list[Array]]  # by MIDI note, from soft to loud
NOTE_NAMES = ("c", "db", "d", "eb", "e", "f", "gb", "g", "ab", "a", "bb", "b")
LONGEST_NOTE = 3 * RATE
PERIODS = (RATE // 5000, RATE // 30)  # the shortest and the longest that are looked for, in samples


def read_note(path: Path) -> Array:
    """[sample] at RATE, from its onset."""
    audio, rate = read_native(path, LONGEST_NOTE)
    sound = resample_poly(audio[0], RATE, rate)
    return np.asarray(sound[max(int(np.argmax(np.abs(sound) > 0.05 * np.abs(sound).max())) - 100, 0) :])


def by_pitch(notes: Iterable[tuple[int, Array]]) -> Samples:
    samples: Samples = defaultdict(list)
    for pitch, sound in sorted(notes, key=lambda note: float(note[1][: RATE // 4].std())):
        samples[pitch].append(sound / (sound[: RATE // 4].std() + 1e-9))
    return samples


def read_samples(folder: Path, transpose: int = 0) -> Samples:
    """Notes whose files are named like eb2_mf.wav."""
    names = ((re.match(r"([a-g]b?)(\d)_(?!release)", path.name), path) for path in find_files(folder, "*.wav"))
    return by_pitch(
        (NOTE_NAMES.index(name[1]) + 12 * (int(name[2]) + 1) + transpose, read_note(path))
        for name, path in names
        if name
    )


def heard_pitch(sound: Array) -> int | None:
    """The MIDI note by YIN (de Cheveigné and Kawahara, 2002), or nothing if it is unclear or between two."""
    part = sound[RATE // 10 :][: RATE // 4].astype(float)
    if len(part) < RATE // 4:
        return None
    width = len(part) - PERIODS[1]
    energy = np.convolve(np.square(part), np.ones(width), "valid")
    difference = (energy[0] + energy - 2 * correlate(part, part[:width], "valid"))[1:]
    relative = difference * np.arange(1, PERIODS[1] + 1) / (np.cumsum(difference) + 1e-12)
    dips = np.flatnonzero(relative[PERIODS[0] :] < min(2 * relative.min() + 0.02, 0.2)) + PERIODS[0]
    if not len(dips):
        return None
    period = 1 + dips[0] + relative[dips[0] : dips[0] * 5 // 4].argmin()
    pitch = 69 + 12 * np.log2(RATE / period / 440)
    return round(pitch) if abs(pitch - round(pitch)) < 0.35 else None


def hear_samples(folder: Path, pattern: str) -> Samples:
    """Notes from a library with some other way of naming its files."""
    sounds = (read_note(path) for path in find_files(folder, pattern) if "release" not in path.name)
    return by_pitch((pitch, sound) for sound in sounds if (pitch := heard_pitch(sound)))


def expression(seconds: Array, glide: float, rng: Random) -> Array:
    """Semitones of bend, slide and vibrato: a moving pitch alone must not mean a voice."""
    vibrato = log_uniform(rng, 0.08, 1.2) * np.minimum(seconds / 0.3, 1) * np.sin(seconds * rng.uniform(28, 44))
    bend = pick(rng, [0, 0, -1, -2, -2, glide]) * np.exp(-((seconds / rng.uniform(0.03, 0.18)) ** 2))
    return np.asarray(vibrato + bend)


def play(notes: list[Note], samples: Samples, rng: Random, expressive: float = 0, damping: float = 0) -> Array:
    """[1, CLIP]. `expressive` is the share of notes that bend; `damping`, in 1/s, is the palm on the strings."""
    out = np.zeros(CLIP + 2 * LONGEST_NOTE, np.float32)
    release, tuning, previous = log_uniform(rng, 0.015, 0.08), rng.normal(0, 0.05, 128), notes[0].pitch
    for note in notes:
        nearest = min(samples, key=lambda pitch: abs(pitch - note.pitch) + 0.4 * (pitch < note.pitch))
        takes = samples[nearest]
        take = takes[int(np.clip((note.velocity / 127 + rng.normal(-0.1, 0.12)) * len(takes), 0, len(takes) - 1))]
        seconds = np.arange(min(int((note.length + release) * RATE), LONGEST_NOTE), dtype=np.float32) / RATE
        speed = np.full(len(seconds), 2 ** ((note.pitch - nearest + tuning[note.pitch]) / 12))
        if rng.random() < expressive:
            speed *= 2 ** (expression(seconds, max(min(previous - note.pitch, 5), -5), rng) / 12)
        positions = np.cumsum(speed)
        ending = np.minimum((seconds[-1] - seconds) / release, (len(take) - positions) / 2000).clip(0, 1)
        sound = resampled(take, positions) * ending * np.exp(-damping * seconds)
        start, previous = int(note.start * RATE), note.pitch
        out[start : start + len(sound)] += sound * (note.velocity / 127)
    return out[None, :CLIP]
