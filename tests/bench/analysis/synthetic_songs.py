"""Scores `unbraid analyse` on the seeded band, in every style. Most of the analyser's constants were chosen on it.

Usage: python -m tests.bench.analysis.synthetic_songs
"""

import tempfile
from pathlib import Path

import numpy as np

from tests.analysis.band import RATE, STYLES, f_measure, note_of, play
from tests.bench.analysis.real_songs import analyse

SONGS_IN_A_STYLE = 5


def main():
    scores = []
    with tempfile.TemporaryDirectory() as folder:
        for name, style in STYLES.items():
            print(f"{name:8}", end="")
            for seed, bpm in enumerate(np.linspace(*style.tempi, SONGS_IN_A_STYLE)):
                song = play(name, seed, bpm, drift=0.04 * (seed % 2))
                found = analyse(song.audio, RATE, Path(folder))
                beats, bars = f_measure(found["beats"], song.beats), f_measure(found["downbeats"], song.downbeats)
                scores.append((beats, bars, found["key"] is not None and note_of(found["key"]) == song.key))
                print(f"  {bpm:3.0f} BPM {beats:.2f}/{bars:.2f}", end="", flush=True)
            print()
    print("Beats {:.3f}, downbeats {:.3f}, keys {:.3f}".format(*np.mean(scores, axis=0)))


if __name__ == "__main__":
    main()
