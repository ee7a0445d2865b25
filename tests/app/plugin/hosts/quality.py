"""Compares the plugin with the command line's `builtin` on every song of the reference multitracks.

Fails unless live mode scores within 1 dB on each stem, and a capture's stems agree to 60 dB.
"""

import os
import sys
import tempfile

import numpy as np
from rig import MULTITRACK, STEMS, agreement_db, command_line_stems, load_plugin, read, soloed

RATE = 44100


def main(folder):
    os.environ |= {"XDG_CACHE_HOME": folder, "XDG_DATA_HOME": folder, "UNBRAID_OFFLINE": "1"}
    scores = {stem: [] for stem in STEMS}  # of the command line and of live mode, for each song that has the stem
    agreements = []
    live = load_plugin()
    for song in sorted(MULTITRACK.iterdir()):
        mix = read(song / "mixture.flac")
        expected = command_line_stems(song / "mixture.flac", folder)
        captured = load_plugin("Capture")
        captured(mix, RATE)
        for stem in STEMS:
            agreements.append(agreement_db(expected[stem], soloed(captured, stem, mix, RATE)))
            file = song / f"{stem}.flac"
            if file.exists() and (truth := read(file)).any():
                estimates = expected[stem], soloed(live, stem, mix, RATE)
                scores[stem].append([agreement_db(truth, estimate) for estimate in estimates])

    gaps = []
    for stem, pairs in scores.items():
        command_line, plugin = np.mean(pairs, axis=0)
        gaps.append(command_line - plugin)
        worst = np.max(-np.diff(pairs))
        print(f"{stem}: mean SDR {command_line:.2f} dB, live {plugin:.2f} dB; the worst song loses {worst:.2f} dB")
    print(f"captured stems agree to {min(agreements):.0f} dB or better")
    return 0 if max(gaps) <= 1 and min(agreements) >= 60 else 1


if __name__ == "__main__":
    if not MULTITRACK.is_dir():
        print(f"skipped: needs {MULTITRACK}")
        sys.exit(0)
    with tempfile.TemporaryDirectory() as scratch:
        sys.exit(main(scratch))
