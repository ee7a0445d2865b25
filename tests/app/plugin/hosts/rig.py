"""Where the built plugin and the reference audio are, and how stems are compared."""

import os
import subprocess
from pathlib import Path

import numpy as np
import pedalboard
import pytest
import soundfile
from scipy.signal import resample_poly

ROOT = Path(__file__).resolve().parents[4]
BUILD = Path(os.environ.get("UNBRAID_BUILD") or ROOT / "build")
VST3 = BUILD / "plugin/Unbraid.vst3"
LV2 = BUILD / "plugin/Unbraid.lv2"
MULTITRACK = Path(os.environ.get("UNBRAID_SHARED") or ROOT.parent / "shared") / "audio/multitrack"

STEMS = ("drums", "bass", "other", "vocals")
RATES = (44100, 48000, 96000)
NULL = 1e-5  # -100 dBFS

needs_multitrack = pytest.mark.skipif(not MULTITRACK.is_dir(), reason=f"needs {MULTITRACK}")

# Audio is [channels, frames].


def read(file):
    return soundfile.read(file, dtype="float32", always_2d=True)[0].T.copy()


def noise(frames, channels=2):
    return np.random.default_rng(1).normal(0, 0.1, (channels, frames)).astype(np.float32)


def sung_excerpt(rate):
    """Four seconds of a band with a singer, in stereo: the mix, and its true vocals."""

    def part(name):
        mono = read(MULTITRACK / "Country1" / f"{name}.flac")[:, 8 * 44100 : 12 * 44100]
        return np.repeat(resample_poly(mono, rate, 44100, axis=1), 2, axis=0).astype(np.float32)

    return part("mixture"), part("vocals")


def agreement_db(expected, actual):
    energy = np.sum(np.square(expected, dtype=np.float64))
    error = np.sum(np.square(expected - actual, dtype=np.float64))
    return 10 * np.log10((energy + 1e-20) / (error + 1e-20))


def level_of(part, audio):
    """How much of `part` is in `audio`, in dB, by least squares."""
    return 20 * np.log10(abs(np.vdot(part, audio)) / np.vdot(part, part))


def load_plugin(mode="Live"):
    plugin = pedalboard.load_plugin(str(VST3))
    plugin.mode = mode
    return plugin


def soloed(plugin, stem, audio, rate):
    """pedalboard gives only the main bus, so each stem takes a bounce of its own."""
    for name in STEMS:
        setattr(plugin, f"{name}_solo", name == stem)
    return plugin(audio, rate)


def command_line_stems(file, folder):
    command = [BUILD / "bin/unbraid", "-n", "builtin", "--float32", "--overwrite", "-o", folder, file]
    subprocess.run(command, check=True, capture_output=True)
    return {stem: read(Path(folder) / "builtin" / Path(file).stem / f"{stem}.wav") for stem in STEMS}
