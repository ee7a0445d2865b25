"""Reads audio files, and names what every other module takes for granted about them."""

import subprocess
from pathlib import Path

import numpy as np
import soundfile
from numpy.typing import NDArray

from training.errors import InputError

RATE = 44100
STEMS = ("drums", "bass", "other", "vocals")

Array = NDArray[np.floating]
Random = np.random.Generator


def run_tool(*command: str | Path, subject: object, folder: Path | None = None) -> bytes:
    """Returns what a program prints. A failure is reported as a fault of `subject`."""
    try:
        result = subprocess.run(command, capture_output=True, stdin=subprocess.DEVNULL, cwd=folder, check=False)
    except FileNotFoundError:
        raise InputError(f"{subject}: needs {command[0]}, which is not installed") from None
    if result.returncode:
        raise InputError(f"{subject}: {command[0]} failed: {result.stderr.decode(errors='replace').strip()}")
    return result.stdout


def decode(path: Path, channels: int, stream: int = 0) -> Array:
    """Any audio file as float32 [channel, sample] at RATE, through FFmpeg."""
    options = f"-map 0:a:{stream} -f f32le -ac {channels} -ar {RATE} -".split()
    raw = run_tool("ffmpeg", "-v", "error", "-i", path.absolute(), *options, subject=path)
    return np.frombuffer(raw, np.float32).reshape(-1, channels).T.copy()


def read_native(path: Path, frames: int = -1) -> tuple[Array, int]:
    """Float32 [channel, sample] at the file's own rate, and that rate. Much quicker to start than FFmpeg."""
    try:
        audio, rate = soundfile.read(path, frames, dtype="float32", always_2d=True)
    except soundfile.LibsndfileError as error:
        raise InputError(f"{path}: cannot be read as audio: {error.error_string}") from None
    return audio.T, rate


def find_files(folder: Path, pattern: str) -> list[Path]:
    paths = sorted(folder.glob(pattern))
    if not paths:
        raise InputError(f"{folder}: nothing matches {pattern}")
    return paths
