"""Plays bass and guitar parts with recorded notes, through an amplifier."""

from collections.abc import Iterator
from pathlib import Path

import numpy as np

from training.audio import RATE, Array, find_files
from training.chance import log_uniform, pick, pick_weighted, smooth_noise
from training.charts import CHARTS, chart_for
from training.effects import bass_amplifier, cabinet, compress, guitar_amplifier, high_pass, low_pass, wah
from training.parts import bass_line, chord_part, lead_line
from training.pools import CLIP
from training.recordings import clips_of
from training.sampler import hear_samples, play, read_samples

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
RINGING_BASSES = ("double-bass/pizz/*.wav", "discord-gm/*/Melodic/034-*/*.wav")
ACOUSTIC_GUITARS = {
    "shinyguitar/Samples/acoustic/*.wav": 2.0,
    "discord-gm/*/Melodic/026-*/*.wav": 3.0,
    "steel-guitar-notes/**/guitar_sounds/*.mp3": 3.0,
    "spanish-guitar/samples/*.flac": 1.5,
    "ganjo/Common/*.wav": 0.7,
}


def played_bass(sources: Path) -> Iterator[Array]:
    rng = np.random.default_rng(4)
    basses = {(folder, transpose): read_samples(sources / folder, transpose) for folder, transpose in BASSES}
    for number in range(4 * CHARTS):
        notes, samples = bass_line(chart_for(number), rng), basses[pick_weighted(rng, BASSES)]
        yield bass_amplifier(play(notes, samples, rng, pick(rng, [0, 0, 0.12]), pick(rng, [0, 0, 0, 1.5, 4])), rng)


def ringing_bass(sources: Path) -> Iterator[Array]:
    """A looser player, who slides, and lets one string ring on under the next."""
    rng = np.random.default_rng(18)
    basses = [hear_samples(sources, pattern) for pattern in RINGING_BASSES]
    basses += [read_samples(sources / folder, transpose) for folder, transpose in list(BASSES)[:4]]
    for number in range(2 * CHARTS):
        notes, samples = bass_line(chart_for(number), rng), pick(rng, basses)
        ringing = [note._replace(length=note.length + rng.exponential(0.3), velocity=20) for note in notes]
        dry = play(notes, samples, rng, rng.uniform(0, 0.25)) + rng.uniform(0, 1.5) * play(ringing, samples, rng)
        yield bass_amplifier(high_pass(dry, log_uniform(rng, 30, 200), pick(rng, [1, 2])), rng)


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
    guitars = {pattern: hear_samples(sources, pattern) for pattern in ACOUSTIC_GUITARS}
    for number in range(2 * CHARTS):
        notes = chord_part(chart_for(number), rng, pick(rng, ["strum", "strum", "strum", "arpeggio"]))
        dry = high_pass(play(notes, guitars[pick_weighted(rng, ACOUSTIC_GUITARS)], rng), rng.uniform(60, 140))
        yield cabinet(dry + log_uniform(rng, 0.1, 2.5) * high_pass(dry, rng.uniform(2000, 6000), 1), 3, rng)


def guitar_takes(sources: Path) -> Iterator[Array]:
    """Real playing, recorded dry: as it is, and through amplifiers."""
    rng = np.random.default_rng(19)
    electric = find_files(sources / "dry-guitar", "Samples/*.wav") + find_files(
        sources / "stargate", "**/Loops/Guitar_*.wav"
    )
    for dry in clips_of(electric, 1, 0.8):
        yield guitar_amplifier(dry, rng.uniform(-8, 42), rng)
    for strums in clips_of(find_files(sources / "klangio-strums", "dataset/*.wav"), 1, 3.5):
        yield guitar_amplifier(strums, rng.uniform(-8, 30), rng) if rng.random() < 0.4 else high_pass(strums, 70)
