"""Scores `unbraid analyse` on the reference songs: as they are, and resampled to other tempi with a drift.

Resampling also transposes, so steady copies a whole number of semitones away show whether the key moves with it.
Usage: python -m tests.bench.analysis.real_songs
"""

import json
import os
import subprocess
import sys
import tempfile
from pathlib import Path

import numpy as np
import soundfile

from tests.analysis.band import f_measure, note_of

ROOT = Path(__file__).resolve().parents[3]
PROGRAM = Path(os.environ.get("UNBRAID_BUILD") or ROOT / "build") / "bin/unbraid"
SONGS = Path(os.environ.get("UNBRAID_SHARED") or ROOT.parent / "shared") / "audio/multitrack"
DRIFTING_BPM = (70, 90, 110, 130, 150, 170)
STEADY_SEMITONES = (-3, 2)


def analyse(audio, rate, folder):
    soundfile.write(folder / "song.wav", audio, rate, "FLOAT")
    environment = os.environ | {"XDG_CACHE_HOME": str(folder)}
    return json.loads(subprocess.check_output([PROGRAM, "analyse", "--json", folder / "song.wav"], env=environment))


def drifting_copy(audio, rate, speed, random):
    """Starts up to 3 s in, and its speed swings by 4% to each side. Returns it, and where each of its samples was."""
    time = np.arange(int(1.1 * len(audio) / speed)) / rate
    speeds = speed * (1 + 0.04 * np.sin(2 * np.pi * (time / 30 + random.random())))
    places = random.uniform(0, 3) * rate + np.cumsum(speeds)
    places = places[places < len(audio) - 1]
    return np.interp(places, np.arange(len(audio)), audio), places


def beat_scores(found, labels):
    downbeats = labels[labels[:, 1] == 1, 0]
    return f_measure(found["beats"], labels[:, 0]), f_measure(found["downbeats"], downbeats)


def has_moved(key, other, semitones):
    if key is None or other is None:
        return False
    tonic, mode = note_of(key)
    return note_of(other) == ((tonic + semitones) % 12, mode)


def score_song(song, folder, random):
    """The beats' scores by copy, and whether the key moved in each steady one."""
    audio, rate = soundfile.read(song / "mixture.flac")
    labels = np.loadtxt(song / "beats.txt")
    original = analyse(audio, rate, folder)
    scores = [beat_scores(original, labels)]
    own_bpm = 60 / np.median(np.diff(labels[:, 0]))
    for bpm in DRIFTING_BPM:
        copy, places = drifting_copy(audio, rate, bpm / own_bpm, random)
        moved = labels[(labels[:, 0] * rate >= places[0]) & (labels[:, 0] * rate <= places[-1])]
        moved[:, 0] = np.searchsorted(places, moved[:, 0] * rate) / rate
        scores.append(beat_scores(analyse(copy, rate, folder), moved))
    keys = [analyse(audio, round(rate * 2 ** (shift / 12)), folder)["key"] for shift in STEADY_SEMITONES]
    return scores, [has_moved(original["key"], key, shift) for key, shift in zip(keys, STEADY_SEMITONES, strict=True)]


def main():
    random = np.random.default_rng(0)
    scores, moves = [], []
    with tempfile.TemporaryDirectory() as folder:
        for song in sorted(SONGS.iterdir()):
            song_scores, song_moves = score_song(song, Path(folder), random)
            print(
                f"{song.name:12}", *(f"{beats:.2f}/{bars:.2f}" for beats, bars in song_scores), song_moves, flush=True
            )
            scores.append(song_scores)
            moves.append(song_moves)
    means, moved = np.mean(scores, axis=0), np.sum(moves, axis=0)
    titles = ("As they are", *(f"Drifting about {bpm} BPM" for bpm in DRIFTING_BPM))
    for title, (beats, bars) in zip(titles, means, strict=True):
        print(f"{title}: beats {beats:.3f}, downbeats {bars:.3f}")
    copies = means[1:].mean(axis=0)
    print(f"All copies: beats {copies[0]:.3f}, downbeats {copies[1]:.3f}")
    print(f"The key moved by {STEADY_SEMITONES} semitones in {moved} of {len(moves)} songs")
    return np.all(np.minimum(means[0], copies) >= (0.9, 0.7)) and moved.min() >= 11


if __name__ == "__main__":
    sys.exit(0 if main() else 1)
