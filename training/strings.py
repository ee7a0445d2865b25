"""Plays bass and guitar parts with recorded notes, through an amplifier."""

import re
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

import numpy as np

from training.audio import RATE, Array, Random, find_files, read_native
from training.chance import log_uniform, pick, pick_weighted, smooth_noise
from training.charts import CHARTS, chart_for
from training.effects import bass_amplifier, cabinet, compress, guitar_amplifier, high_pass, low_pass, resampled, wah
from training.notes import Note
from training.parts import bass_line, chord_part, lead_line
from training.pools import CLIP

Samples = dict[int, list[Array]]  # by MIDI note, from soft to loud
NOTE_NAMES = ("c", "db", "d", "eb", "e", "f", "gb", "g", "ab", "a", "bb", "b")
LONGEST_NOTE = 3 * RATE
BASSES = {  # (folder, semitones from the file names to the sounding pitch): weight
    ("growlybass/sustain", -12): 2.0,
    ("fashionbass/notes", 0): 2.0,
    ("swagbass/notes", -12): 2.0,
    ("pastabass/samples/fetuccine", -12): 1.0,
    ("pastabass/samples/linguine", -12): 0.7,
    ("pastabass/samples/spaghetti", -12): 0.7,
    ("pastabass/samples/tagliatelle", -12): 0.6,
    ("meatbass/Samples/pizz", 0): 1.8,
}
ELECTRIC_GUITARS = ("emilyguitar/notes", "shinyguitar/Samples/electric")
ACOUSTIC_GUITAR = "shinyguitar/Samples/acoustic"


def read_samples(folder: Path, transpose: int = 0) -> Samples:
    samples: Samples = defaultdict(list)
    for path in find_files(folder, "*.wav"):
        if name := re.match(r"([a-g]b?)(\d)_(?!release)", path.name):
            sound = read_native(path, LONGEST_NOTE)[0][0]
            onset = max(int(np.argmax(np.abs(sound) > 0.05 * np.abs(sound).max())) - 100, 0)
            samples[NOTE_NAMES.index(name[1]) + 12 * (int(name[2]) + 1) + transpose].append(sound[onset:])
    for takes in samples.values():
        takes.sort(key=lambda sound: float(sound[: RATE // 4].std()))
        takes[:] = [sound / (sound[: RATE // 4].std() + 1e-9) for sound in takes]
    return samples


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


def played_bass(sources: Path) -> Iterator[Array]:
    rng = np.random.default_rng(4)
    basses = {(folder, transpose): read_samples(sources / folder, transpose) for folder, transpose in BASSES}
    for number in range(4 * CHARTS):
        notes, samples = bass_line(chart_for(number), rng), basses[pick_weighted(rng, BASSES)]
        yield bass_amplifier(play(notes, samples, rng, pick(rng, [0, 0, 0.12]), pick(rng, [0, 0, 0, 1.5, 4])), rng)


def electric_guitar(sources: Path) -> Iterator[Array]:
    rng = np.random.default_rng(5)
    guitars = [read_samples(sources / folder) for folder in ELECTRIC_GUITARS]
    for number in range(3 * CHARTS):
        drive_db = rng.uniform(-8, 12) if rng.random() < 0.45 else rng.uniform(12, 46)
        notes = chord_part(chart_for(number), rng, "power" if drive_db > 28 and rng.random() < 0.6 else None)
        muted = drive_db > 15 and rng.random() < 0.25
        dry = play(notes, pick(rng, guitars), rng, pick(rng, [0, 0, 0, 0.1]), 14 * muted)
        dry = low_pass(dry, 700, 1) if muted else dry
        yield guitar_amplifier(wah(dry, rng) if rng.random() < 0.06 else dry, drive_db, rng)


def lead_guitar(sources: Path) -> Iterator[Array]:
    rng = np.random.default_rng(6)
    guitars = [read_samples(sources / folder) for folder in ELECTRIC_GUITARS]
    for number in range(2 * CHARTS):
        dry = play(lead_line(chart_for(number), rng), pick(rng, guitars), rng, rng.uniform(0.1, 0.9))
        dry = compress(dry, rng.uniform(0, 0.8), 0.1)
        wet = guitar_amplifier(wah(dry, rng) if rng.random() < 0.12 else dry, rng.uniform(-4, 42), rng)
        yield wet * (1 + 0.1 * smooth_noise(rng, CLIP, RATE / 6))


def acoustic_guitar(sources: Path) -> Iterator[Array]:
    rng = np.random.default_rng(7)
    guitar = read_samples(sources / ACOUSTIC_GUITAR)
    for number in range(CHARTS):
        notes = chord_part(chart_for(number), rng, pick(rng, ["strum", "strum", "strum", "arpeggio"]))
        dry = high_pass(play(notes, guitar, rng), rng.uniform(70, 140))
        yield cabinet(dry + log_uniform(rng, 0.1, 2.5) * high_pass(dry, rng.uniform(2000, 6000), 1), 3, rng)
