"""A project whose beats are known, and the command line that exports it."""

import json
import os
import subprocess
from pathlib import Path

import numpy as np
import soundfile

ROOT = Path(__file__).resolve().parents[4]
UNBRAID = Path(os.environ.get("UNBRAID_BUILD") or ROOT / "build") / "bin/unbraid"
RATE = 44100
SECTION = "Verse <\"1\"> & '2'"


def drifting_grid(first_beat, seconds, pick_up=1):
    """About 113 BPM, wandering by 4%, with one bar of three beats."""
    beats = [first_beat]
    while beats[-1] < seconds - 1:
        beats.append(beats[-1] + 0.53 * (1 + 0.04 * np.sin(len(beats) / 3)))
    downbeats = [pick_up, *range(pick_up + 3, len(beats), 4)]
    return {"bpm": 113.2, "meter": 4, "steady": False, "beats": beats, "downbeats": downbeats}


def downbeats_of(grid):
    return np.array(grid["beats"])[grid["downbeats"]]


def write_project(folder, grid, seconds):
    noise = np.random.default_rng(1).normal(0, 0.05, (int(seconds * RATE), 2))
    soundfile.write(folder / "song.wav", noise, RATE)
    project = {"format": "unbraid-project", "version": 3, "source": {"path": "song.wav"}, "model": {"name": "builtin"}}
    project |= {"grid": grid, "key": "E minor", "sections": [{"start": 3 * RATE, "name": SECTION}]}
    (folder / "song.unbraid").write_text(json.dumps(project))


def export(folder, *options):
    """The event that ends the one job, with whole paths."""
    command = [UNBRAID, "song.unbraid", "--json", "-j", "1", "-o", folder / "out", *map(str, options)]
    environment = os.environ | {"XDG_CACHE_HOME": str(folder / "cache")}
    result = subprocess.run(command, cwd=folder, env=environment, capture_output=True, text=True)
    assert result.returncode == 0, result.stdout + result.stderr
    events = [json.loads(line) for line in result.stdout.splitlines()]
    (last,) = [event for event in events if event["event"] in ("done", "skipped")]
    return last | {"outputs": [Path(path) for path in last["outputs"]]}
