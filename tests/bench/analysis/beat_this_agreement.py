"""Runs Beat This! at both published sizes with random weights, in Unbraid and in its makers' package.

Usage: python -m tests.bench.analysis.beat_this_agreement [--write-fixture]
"""

import os
import subprocess
import sys
import tempfile
from pathlib import Path

import numpy as np
import soundfile
import torch
from beat_this.inference import Audio2Frames
from beat_this.model.beat_tracker import BeatThis

ROOT = Path(__file__).resolve().parents[3]
PROGRAM = Path(os.environ.get("UNBRAID_BUILD") or ROOT / "build") / "bin/bench_beat_odds"
RATE = 22050
REQUIRED_DB = 80


def save_random(path, **sizes):
    """As Lightning saves it. Every value is moved off its default, and half precision holds them all."""
    torch.manual_seed(0)
    state = BeatThis(**sizes).state_dict()
    for name, tensor in state.items():
        if not tensor.is_floating_point() or name.endswith("freqs"):
            continue
        noise = torch.randn_like(tensor)
        if tensor.ndim > 1:
            tensor.copy_(noise / tensor[0].numel() ** 0.5)
        else:
            tensor.add_(0.1 * (noise.abs() if name.endswith("running_var") else noise))
    stored = {f"model.{name}": value.half() if value.is_floating_point() else value for name, value in state.items()}
    torch.save({"state_dict": stored, "hyper_parameters": sizes | {"fps": 50}, "epoch": 99}, path)


def makers_odds(checkpoint, audio):
    return torch.stack(Audio2Frames(str(checkpoint))(audio, RATE)).numpy()


def write_fixture():
    folder = ROOT / "tests/fixtures/networks/beat-this"
    folder.mkdir(exist_ok=True)
    save_random(folder / "model.ckpt", stem_dim=8, head_dim=8, transformer_dim=16, n_layers=2)
    audio = np.tile(np.load(folder.parent / "input.npy")[0], 280)
    np.save(folder / "expected.npy", makers_odds(folder / "model.ckpt", audio))


def compare(folder):
    song = soundfile.read(ROOT / "resources/demo.ogg", dtype="float32")[0].mean(axis=1)
    agreed = True
    for name, width, seconds in (("beat-this-small", 128, 33), ("beat-this", 512, 8)):
        save_random(folder / "model.ckpt", transformer_dim=width)
        audio = np.resize(song, seconds * RATE + 100)
        soundfile.write(folder / "song.wav", audio, RATE, "FLOAT")
        theirs = makers_odds(folder / "model.ckpt", audio)
        lines = subprocess.check_output([PROGRAM, folder / "model.ckpt", folder / "song.wav"], text=True)
        ours = np.loadtxt(lines.splitlines()).T
        decibels = 10 * np.log10(np.mean(np.var(theirs, axis=1)) / np.mean((ours - theirs) ** 2))
        print(f"{name}: {decibels:.1f} dB, of {REQUIRED_DB} required")
        agreed &= decibels >= REQUIRED_DB
    return agreed


if __name__ == "__main__":
    if sys.argv[1:] == ["--write-fixture"]:
        write_fixture()
    else:
        with tempfile.TemporaryDirectory() as scratch:
            sys.exit(0 if compare(Path(scratch)) else 1)
